// Suricata rules. Whatever a user typed is written as hexadecimal bytes, unless it is plainly harmless.
import { Address, Cidr, Host, Url, UserAgent } from "../../values/indicators/indicator-types.ts";
import { type BlockListFormat, type ListEntry, matchedAs, PLAIN_TEXT, webUrl } from "./format.ts";

/** Far above the ranges that public rule sets use. An indicator keeps its four ids for life. */
const [FIRST_SID, SIDS_EACH, INDICATORS_NUMBERED] = [1_000_000_000, 4, 800_000_000];
/** Suricata reads rules of up to 8,192 bytes. */
const LONGEST_OPTIONS = 7000;

const toHex = (text: string) =>
  `|${Buffer.from(text)
    .toString("hex")
    .replace(/..(?!$)/g, "$& ")}|`;
const content = (text: string) => `content:"${text.replace(/[^\w ./=?&%@+~-]+/g, toHex)}";`;
const equals = (buffer: string, text: string) => `${buffer}; ${content(text)} bsize:${Buffer.byteLength(text)};`;

/**
 * `dotprefix` puts a dot before the name, so the rule matches the name and those below it, but not a longer look-alike.
 */
const within = (buffer: string, host: string) => `${buffer}; dotprefix; ${content(`.${host}`)} endswith;`;

const TO_SERVER = "flow:established,to_server;";
const anywhere = (protocol: string, options: string) => ({ traffic: `${protocol} any any -> any any`, options });

/** Each rule as the traffic that it watches and its options. */
function rulesFor({ type, summary, pieces }: ListEntry): { traffic: string; options?: string }[] {
  if (type === Host) {
    return [
      anywhere("dns", `${within("dns.query", summary)} nocase;`),
      anywhere("tls", `${TO_SERVER} ${within("tls.sni", summary)} nocase;`),
      anywhere("http", `${TO_SERVER} ${within("http.host", summary)}`),
    ];
  }
  if (type === UserAgent) return [anywhere("http", `${TO_SERVER} ${equals("http.user_agent", summary)}`)];
  if (type !== Url) {
    const addresses = pieces ? `[${pieces.join()}]` : summary;
    return [{ traffic: `ip any any -> ${addresses} any` }, { traffic: `ip ${addresses} any -> any any` }];
  }
  // The URL is encoded as a browser would send it.
  const { hostname, pathname, search } = new URL(summary);
  const request = `${equals("http.host", hostname)} ${equals("http.uri.raw", pathname + search)}`;
  return [anywhere("http", `${TO_SERVER} ${request}`)];
}

function obstacle(entry: ListEntry): string | undefined {
  const { type, summary, pieces } = entry;
  if (pieces && pieces.join().length > LONGEST_OPTIONS) return "has no room in a rule for a block in so many pieces";
  if (type !== Url && type !== UserAgent) return undefined;
  if (type === Url && !webUrl(summary)) return "matches only URLs of web pages";
  const isTooLong = rulesFor(entry).some(({ options = "" }) => options.length > LONGEST_OPTIONS);
  return isTooLong ? "has no room in a rule for so long a value" : undefined;
}

function write(entry: ListEntry): string {
  const { id, type, summary } = entry;
  const name = type === Url || type === UserAgent ? `with the id ${id}` : summary;
  const sid = FIRST_SID + (id % INDICATORS_NUMBERED) * SIDS_EACH;
  const rules = rulesFor(entry).map(({ traffic, options }, index) => {
    const parts = [`msg:"threatkeep ${type.name} ${name}";`, options, `sid:${sid + index}; rev:1;`];
    return `alert ${traffic} (${parts.filter(Boolean).join(" ")})\n`;
  });
  return rules.join("");
}

export const suricata: BlockListFormat = {
  title: "Suricata rules",
  mediaType: PLAIN_TEXT,
  types: matchedAs({ exact: [Address, Url, UserAgent], block: [Cidr], domain: [Host] }),
  urlKey(text) {
    const url = webUrl(text);
    return url && url.hostname + url.pathname + url.search;
  },
  obstacle,
  // The pieces of a block share its rule ids.
  joinsPieces: true,
  write,
};
