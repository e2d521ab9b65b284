// Finds the indicators among the words of a line.
import { Address, Asn, File, RegistryKey } from "../../values/indicators/indicator-types.ts";
import {
  isDefanged,
  mayNameFile,
  type Recognised,
  recognise,
  recogniseUnannounced,
} from "../../values/indicators/recognise.ts";
import { closeUpMarks } from "../reading/values.ts";

export interface Mention {
  word: string;
  /** Nothing, for a word that was surely meant as a value and is none. */
  found?: Recognised;
  /** It may be the name of a host or of a file. */
  isAmbiguous?: boolean;
}

const WORD = /[^\s"<>`|“”‘’«»，。；（）、…]+/g;
const URL_START = /(?:h[\w*[\]]{2,5}p|f[tx]p|wss?|tcp|udp|meow|smb|ldap)(?:s|\[s\])?(?::\/\/|\[:\]\/\/|\[:\/\/\])/i;
const LABEL = /^(?:[a-z][\w-]{0,20}[:=](?=[^:]*(?::\d+)?$|[^:]*\/))/i;

const countOf = (text: string, mark: string) => text.split(mark).length;
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** Takes off the sentence's punctuation, but not a bracket that the word itself opened. */
function bareWord(word: string): string {
  // An underscore is emphasis only in pairs: "_spf" starts a host name.
  let text = word.replace(/^(?:[('*{•·-]|\[(?![\da-f:]+\]:\d))+/i, "").replace(/^(_{1,2})(.+)\1\W{0,3}$/, "$2");
  for (let round = 0; round < 10; round++) {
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
      .split(/,(?!\d{1,9}\})|;|(?<=\w)\((?!\.|dot|at|@)|->|→/)
      .map((part) => bareWord(bareWord(part).replace(LABEL, "")));
  // AsciiDoc writes a link as its address and then its text in brackets.
  const urls = word.slice(start).replace(/(?<=\/)\[[A-Z][^\]]*$|\[$/, "");
  return urls.split(/[,;](?=\w{3,6}\[?:\]?\/\/)/).map(bareWord);
}

function mentionOf(word: string, before: string): Mention | undefined {
  if (
    /^[\da-f]{30,66}$/i.test(word) &&
    /(imp|authenti|rich|pe|v)hash|ja3|jarm|thumbprint|fingerprint|serial|commit|(\bkey|sess(ion)?_?id)\W*$/i.test(
      before,
    )
  ) {
    return undefined;
  }
  const found = recogniseUnannounced(word);
  if (!found && mayNameFile(word)) return { word, found: recognise(word), isAmbiguous: true };
  if (!found) return /^[\da-f]{31,65}$/i.test(word) || (isDefanged(word) && /\w.*\w/.test(word)) ? { word } : undefined;
  if (found.type === Asn || (found.type === File && /^\d+$/.test(word))) return undefined;
  const isVersion = found.type === Address && /\b(v|ver|versions?|build|release|section)\W{0,3}$/i.test(before);

  return isVersion ? undefined : { word, found };
}

export function mentionsIn(line: string): Mention[] {
  // A registry key may hold spaces, so it runs to the end of its line, cell or quotes, unless a sentence surrounds it.
  const [, lead = "", key] = /^(.{0,200}?)\b(HK(?:EY_[A-Z_]+|LM|CU|CR|U|CC):?\\[^"`|<>\t]+)/.exec(line) ?? [];
  const isInSentence = /[a-z] $/.test(lead);
  const keyText = key && (isInSentence ? bareWord(key.split(" ")[0] ?? "") : key.split(/ {2}| [-=(]/)[0]);
  const registryKey = keyText ? recogniseUnannounced(keyText) : undefined;
  const mentions: Mention[] =
    keyText && registryKey?.type === RegistryKey ? [{ word: keyText, found: registryKey }] : [];

  const text = closeUpMarks(keyText ? line.replace(keyText, " ") : line);
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (word.length < 4 || word.length > 10_000 || !/[.:@]\S|\w{31}|dot[\])]/.test(word)) continue;
    for (const candidate of candidatesIn(word)) {
      const mention = mentionOf(candidate, text.slice(Math.max(0, index - 20), index + word.indexOf(candidate)));
      if (mention) mentions.push(mention);
    }
  }
  return mentions;
}
