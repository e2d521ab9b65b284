// Text as people paste it, to an indicator's type and value. Imports and lookups share it.

import { isIPv4 } from "node:net";
import { parse as parseDomain } from "tldts";
import { attempt, Refusal } from "../errors.ts";
import { option } from "../options.ts";
import { hasControlCharacter, trim } from "../text.ts";
import {
  Address,
  Asn,
  Cidr,
  EmailAddress,
  File,
  Host,
  type IndicatorType,
  RegistryKey,
  Url,
  UserAgent,
} from "./indicator-types.ts";
import { type IndicatorValue, readSummary, trySummary, valueFrom } from "./indicator-value.ts";
import { canonicalAddress, canonicalBlock, canonicalHost } from "./network.ts";
import { refang, toAsn, toEmailAddress, toUrl } from "./normalise.ts";

export interface Recognised {
  type: IndicatorType;
  value: IndicatorValue;
  /** The port that stood after an address or a host. It is not part of the value. */
  port?: number;
}

const single = (type: IndicatorType, canonical: string | undefined): Recognised | undefined =>
  canonical === undefined ? undefined : { type, value: valueFrom(type, [canonical]) };

function summarised(type: IndicatorType, summary: string): Recognised | undefined {
  const value = trySummary(type, summary);
  return value && { type, value };
}

const CLOSERS = new Map(["''", '""', "``", "<>", "()", "[]", "“”", "‘’", "«»", "**"].map((pair) => [pair[0], pair[1]]));

/** Takes off quotes, brackets and the comma of a list that was copied from code. */
function unwrap(pasted: string): string {
  let text = trim(pasted);
  for (let layer = 0; layer < 4; layer++) {
    const bare = /[,;]$/.test(text) ? text.slice(0, -1) : text;
    const isWrapped = bare.length > 2 && CLOSERS.get(bare[0]) === bare.at(-1);
    // A URL may end in a comma of its own.
    if (!isWrapped) return text.includes("://") ? text : bare;
    text = trim(bare.slice(1, -1));
  }
  return text;
}

