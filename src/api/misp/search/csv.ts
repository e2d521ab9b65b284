// Attributes as MISP's CSV, in which every text is quoted.
import type { AttributeHit } from "../../../core/misp-events/index.ts";
import type { MispTag } from "../../../formats/misp/writing/shapes.ts";
import { textOf } from "../../../formats/reading/json-values.ts";
import { withFormulaGuard } from "../../../formats/table/write-csv.ts";
import { invalid } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";

export type Row = Pick<AttributeHit, "attribute" | "event" | "object">;
type Column = (row: Row) => unknown;

const names = (tags: readonly MispTag[] = []) => tags.map(({ name }) => name).join(",");
const THREAT_LEVELS = ["", "High", "Medium", "Low", "Undefined"];
const ANALYSES = ["Initial", "Ongoing", "Completed"];

const USUAL: Record<string, Column> = {
  uuid: ({ attribute }) => attribute.uuid,
  event_id: ({ attribute }) => Number(attribute.event_id),
  category: ({ attribute }) => attribute.category,
  type: ({ attribute }) => attribute.type,
  value: ({ attribute }) => attribute.value,
  comment: ({ attribute }) => attribute.comment,
  to_ids: ({ attribute }) => Number(attribute.to_ids),
  date: ({ attribute }) => Number(attribute.timestamp),
  object_relation: ({ attribute }) => attribute.object_relation,
  attribute_tag: ({ attribute }) => names(attribute.Tag),
  object_uuid: ({ object }) => object?.uuid,
  object_name: ({ object }) => object?.name,
  object_meta_category: ({ object }) => object?.["meta-category"],
};

const CONTEXT: Record<string, Column> = {
  event_info: ({ event }) => event.info,
  event_member_org: ({ event }) => event.Org.name,
  event_source_org: ({ event }) => event.Orgc.name,
  event_distribution: ({ event }) => Number(event.distribution),
  event_threat_level_id: ({ event }) => THREAT_LEVELS[Number(event.threat_level_id)],
  event_analysis: ({ event }) => ANALYSES[Number(event.analysis)],
  event_date: ({ event }) => event.date,
  event_tag: ({ event }) => names(event.Tag),
  event_timestamp: ({ event }) => Number(event.timestamp),
};

const COLUMNS = new Map<string, Column>(
  Object.entries({
    ...USUAL,
    ...CONTEXT,
    id: ({ attribute }) => Number(attribute.id),
    timestamp: ({ attribute }) => Number(attribute.timestamp),
    distribution: ({ attribute }) => Number(attribute.distribution),
    deleted: ({ attribute }) => Number(attribute.deleted),
    first_seen: ({ attribute }) => attribute.first_seen,
    last_seen: ({ attribute }) => attribute.last_seen,
    object_id: ({ attribute }) => Number(attribute.object_id),
    event_uuid: ({ event }) => event.uuid,
  } satisfies Record<string, Column>),
);

const cell = (value: unknown) =>
  typeof value === "number" ? String(value) : `"${withFormulaGuard(textOf(value)).replaceAll('"', '""')}"`;

export function csvLayout(requested: readonly string[] | undefined, withContext: boolean) {
  const own = requested ?? Object.keys(USUAL);
  const wanted = [...new Set(withContext ? [...own, ...Object.keys(CONTEXT)] : own)];
  const columns = wanted.map((name) => {
    const column = COLUMNS.get(name);
    if (column) return column;
    throw invalid(`requested_attributes has ${quote(name)}. The columns are: ${[...COLUMNS.keys()].join(", ")}.`);
  });
  return {
    // MISP calls an attribute's time its date.
    header: `${wanted.map((name) => (name === "timestamp" ? "date" : name)).join(",")}\n`,
    line: (row: Row) => `${columns.map((column) => cell(column(row))).join(",")}\n`,
  };
}
