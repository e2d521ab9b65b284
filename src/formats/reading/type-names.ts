// What other tools call the kinds of value.
import { LRUCache } from "lru-cache";
import {
  Address,
  Asn,
  Cidr,
  EmailAddress,
  File,
  Host,
  type IndicatorType,
  Mutex,
  RegistryKey,
  Url,
  UserAgent,
} from "../../values/indicators/indicator-types.ts";

/** "FileHash-SHA256", "file_hash_sha256" and "File hash (SHA-256)" all give "file hash sha256". */
export function plainName(name: string): string {
  return name
    .slice(0, 100)
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .replace(/\b(sha|md|ipv?) (?=v?\d)/g, "$1")
    .replace(/\be mail/, "email")
    .replace(/\bio cs?\b/, "ioc")
    .trim();
}

const anyWord = (words: string) => new RegExp(`\\b(${words})(e?s)?\\b`);

/** A kind of value that is known, and that no indicator type holds. */
export const OTHER = "other";
export type NamedType = IndicatorType | typeof OTHER;

/** The first that fits decides. Many values of the `OTHER` kinds look just like a hash, a host or a URL. */
const MEANINGS: [RegExp, NamedType | undefined][] = [
  // Vendors call both a whole URL and a mere path this.
  [anyWord("ur[li] path"), undefined],
  [
    /(imp|authenti|pe|v|telf|cd|rich|import|fuzzy|favicon|pubkey|dom) ?hash|impfuzzy|ssdeep|tlsh|ja[34]|jarm|hassh/,
    OTHER,
  ],
  [anyWord("cert|certificate|x509|ssl|tls|fingerprint|thumbprint|sha(224|384|512|3)|section|serial"), OTHER],
  [
    anyWord(
      "commit|git|cookie|session|token|ntlm|(gu|uu)id|transaction|(api|public|private|ssh|aes|rc4|xor|(en|de)cryption) key",
    ),
    OTHER,
  ],
  [
    /\b(relay|password|body|header|html|icon|config) (hash|md5|sha\d*|id)\b|^(threat )?actor$|^campaign( name| id)?$|^key$/,
    OTHER,
  ],
  [/\battachment (file ?)?(hash|md5|sha(1|256))/, File],
  [anyWord("reference|description|comment|note|target|victim|subject|body|header|attachment|display|mailer"), OTHER],
  [anyWord("message id|mac|btc|xmr|bitcoin|wallet|package|registrar|pattern|regexp?"), OTHER],
  [anyWord("user ?agent"), UserAgent],
  [anyWord("mutex|mutant"), Mutex],
  [anyWord("reg ?key|registry"), RegistryKey],
  [anyWord("asn|as number|autonomous system|^as$"), Asn],
  [anyWord("cidr|subnet|netblock|ip(v[46])? (range|net|block)|^network$|^prefix$"), Cidr],
  [anyWord("email|emailaddress|sender"), EmailAddress],
  [anyWord("url|uri|(phish(ing)?|download|malicious|payload|redirect) link"), Url],
  [anyWord("(file)?hash|md5(sum)?|sha(1|2|256)?(sum)?|checksum|^file$"), File],
  [anyWord("domain(name)?|host(name)?|fqdn|subdomain|dns|domaine|dominio|onion"), Host],
  [anyWord("ip(v[46])?|ip(v[46])?addr(ess)?|addr(ess)?"), Address],
  [anyWord("file ?name|(file)?path|directory|name|link|text|yara|sigma|snort|cve|vulnerability|port|other"), OTHER],
  [anyWord("command|process|service|task|pipe|pdb|software|phone|string|password|extension|datetime"), OTHER],
];

const knownMeanings = new LRUCache<string, NamedType | false>({ max: 2000 });

/** What a type's name says of its values, or nothing if the name is unknown. */
export function typeMeantBy(name: string): NamedType | undefined {
  const known = knownMeanings.get(name);
  if (known !== undefined) return known || undefined;
  if (name.length > 50) return undefined;
  const plain = plainName(name);
  const meant = MEANINGS.find(([pattern]) => pattern.test(plain))?.[1];
  knownMeanings.set(name, meant ?? false);
  return meant;
}
