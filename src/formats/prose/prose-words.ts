// Finds the indicators among the words of a line.
import { Address, Asn, File, RegistryKey } from "../../values/indicators/indicator-types.ts";
import {
  isDefanged,
  mayNameFile,
  type Recognised,
  recognise,
  recogniseUnannounced,
} from "../../values/indicators/recognise.ts";
import { announcesOtherDigest, describesOtherDigest } from "../reading/digests.ts";
import { closeUpMarks } from "../reading/values.ts";

export interface Mention {
  word: string;
  /** Unset for a word that was surely meant as a value, but is not a valid one. */
  found?: Recognised;
  /** It may be the name of a host or of a file. */
  isAmbiguous?: boolean;
  /** The words around it call it a fingerprint, a key or the like. It then has no `found`. */
  isOtherDigest?: boolean;
  /** Where it starts in the line, once the line has been through `closeUpMarks`. */
  at: number;
}

const WORD = /[^\s"<>`|“”‘’«»，。；（）、…—―：！？「」【】]+/g;
const URL_START = /(?:h[\w*[\]]{2,5}p|f[tx]p|wss?|tcp|udp|meow|smb|ldap)(?:s|\[s\])?(?::\/\/|\[:\]\/\/|\[:\/\/\])/i;
const LABEL = /^(?:[a-z][\w-]{0,20}[:=](?=[^:]*(?::\d+)?$|[^:]*\/))/i;

const countOf = (text: string, mark: string) => text.split(mark).length;
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** Takes off the sentence's punctuation, but not a bracket that the word itself opened. */
function bareWord(word: string): string {
  // An underscore is emphasis only in pairs: "_spf" starts a host name.
  let text = word.replace(/^(?:[('*{•·-]|\[(?![\da-f:]+\]:\d))+/i, "").replace(/^(_{1,2})(.+)\1\W{0,3}$/, "$2");
  for (let round = 0; round < 10; round++) {
    // A footnote's mark is not part of the word, but an index in a URL's query is.
    if (!/[?&]/.test(text)) text = text.replace(/(?<=[\w/.,)])(\[\^?\d{1,3}\]|[¹²³⁰⁴-⁹†‡]{1,3})$/, "");
    const [last = "", opener] = [text.at(-1), OPENERS[text.at(-1) ?? ""]];
    const isOutside = opener ? countOf(text, last) > countOf(text, opener) : /[.,;:!?'*]/.test(last);
    if (!isOutside || text.endsWith("::")) break;
    text = text.slice(0, -1);
  }
  return text;
}

function candidatesIn(word: string): string[] {
  const start = word.search(URL_START);
  if (start < 0)
    return word
      .split(/,(?!\d{1,9}\})|;|(?<=\w)\((?!\.|dot|at|@)|->|→|(?<=\w)–(?=\w)|(?<=[a-z]{2})--(?=[a-z]+$)/)
      .map((part) => bareWord(bareWord(part).replace(LABEL, "")));
  // AsciiDoc writes a link as its address and then its text in brackets.
  const urls = word.slice(start).replace(/(?<=\/)\[[A-Z][^\]]*$|\[$/, "");
  return urls.split(/[,;](?=\w{3,6}\[?:\]?\/\/)|(?<=\.\w{2,4})(?=https?:\/\/)/).map(bareWord);
}

function mentionOf(word: string, at: number, text: string, previous?: Mention): Mention | undefined {
  const before = text.slice(Math.max(0, at - 80), at);
  if (/^[\da-f]{30,66}$/i.test(word)) {
    const gap = previous?.isOtherDigest ? text.slice(previous.at + previous.word.length, at) : "x";
    const label = /^[`*]{0,2} ?[(–-] ?([^(),.;|]{1,60})/.exec(text.slice(at + word.length, at + word.length + 64))?.[1];
    const isOtherDigest =
      announcesOtherDigest(before) ||
      (gap.length < 12 && /^\W*(and|or)?\W*$/.test(gap)) ||
      (label && describesOtherDigest(label));
    if (isOtherDigest) return { word, at, isOtherDigest: true };
  }
  const found = recogniseUnannounced(word);
  if (!found && mayNameFile(word)) return { word, at, found: recognise(word), isAmbiguous: true };
  if (!found)
    return /^[\da-f]{31,65}$/i.test(word) || (isDefanged(word) && /\w.*\w/.test(word)) ? { word, at } : undefined;
  if (found.type === Asn || (found.type === File && /^\d+$/.test(word))) return undefined;
  const isVersion = found.type === Address && /\b(v|ver|versions?|build|release|section)\W{0,3}$/i.test(before);
  return isVersion ? undefined : { word, at, found };
}

export function mentionsIn(line: string): Mention[] {
  // A registry key may hold spaces, so it runs to the end of its line, cell or quotes, unless a sentence surrounds it.
  const [, lead = "", key] = /^(.{0,200}?)\b(HK(?:EY_[A-Z_]+|LM|CU|CR|U|CC):?\\[^"`|<>\t]+)/.exec(line) ?? [];
  const isInSentence = /[a-z] $/.test(lead);
  const keyText = key && (isInSentence ? bareWord(key.split(" ")[0] ?? "") : key.split(/ {2}| [-=(]/)[0]);
  const registryKey = keyText ? recogniseUnannounced(keyText) : undefined;
  const mentions: Mention[] =
    keyText && registryKey?.type === RegistryKey ? [{ word: keyText, at: lead.length, found: registryKey }] : [];

  const text = closeUpMarks(keyText ? line.replace(keyText, " ".repeat(keyText.length)) : line);
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (word.length < 4 || word.length > 10_000 || !/[.:@]\S|\w{31}|dot[\])]/.test(word)) continue;
    let from = 0;
    for (const candidate of candidatesIn(word)) {
      from = Math.max(from, word.indexOf(candidate, from));
      const mention = mentionOf(candidate, index + from, text, mentions.at(-1));
      if (mention) mentions.push(mention);
    }
  }
  return mentions;
}
