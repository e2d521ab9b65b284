// A file of detection rules becomes one Signature, which holds its whole text.
import { oneLine, readHead, storable } from "../../io/text.ts";
import type { LinkDraft } from "../../values/drafts.ts";
import { Refusal } from "../../values/errors.ts";
import { LONG_TEXT } from "../../values/types/group-types.ts";
import { DetailReader } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import type { ImportFile } from "../reading/format.ts";
import { markingIn } from "../reading/typed/markings.ts";

/** What a rule searches for may be a marking, which marks nothing: a YARA string, or Snort's `content` and `pcre`. */
const SEARCHED_TEXT = /^[ \t]*\$\w*[ \t]*=.*|\b(?:content|pcre):[^;\n]*/gm;
const TLP_FIELD = /(?:\b|_)tlp[ \t]*=[ \t]*"([^"\n]*)"/gi;

/** The Signature is as restricted as the most restricted rule or comment in it. */
export async function addSignature(
  file: ImportFile,
  found: Findings,
  fileType: string,
  firstRule: string,
): Promise<LinkDraft> {
  const text = await readHead(file.text(), LONG_TEXT + 1);
  if (text.length > LONG_TEXT) {
    throw new Refusal("tooLarge", `The rules are longer than a Signature's limit of ${LONG_TEXT} characters.`);
  }
  const name = oneLine(file.options.fileName ?? "", 200) || oneLine(firstRule, 200) || fileType;
  const fields = { fileName: name, fileType, fileText: storable(text) };
  const id = `${fileType.toLowerCase()}:${name}:${firstRule}`;
  const ownText = text.replace(SEARCHED_TEXT, "");
  const reader = new DetailReader(found).set("labels", markingIn(ownText)?.name);
  for (const [, colour = ""] of ownText.matchAll(TLP_FIELD)) if (!markingIn(colour)) reader.set("labels", colour);
  return found.addGroup(1, { type: "Signature", id, name, fields, labels: reader.details.labels });
}
