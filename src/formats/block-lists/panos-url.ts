// An external dynamic list of the type URL List, for Palo Alto's PAN-OS. It has no way to escape a character.
import { Host, Url } from "../../values/indicators/indicator-types.ts";
import { type BlockListFormat, type ListEntry, matchedAs, PLAIN_TEXT, webUrl } from "./format.ts";

const LONGEST_ENTRY = 254;

/** Without scheme, credentials or fragment, and encoded as a browser would send it. */
const requestOf = ({ host, pathname, search }: URL) => host + pathname + search;

/** A host ends in a slash, or older versions would match every name that starts with it. */
const lineOf = ({ type, summary }: ListEntry) => (type === Host ? `${summary}/` : requestOf(new URL(summary)));

function obstacle(entry: ListEntry): string | undefined {
  if (entry.type === Url) {
    const url = webUrl(entry.summary);
    if (!url) return "matches only URLs of web pages";
    // Some file hosts name the file after the "#", which a browser does not send.
    if (url.hash && url.pathname + url.search === "/")
      return 'cannot see what follows "#", and would block the whole site';
  }
  const line = lineOf(entry);
  // Some versions of Node.js encode a caret in a path and others do not, so the stored text is asked too.
  if (/[*^]/.test(line) || /^[^#]*\^/.test(entry.summary)) return 'would read "*" or "^" as a wildcard';
  return line.length > LONGEST_ENTRY ? `has no room for an entry of over ${LONGEST_ENTRY} characters` : undefined;
}

export const panosUrl: BlockListFormat = {
  title: "Palo Alto URL list",
  mediaType: PLAIN_TEXT,
  types: matchedAs({ urlPrefix: [Url], exact: [Host] }),
  urlKey(text) {
    const url = webUrl(text);
    // PAN-OS ignores case.
    return url && requestOf(url).toLowerCase();
  },
  obstacle,
  write: (entry) => `${lineOf(entry)}\n`,
};
