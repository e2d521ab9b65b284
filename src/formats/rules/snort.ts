// Snort and Suricata rules. They become a Signature: what they match on is not a list of indicators.
import { withoutComment } from "../reading/comments.ts";
import type { ImportFormat } from "../reading/format.ts";
import { addSignature } from "./signature.ts";

/** A rule's options may start on the next line, with or without a backslash. */
const RULE = /^(alert|s?drop|reject(src|dst|both)?|pass|log|block)\s+[\w-]+\s([^(]*\(|.*\s(->|<>)\s)/;
const VARIABLE = /^(ip|port)?var\s/;

const matches: ImportFormat["matches"] = ({ headLines }) =>
  RULE.test(headLines.map(({ text }) => withoutComment(text)).find((text) => text && !VARIABLE.test(text)) ?? "");

export const snort: ImportFormat = {
  name: "snort",
  matches,
  async *read(file, found) {
    const fileType = /^\w+ (dns|tls|http) /m.test(file.head) ? "Suricata" : "Snort";
    await addSignature(file, found, fileType, /\bsid: *(\d+)/.exec(file.head)?.[1] ?? "");
    yield;
  },
};
