// Certificates, TLS clients, Tor relays, commits, cookies and keys all have the shape of a file's hash.
// Only the words around such a value tell it from one.

export const OTHER_DIGEST =
  "Skipped fingerprints, keys and other digits that the text says are not the hash of a file.";

/** These never mean a file. */
const DIGEST = String.raw`ja[34]\w?|jarm|hassh|(?:imp|authenti|rich|pe|v|telf|favicon) ?hash|thumbprint|ntlm`;
/** These mean something else than a file where they are what the text is about. */
const THING = String.raw`cert|certificate|x\.?509|fingerprint|serial|relay|exit ?node|commit|revision|cookie|\w*sess(?:ion)?(?: ?id)?|token|(?:api|pub)?key|password|salt|nonce|iv|wallet|transaction|favicon|(?:gu|uu|bot ?|victim ?|campaign ?|client ?|build ?)id`;
const KIND = `(?:${DIGEST}|${THING})(?:e?s)?`;
/** What may stand between such a word and its value, as in "certificate with the SHA-1 hash of". */
const FILLER = String.raw`md5|sha ?\d*|hash(?:es)?|digests?|values?|numbers?|ids?|list|(?:black|block) ?list|is|are|was|were|has|had|with|the|an?|of|its|used|observed|seen|follows?|following|as|below|hex`;

const ENDS_IN_KIND = new RegExp(`(?:^| )${KIND}(?: (?:${FILLER}))*$`);
/** In "the dropper, signed with a stolen key, has the hash", it is still the dropper that has it. */
const IN_SIDE_CLAUSE = new RegExp(`\\b(?:with|using|by|steals?) (?:\\w+ ){0,4}(?:${THING})s? ha[sd]\\b`);
/** A remark such as "Fake wallet" or "SOCKS relay" is about a file, so most things count only with a word that fixes their sense. */
const SURE_THING = String.raw`cert|certificate|x\.?509|fingerprint|commit|(?:tor|exit|guard) (?:relay|node)|(?:session|auth\w*|http) (?:cookie|token|id)|(?:rc4|aes|xor|chacha\d*|rsa|(?:en|de)cryption|api|public|private|secret|static|hardcoded) key`;
const IS_ABOUT_KIND = new RegExp(
  `^(?:${KIND}|(?:[\\w.]+ ){0,4}(?:${SURE_THING})s?)(?: (?:${FILLER}))*(?:$| (?:of|for|used|from|on|in) )`,
);
const NAMES_DIGEST = new RegExp(
  `(?:^| )(?:(?:${DIGEST})(?:e?s)?|(?:cert|certificate|ssl|tls|ssh|relay|key)s? (?:(?:black|block) ?list )?(?:sha ?\\d+ |md5 )?(?:fingerprint|hash|serial)(?:e?s)?|cert(?:ificate)?s? (?:sha ?\\d+|md5)|(?:ssl|tls) cert(?:ificate)?s? (?:black|block) ?list|tor (?:exit )?(?:relay|node)s)(?: |$)`,
);
const NAMES_FILE =
  /\b(samples?|files?|signed|binar(y|ies)|payloads?|droppers?|loaders?|exe|dll|apk|\w*steal\w*|dump\w*|tools?)\b/;

const wordsOf = (text: string) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\d.]+|\.(?!\d)/gu, " ")
    .trim();

/** Whether the words right before a value call it something else than a file: "a certificate with the SHA-1". */
export function announcesOtherDigest(before: string): boolean {
  const words = wordsOf(before.slice(-80));
  if (/\bcookies?\b[^.]*\w=["']?$/i.test(before)) return true;
  return ENDS_IN_KIND.test(words) && !IN_SIDE_CLAUSE.test(words);
}

/** Whether a title names such values outright. A mere "certificate" in it is not enough. */
export function namesOtherDigests(title: string): boolean {
  const words = wordsOf(title.slice(0, 300));
  return NAMES_DIGEST.test(words) && !NAMES_FILE.test(words);
}

/** Whether the name of the file does so, as `ja3_blocklist.txt` does. */
export const isNamedForOtherDigests = ({ fileName = "" }: { fileName?: string }) => namesOtherDigests(fileName);

/** Whether a heading or a remark is about something else than files. "Signed with a stolen certificate" is not. */
export function describesOtherDigest(text: string): boolean {
  const words = wordsOf(text.slice(0, 300));
  if (NAMES_FILE.test(words)) return false;
  return NAMES_DIGEST.test(words) || IS_ABOUT_KIND.test(words);
}
