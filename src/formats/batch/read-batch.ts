// Our own batch files and JSON reports.

import { type JsonPath, splitJson } from "../../io/json-stream.ts";
import { attempt, Refusal } from "../../values/errors.ts";
import { DEFAULT_MAX_VALUE_LENGTH } from "../../values/indicators/indicator-value.ts";
import { LENIENT } from "../../values/leniency.ts";
import { type RecordRules, readGroupRecord, readIndicatorRecord } from "../../values/records.ts";
import type { Findings } from "../reading/findings.ts";
import { type ImportFormat, stepThrough } from "../reading/format.ts";
import { hasField, objectOf, outlineOf, textOf } from "../reading/json-values.ts";

/** An answer of the API has its list inside `data`. */
const listAt = (path: JsonPath) => (path[0] === "data" ? path[1] : typeof path[0] === "number" ? "indicator" : path[0]);

/** Groups are read first, wherever the file has them, because indicators link to them. */
const LISTS = ["group", "indicator"];

/** A report may show the verdict `disputed`, which is derived. No source can state it, and it must block nothing. */
function asStated(found: Findings, record: unknown): unknown {
  const fields = objectOf(record);
  if (textOf(fields.verdict).toLowerCase() !== "disputed") return record;
  found.note("Kept disputed values as context, so that they are not blocked.", textOf(fields.summary));
  return { ...fields, verdict: "context" };
}

export const batch: ImportFormat = {
  name: "batch",
  matches(file) {
    const [type] = outlineOf(file).filter(({ path }) => /^((data,)?indicator,)?\d+,type$/.test(path.join()));
    const isOurType = file.options.types.all.some(({ name }) => name === type?.value);
    return (
      hasField(file, /^group\.0\.xid$/) || (isOurType && hasField(file, /^((data\.)?indicator\.\d+\.|\d+\.summary$)/))
    );
  },
  async *read({ text, options }, found) {
    const { types, maxValueLength = DEFAULT_MAX_VALUE_LENGTH } = options;
    const rules: RecordRules = { types, maxValueLength, leniency: LENIENT };
    const enter = (path: JsonPath) => typeof path.at(-1) !== "number";
    for (const list of LISTS) {
      yield* stepThrough(splitJson(text(), { enter }), ({ path, value, line }) => {
        if (typeof path.at(-1) !== "number") return;
        if (list === "group" && !LISTS.includes(String(listAt(path)))) {
          found.note('Skipped the records of lists other than "group" and "indicator".', String(listAt(path)));
        }
        if (listAt(path) !== list) return;
        const draft = attempt(() =>
          list === "group" ? readGroupRecord(value, rules) : readIndicatorRecord(asStated(found, value), rules),
        );
        const { summary, name } = objectOf(value);
        if (draft instanceof Refusal)
          found.reject(line, textOf(summary ?? name) || JSON.stringify(value), draft.message);
        else found.addDraft(line, { ...draft, links: draft.links?.map((link) => ({ ...link, optional: true })) });
      });
    }
  },
};
