// Files that come along in a folder or an archive without being lists of indicators. Read as text, they
// would give the links of a licence, or the checksums of a MISP feed.

import { collect, type NamedFile } from "../io/bytes.ts";
import { UUID_PATTERN } from "../values/uuid.ts";

const BYSTANDERS: { name: RegExp; start?: RegExp; reason: string }[] = [
  { name: /(^|\/)(\.[^/.]|~\$|thumbs\.db$|desktop\.ini$)/i, reason: "It is a hidden or temporary file." },
  {
    name: /(^|\/)(licen[sc]e|copying|notice|authors|change(log|s)|contribut\w+|code_of_conduct|codeowners|makefile|dockerfile)([-.]\w+)?$/i,
    reason: "It is about the collection, not about indicators.",
  },
  { name: /\.(png|jpe?g|gif|svg|ico|webp|bmp|woff2?|ttf)$/i, reason: "It is a picture or a font." },
  { name: /\.(py|js|ts|css|sh|ps1|bat|go|rb|php|c|cpp|h|cs|java|ipynb)$/i, reason: "It is source code." },
  {
    name: /(^|\/)hashes\.csv$/,
    start: new RegExp(`^[\\da-f]{32},${UUID_PATTERN}`, "i"),
    reason: "It is the index of a MISP feed.",
  },
  {
    name: /(^|\/)manifest\.json$/,
    start: new RegExp(`^\\s*\\{\\s*"${UUID_PATTERN}"`),
    reason: "It is the index of a MISP feed.",
  },
];

export async function whySkipped({ name, source }: NamedFile): Promise<string | undefined> {
  const known = BYSTANDERS.find((bystander) => bystander.name.test(name));
  if (!known?.start) return known && `${known.reason} To read it all the same, import it by itself.`;
  return known.start.test((await collect(source.read(0, Math.min(source.size, 200)))).toString())
    ? known.reason
    : undefined;
}