const MASKED_SCHEME = /^(?:h(?:xx|\*\*|__|xt|tx|txx|xxx|\[tt\]|\[xx\])p|hxxx|meow)(s?)(?=\[?:)/i;
const PADDED_MARK = / ?([[({]) ?(\.|dot|@|at) ?([\])}]) ?/gi;

export const isDefanged = (text: string) =>
  /[[({] ?(\.|dot|@|at) ?[\])}]|\[:(\/\/)?\]|\w(\[\.|\.\])\w|\b(h(xx|\*\*|__|txx)p|fxp)(s|\[s\])?:/i.test(text);

/** Beyond the usual marks, undoes the careless ones, but only ahead of a path, where they can mean nothing else. */
function undoDefanging(text: string): string {
  if (!/[[\](){\\]|^(?!https?:)[hmf][\w*]{2,5}:/i.test(text)) return text;
  const marked = text.replace(PADDED_MARK, "$1$2$3").replace(/^(\w+)\[s\]/i, "$1s");
  const plain = refang(marked.replace(MASKED_SCHEME, "http$1"));
  return plain.replace(/^(\w+:\/\/)?[^/]*/, (start) => start.replace(/(?<=\w)(\[\.|\.\]|\\\.)(?=\w)/g, "."));
}

function addressOrBlock(text: string): Recognised | undefined {
  const [address = "", mask = "", more] = text.split("/", 3);
  const bits = isIPv4(mask) ? mask.split(".").map((octet) => Number(octet).toString(2).padStart(8, "0")) : undefined;
  const prefix = bits ? /^(1*)0*$/.exec(bits.join(""))?.[1]?.length : mask;
  const block = more === undefined ? canonicalBlock(`${address}/${prefix}`) : undefined;
  const isOneAddress = block?.endsWith(block.includes(":") ? "/128" : "/32");
  return isOneAddress ? single(Address, block?.split("/")[0]) : single(Cidr, block);
}

/** An address or a host name, with or without a port. */
function endpoint(text: string): Recognised | undefined {
  if (!text.includes(":")) {
    return isIPv4(text) ? single(Address, text) : single(Host, canonicalHost(text.replace(/^\*?\./, "")));
  }
  const [, bracketed, name, port = "0"] = /^(?:\[([^\]]+)\]|([^:]+))(?::(\d{1,5}))?$/.exec(text) ?? [];
  if (Number(port) > 65535) return undefined;
  const found = name ? endpoint(name) : single(Address, canonicalAddress(bracketed ?? text));
  return found && Number(port) > 0 ? { ...found, port: Number(port) } : found;
}

function urlWithoutScheme(text: string, expected?: IndicatorType): Recognised | undefined {
  const slash = text.indexOf("/");
  const [start, path] = [endpoint(text.slice(0, slash)), text.slice(slash)];
  if (!start || (start.type === Host && namesFile(start.value.summary))) return undefined;
  if (expected !== Url && path === "/") return start;
  const isMistypedBlock = expected !== Url && start.type === Address && !start.port && /^\/[\d.]+(\s|$)/.test(path);
  return isMistypedBlock ? undefined : single(Url, toUrl(`http://${text}`));
}

const HASHES = /^(?:(?:md5|sha-?1|sha-?256) ?[:=] ?)?([0-9a-f]{32,64}(?: ?: ?[0-9a-f]{32,64}){0,2})$/i;

function byShape(pasted: string, expected?: IndicatorType): Recognised | undefined {
  if (/^(Computer\\)?HK[A-Z_]+:?\\/i.test(pasted)) return summarised(RegistryKey, pasted);
  if (/^Mozilla\/\d\.\d+ ?\(/.test(pasted)) return summarised(UserAgent, pasted);
  const text = undoDefanging(pasted);
  if (/^[a-z][a-z0-9+.-]*:\/\//i.test(text)) return single(Url, toUrl(text));
  if (/^[^@]*\//.test(text)) return addressOrBlock(text) ?? urlWithoutScheme(text, expected);
  if (text.includes("@")) return single(EmailAddress, toEmailAddress(text.replace(/^mailto:|^[^<@]*<|>$/gi, "")));
  if (/^ASN? ?\d+$/i.test(text)) return single(Asn, toAsn(text));
  const hashes = HASHES.exec(text)?.[1];
  return hashes ? summarised(File, hashes) : endpoint(text);
}

const TOLD_BY_SHAPE = new Set([Address, Asn, Cidr, EmailAddress, File, Host, Url]);

/** A value of any other type is read only where its type is named. */
export const hasShape = (type: IndicatorType) => TOLD_BY_SHAPE.has(type);

/**
 * The shape of the text decides its type, since files often claim the wrong one. `expected` settles
 * what shape cannot: a mutex, a custom type, an AS number without its letters.
 */
export function recognise(pasted: string, expected?: IndicatorType): Recognised | undefined {
  if (expected && !hasShape(expected)) return summarised(expected, pasted);
  if (isIPv4(pasted)) return single(Address, pasted);
  // What most lines of a large list are, spared the search for marks and wrappings.
  if (pasted.length < 300 && /^[a-z\d][a-z\d.-]*\.[a-z]+$/.test(pasted) && !namesFile(pasted))
    return single(Host, canonicalHost(pasted));
  if (/^https?:\/\/[\w.-]+\/[!-~]*$/.test(pasted)) return single(Url, toUrl(pasted));
  if (/^[\da-f]{32,64}$/i.test(pasted)) return summarised(File, pasted);
  const text = unwrap(pasted).toWellFormed();
  if (!text || hasControlCharacter(text)) return undefined;
  if (expected === Asn && /^[\d.]+$/.test(text)) return single(Asn, toAsn(text));
  const found = byShape(text, expected);
  return found?.type === Host && expected !== Host && namesFile(found.value.summary) ? undefined : found;
}

const endsIn = (words: string) => new RegExp(`\\.(${words.replaceAll(" ", "|")})$`);

/** Extensions that are not top-level domains. */
const FILE_EXTENSION = endsIn(
  "7z apk aspx? bat bin bmp cfg chm class cmd conf cpl csv dat db dll dmg doc[mx]? dotm? dylib elf eml exe gif gz hta " +
    "html? ico img ini iso jar jpe?g jse? json jsp lnk log msc msi ocx pdb pdf php pif pkg plist png ppt[mx]? ps1 pyc " +
    "rar rtf scr svg sys tar tgz tmp txt vb[es] vhdx? wsf xll xls[bmx]? xml ya?ml yara?",
);
/** Top-level domains that, in running text, more often end the name of a file. */
const ALSO_FILE_EXTENSION = /\.(cab|java|md|mov|py|sh|so|zip)$|^[^.]+\.(app|inc|one|pl|ps|pub|rs|run)$/;
/** Outside the public root, but used by malware, or reserved for examples. */
const OTHER_TOP_LEVEL = endsIn("bazar bit coin emc example i2p invalid onion test");

const namesFile = (host: string) => FILE_EXTENSION.test(host);

/** Such as `setup.py`, which only its author can tell from a host. */
export const mayNameFile = (word: string) => ALSO_FILE_EXTENSION.test(word) && canonicalHost(word) !== undefined;

function hasKnownSuffix(host: string): boolean {
  const { isIcann, domain } = parseDomain(host, { extractHostname: false, validateHostname: false });
  return (isIcann === true && domain !== null) || OTHER_TOP_LEVEL.test(host);
}

/** Such as `co.uk`, below which anyone may register a name. */
export function isPublicSuffix(host: string): boolean {
  if (host.length > 12 || host.indexOf(".") !== host.lastIndexOf(".")) return false;
  const { isIcann, domain } = parseDomain(host, { extractHostname: false, validateHostname: false });
  return isIcann === true && domain === null;
}

/** As `recognise`, where nothing says that the text is an indicator, so that a dotted word is not enough. */
export function recogniseUnannounced(text: string): Recognised | undefined {
  const found = recognise(text);
  if (found?.type === Url && !/:\]?\/\//.test(text)) {
    return recogniseUnannounced(text.slice(0, text.indexOf("/"))) && found;
  }
  if (found?.type === Address && !/\d/.test(text)) return undefined;
  if (found?.type !== Host) return found;
  const host = found.value.summary;
  if (!hasKnownSuffix(host)) return undefined;
  // "Trojan.Win32.Agent.gg", "ASP.NET" and "com.vendor.app" are names of other things.
  const isOtherName =
    ALSO_FILE_EXTENSION.test(host) || /[a-z\d]\.[A-Z]|^(ASP|ADO|VB)\.NET$|^(com|org)\.\w+\.|^wscript\./.test(text);
  return isOtherName && !isDefanged(text) ? undefined : found;
}

/** What a spreadsheet makes of a hash that has only digits. */
export const isRoundedNumber = (text: string) => /^\d([.,]\d+)?e\+\d+$/i.test(text);

/** Why `recognise` gave nothing, for the person who wrote the text. */
export function whyUnrecognised(pasted: string, expected?: IndicatorType): string {
  const text = undoDefanging(unwrap(pasted));
  if (hasControlCharacter(text)) return "It holds control characters.";
  if (isRoundedNumber(text))
    return "A spreadsheet has rounded it as a number. Format the column as text, and enter it again.";
  if (text.startsWith("/")) return "It is a path with no host.";
  if (namesFile(text.toLowerCase()) && !text.includes("/")) return "It is the name of a file, not of a host.";
  const type = expected ?? resembledType(text);
  if (type === File) return "This is not an MD5, SHA-1 or SHA-256 hash, which have 32, 40 and 64 hexadecimal digits.";
  const refusal = type && attempt(() => readSummary(type, text, "The value"));
  if (refusal instanceof Refusal) return refusal.message;
  return `This is not an address, block, host, URL, email address, hash, AS number or registry key. If it has another type, name that with ${option("type")}.`;
}

function resembledType(text: string): IndicatorType | undefined {
  if (text.includes("://")) return Url;
  if (/^[\da-f.:]+\/\d+$/i.test(text)) return Cidr;
  if (/^\w?\d+(\.\d+){2,}(:\d+)?$|^[\da-f]*:[\da-f:]+$/i.test(text)) return Address;
  if (/^\w{28,}$/.test(text)) return File;
  return /^[^\s@]+@\S+$/.test(text) ? EmailAddress : undefined;
}
