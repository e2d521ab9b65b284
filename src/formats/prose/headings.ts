// What a heading, or a sentence that leads up to a link, says of the lines below it.

/** A heading below which a report lists what it does not accuse. */
export const isBenignHeading = (text: string) =>
  /^\W*(references?|sources?|further reading|see also)\W*$|\b(legitimate|benign|non-malicious)\b.*:$/i.test(text);

/** Names such as `readme.locked` and `com.vendor.app` have the shape of a host. */
export const headsOtherNames = (text: string) =>
  /^\W*(file ?(name|path)s?|ransom notes?|(package|process|detection) names?)\W*$/i.test(text);

/** Keys and fingerprints have the shape of a file's hash. */
export const headsOtherDigests = (text: string) =>
  /\b(rc4|aes|xor|(en|de)cryption) keys?\b|\b(certificate|thumbprint|ja3|jarm|imphash)(e?s)?\W*$/i.test(text) &&
  !/\b(samples?|files?|signed)\b/i.test(text);

export const headsMutexes = (text: string) => /^\W*mutex(es| names?)?\W*$/i.test(text);

/** Words that point the reader to a write-up. */
export const citesWriteUp = (text: string) =>
  /(?<!\S)(blog ?post|(our|the|this) (blog|report|article)|white ?paper|write-?up|(more|further|technical) (information|details))(?![\w-]|\.\w)/i.test(
    text,
  );
