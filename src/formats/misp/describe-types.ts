// MISP's attribute types and categories. The names are those of `describeTypes.json` in PyMISP 2.5.34. Add none of
// our own: PyMISP throws on a type that it does not know.

/** For each category, the types that are in it by default, with `to_ids` true or false, and the others that may be. */
const TABLE: Record<string, { detecting?: string; context?: string; others?: string }> = {
  "Internal reference": {
    context: "git-commit-id",
    others: "text, link, comment, other, hex, anonymised",
  },
  "Targeting data": {
    context: "target-user, target-email, target-machine, target-org, target-location, target-external",
    others: "comment, anonymised",
  },
  "Antivirus detection": {
    others: "link, comment, text, hex, attachment, other, anonymised",
  },
  "Payload delivery": {
    detecting: `md5, sha1, sha224, sha256, sha384, sha512, sha512/224, sha512/256, sha3-224, sha3-256, sha3-384,
      sha3-512, ssdeep, imphash, telfhash, impfuzzy, authentihash, vhash, pehash, tlsh, cdhash, filename,
      filename|md5, filename|sha1, filename|sha224, filename|sha256, filename|sha384, filename|sha512,
      filename|sha512/224, filename|sha512/256, filename|sha3-224, filename|sha3-256, filename|sha3-384,
      filename|sha3-512, filename|authentihash, filename|vhash, filename|ssdeep, filename|tlsh,
      filename|imphash, filename|impfuzzy, filename|pehash, email-src, email-attachment, malware-sample,
      azure-application-id, mobile-application-id, chrome-extension-id, edge-extension-id`,
    context: `email-subject, email-body, malware-type, email-dst-display-name, email-src-display-name, email-header,
      email-reply-to, email-x-mailer, email-mime-boundary, email-thread-index, email-message-id`,
    others: `mac-address, mac-eui-64, ip-src, ip-dst, ip-dst|port, ip-src|port, hostname, domain, email, email-dst,
      url, user-agent, AS, pattern-in-file, pattern-in-traffic, filename-pattern, stix2-pattern, yara, sigma,
      mime-type, attachment, link, comment, text, hex, vulnerability, cpe, weakness, x509-fingerprint-sha1,
      x509-fingerprint-md5, x509-fingerprint-sha256, ja3-fingerprint-md5, jarm-fingerprint, hassh-md5,
      hasshserver-md5, other, hostname|port, whois-registrant-email, anonymised, onion-address`,
  },
  "Artifacts dropped": {
    detecting: "mutex",
    context: `pdb, named pipe, process-state, windows-scheduled-task, windows-service-name,
      windows-service-displayname, gene, kusto-query, mime-type`,
    others: `md5, sha1, sha224, sha256, sha384, sha512, sha512/224, sha512/256, sha3-224, sha3-256, sha3-384,
      sha3-512, ssdeep, imphash, telfhash, impfuzzy, authentihash, vhash, cdhash, filename, filename|md5,
      filename|sha1, filename|sha224, filename|sha256, filename|sha384, filename|sha512, filename|sha512/224,
      filename|sha512/256, filename|sha3-224, filename|sha3-256, filename|sha3-384, filename|sha3-512,
      filename|authentihash, filename|vhash, filename|ssdeep, filename|tlsh, filename|imphash,
      filename|impfuzzy, filename|pehash, regkey, regkey|value, pattern-in-file, pattern-in-memory,
      filename-pattern, stix2-pattern, yara, sigma, attachment, malware-sample, comment, text, hex,
      x509-fingerprint-sha1, x509-fingerprint-md5, x509-fingerprint-sha256, other, cookie, anonymised,
      pgp-public-key, pgp-private-key`,
  },
  "Payload installation": {
    detecting: "pattern-in-file, pattern-in-memory, filename-pattern, stix2-pattern, yara, sigma",
    others: `md5, sha1, sha224, sha256, sha384, sha512, sha512/224, sha512/256, sha3-224, sha3-256, sha3-384,
      sha3-512, ssdeep, imphash, telfhash, impfuzzy, authentihash, vhash, pehash, tlsh, cdhash, filename,
      filename|md5, filename|sha1, filename|sha224, filename|sha256, filename|sha384, filename|sha512,
      filename|sha512/224, filename|sha512/256, filename|sha3-224, filename|sha3-256, filename|sha3-384,
      filename|sha3-512, filename|authentihash, filename|vhash, filename|ssdeep, filename|tlsh,
      filename|imphash, filename|impfuzzy, filename|pehash, pattern-in-traffic, vulnerability, cpe, weakness,
      attachment, malware-sample, malware-type, comment, text, hex, x509-fingerprint-sha1,
      x509-fingerprint-md5, x509-fingerprint-sha256, azure-application-id, mobile-application-id,
      chrome-extension-id, edge-extension-id, other, mime-type, anonymised`,
  },
  "Persistence mechanism": {
    detecting: "regkey, regkey|value",
    others: "filename, comment, text, other, hex, anonymised",
  },
  "Network activity": {
    detecting: `ip-src, ip-dst, ip-dst|port, ip-src|port, hostname, domain, domain|ip, email-dst, eppn, url, uri, snort,
      suricata, pattern-in-traffic, x509-fingerprint-md5, x509-fingerprint-sha1, x509-fingerprint-sha256,
      ja3-fingerprint-md5, jarm-fingerprint, hassh-md5, hasshserver-md5, hostname|port, bro, zeek,
      community-id, favicon-mmh3, dom-hash, onion-address`,
    context: `port, mac-address, mac-eui-64, user-agent, http-method, AS, cookie, dkim, dkim-signature,
      ssh-fingerprint`,
    others: `email, email-src, pattern-in-file, filename-pattern, stix2-pattern, attachment, comment, text, other,
      hex, anonymised, email-subject`,
  },
  "Payload type": {
    others: "comment, text, other, anonymised",
  },
  Attribution: {
    context: `threat-actor, campaign-name, campaign-id, whois-registrant-phone, whois-registrant-email,
      whois-registrant-name, whois-registrant-org, whois-registrar, whois-creation-date, dns-soa-email`,
    others: `comment, text, x509-fingerprint-sha1, x509-fingerprint-md5, x509-fingerprint-sha256, other, anonymised,
      email`,
  },
  "External analysis": {
    context: "vulnerability, cpe, weakness, attachment, link, cortex",
    others: `md5, sha1, sha256, sha3-224, sha3-256, sha3-384, sha3-512, filename, filename|md5, filename|sha1,
      filename|sha256, filename|sha3-224, filename|sha3-256, filename|sha3-384, filename|sha3-512, ip-src,
      ip-dst, ip-dst|port, ip-src|port, mac-address, mac-eui-64, hostname, domain, domain|ip, url, user-agent,
      regkey, regkey|value, AS, snort, suricata, bro, zeek, pattern-in-file, pattern-in-traffic,
      pattern-in-memory, filename-pattern, malware-sample, comment, text, x509-fingerprint-sha1,
      x509-fingerprint-md5, x509-fingerprint-sha256, ja3-fingerprint-md5, jarm-fingerprint, hassh-md5,
      hasshserver-md5, github-repository, other, anonymised, community-id, dom-hash, onion-address`,
  },
  "Financial fraud": {
    detecting: "btc, dash, xmr, iban, bic, bank-account-nr, aba-rtn, bin, cc-number, prtn",
    others: "phone-number, comment, text, other, hex, anonymised",
  },
  "Support Tool": {
    others: "link, text, attachment, comment, other, hex, anonymised",
  },
  "Social network": {
    detecting: "email",
    context: "github-username, github-repository, github-organisation, jabber-id, twitter-id",
    others: `email-src, email-dst, eppn, comment, text, other, whois-registrant-email, anonymised, pgp-public-key,
      pgp-private-key`,
  },
  Person: {
    context: `first-name, middle-name, last-name, full-name, date-of-birth, place-of-birth, gender, passport-number,
      passport-country, passport-expiration, redress-number, nationality, visa-number, issue-date-of-the-visa,
      primary-residence, country-of-residence, special-service-request, frequent-flyer-number, travel-details,
      payment-details, place-port-of-original-embarkation, place-port-of-clearance,
      place-port-of-onward-foreign-destination, passenger-name-record-locator-number, phone-number,
      identity-card-number, pgp-public-key, pgp-private-key`,
    others: "comment, text, other, anonymised, email",
  },
  Other: {
    context: "comment, text, other, size-in-bytes, counter, integer, datetime, float, hex, boolean, anonymised, uuid",
    others: "cpe, port, phone-number, pgp-public-key, pgp-private-key",
  },
};

const namesIn = (list = "") => list.split(/,\s+/).filter(Boolean);

export interface TypeDefaults {
  category: string;
  toIds: boolean;
}

/** Every type that MISP knows, with what an attribute of it gets when its writer says nothing. */
export const MISP_TYPES: ReadonlyMap<string, TypeDefaults> = new Map(
  Object.entries(TABLE).flatMap(([category, { detecting, context }]) => [
    ...namesIn(detecting).map((type): [string, TypeDefaults] => [type, { category, toIds: true }]),
    ...namesIn(context).map((type): [string, TypeDefaults] => [type, { category, toIds: false }]),
  ]),
);

/** Every category, with the types that it may hold. */
export const MISP_CATEGORIES: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries(TABLE).map(([category, lists]) => [category, Object.values(lists).flatMap(namesIn)]),
);
