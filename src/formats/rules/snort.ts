// Snort and Suricata rules. They become a Signature: what they match on is not a list of indicators.
import { withoutComment } from "../reading/comments.ts";
import type { ImportFormat } from "../reading/format.ts";
import { addSignature } from "./yara.ts";

const RULE = /^(alert|drop|reject|pass|log|block) \w+ [^(]*\(/;

export const snort: ImportFormat = {
  name: "snort",
  matches: ({ headLines }) => RULE.test(headLines.find(({ text }) => withoutComment(text))?.text ?? ""),
  async *read(file, found) {
    const fileType = /^\w+ (dns|tls|http) /m.test(file.head) ? "Suricata" : "Snort";
    await addSignature(file, found, fileType, /\bsid: *(\d+)/.exec(file.head)?.[1] ?? "");
    yield;
  },
};
