// Which columns of a table hold what, told from their names and from a sample of the rows.
import { Address, Cidr, File, Host, type IndicatorType } from "../../values/indicators/indicator-types.ts";
import { orderShownBy, readDate } from "../reading/dates.ts";
import { type DetailField, isBlank, isDateField, isFraction, type Spelling } from "../reading/details.ts";
import type { ReadOptions } from "../reading/format.ts";
import { plainName, typeMeantBy } from "../reading/type-names.ts";
import { rangeOf } from "../reading/values.ts";
import { verdictNamed } from "../reading/verdict-words.ts";
import { type Connection, findConnection } from "./bystanding-values.ts";
import { type ColumnRole, roleOf } from "./column-names.ts";
import { type Column, findTypeColumn, findValueColumns, leadingValue, mostly, onlyDescribes } from "./value-columns.ts";

export interface ValueColumn {
  index: number;
  /** What its name says that it holds. */
  type?: IndicatorType;
  /** The column that gives each row's type. */
  typeIndex?: number;
  /** The column of the last address, where each row is a range. */
  endIndex?: number;
  /** Which of the row's files it is about, if its name says so: "parent" in "Parent SHA-256". */
  subject?: string;
  /** Its name says that its hashes are those of files. */
  namesFiles?: boolean;
}

export interface Layout {
  values: ValueColumn[];
  /** Set if each row is a connection, of which only one end is accused. */
  connection?: Connection;
  details: { index: number; field: DetailField | "date"; spelling: Spelling }[];
  verdicts: { index: number; kind: VerdictKind }[];
  /** The other columns, whose cells are kept as context under these names. */
  context: { index: number; name: string }[];
  /** Columns of row numbers and ids, which mean nothing outside the file. */
  dropped: string[];
  /** Cells from this one on have no column. */
  width: number;
  /** Columns that look like indicators, and only describe them. */
  passedOver: string[];
  /** Columns that neither their name nor the sample tells anything about. */
  unseen: number[];
}

export type VerdictKind = Extract<ColumnRole, { holds: "verdicts" }>["kind"];

export const MAX_COLUMNS = 500;

const OTHER_FILE = /\b(parent|child|dropper|dropped|payload|loader|archive|attachment|unpacked)\b/;

/** A row with nothing but a few words in one cell: a title, the name of a section, or a total. */
export function isHeading(cells: string[]): boolean {
  const [text = "", ...others] = cells.filter((cell) => !isBlank(cell));
  if (/^(grand )?totals?:?$/i.test(text))
    return others.every((cell) => /^[\d.,% ]+$/.test(cell) && !leadingValue(cell));
  return others.length === 0 && /^[\p{L} ]+( \d+)?:?$|^totals?:? \d/iu.test(text);
}

function spellingOf(field: DetailField | "date", cells: string[]): Spelling {
  if (field === "date" || isDateField(field)) return { dateOrder: cells.map(orderShownBy).find(Boolean) };
  if (field !== "confidence" || cells.length === 0) return {};
  return { fractions: cells.some(isFraction) && cells.every((cell) => !(Number.parseFloat(cell) > 1)) };
}

function joinRange(values: ValueColumn[], names: string[], sample: string[][]): ValueColumn[] {
  // With no header, it shows by the rows ascending, most of them between round ends. Any other value is about the holder.
  const [first, second] = names.length === 0 ? values : [];
  if (first && second && sample.length > 1) {
    const ranges = sample.map((cells) => rangeOf(cells[first.index] ?? "", cells[second.index] ?? ""));
    const round = ranges.filter((blocks) => blocks.length <= 8 && blocks.every(({ type }) => type === Cidr));
    if (ranges.every(({ length }) => length > 0) && round.length > ranges.length * 0.6)
      return [{ ...first, endIndex: second.index }];
  }
  const named = (pattern: RegExp) => values.find(({ index }) => pattern.test(plainName(names[index] ?? "")));
  const [start, end] = [named(/\b(start|begin|first|from)\b/), named(/\b(end|last)\b/)];
  if (!start || !end) return values;
  return values.flatMap((column) =>
    column === end ? [] : column === start ? { ...start, endIndex: end.index } : column,
  );
}

/** A column with no telling name may still be one of dates, markings or verdicts. */
function roleByContent({ name, cells }: Column): ColumnRole | undefined {
  if (cells.length === 0) return undefined;
  if (cells.some((cell) => /^tlp ?:/i.test(cell)) && mostly(cells, (cell) => /^tlp ?:/i.test(cell)))
    return { holds: "detail", field: "labels" };
  if (name) return undefined;
  if (
    cells.every(
      (cell) =>
        /\d{4}|\d\/\d/.test(cell) && !/^[\d.,]{1,7}$|^\d+([.,]\d+)?$/.test(cell) && readDate(cell) !== undefined,
    )
  )
    return { holds: "detail", field: "date" };
  return mostly(cells, verdictNamed) ? { holds: "verdicts", kind: "hint" } : undefined;
}

const ROW_ID = /^(|no|nr|index|row|((row|record|event|attribute|object|ioc|indicator) )?(uu)?id)$/;

/** `names` is empty for a table with no header. With no `sample`, only the names count. */
export function findLayout(names: string[], sample: string[][], options: ReadOptions): Layout {
  const width = Math.min(MAX_COLUMNS, names.length || Math.max(0, ...sample.map((cells) => cells.length)));
  const rows = sample.filter((cells) => !isHeading(cells));
  const typical = rows.length > 0 ? rows : sample;
  const columns = Array.from({ length: width }, (_, index): Column => {
    const [name = "", cells] = [names[index], typical.map((row) => row[index] ?? "").filter((cell) => !isBlank(cell))];
    return { index, name, role: name ? roleOf(name) : undefined, cells };
  });
  for (const column of columns) {
    const byContent = roleByContent(column);
    // Of several columns of dates with no names, only the first is taken for the date of the row.
    const isFurtherDate =
      byContent?.holds === "detail" &&
      byContent.field === "date" &&
      columns.some(({ role }) => role?.holds === "detail" && role.field === "date");
    if (byContent && !isFurtherDate && (!column.role || column.role.holds === "verdicts")) column.role = byContent;
  }
  const typeColumn = findTypeColumn(columns, options);
  const wanted = options.columns?.map(plainName);
  const likely = wanted
    ? columns.filter(({ index, name }) => wanted.includes(plainName(name)) || wanted.includes(String(index + 1)))
    : findValueColumns(columns, typeColumn);
  const chosen = wanted || options.type ? likely : likely.filter((column) => !onlyDescribes(column, likely, columns));

  const isGeneral = ({ role }: Column) => role?.holds !== "values" || !role.type;
  const typed = chosen.find((column) => column.role && isGeneral(column)) ?? chosen.find(isGeneral);
  const values = chosen.map((column) => ({
    index: column.index,
    type: column.role?.holds === "values" ? column.role.type : undefined,
    typeIndex: column === typed ? typeColumn?.index : undefined,
    namesFiles: /file|sample|payload/i.test(column.name),
    subject: OTHER_FILE.exec(plainName(column.name))?.[0],
  }));
  // With no header, the first column of phrases is the description.
  const isPhrases = (column: Column) =>
    !column.role &&
    !likely.includes(column) &&
    column !== typeColumn &&
    mostly(column.cells, (cell) => /\p{L} \p{L}/u.test(cell));
  const phrases = names.length === 0 ? columns.find(isPhrases) : undefined;
  if (phrases) phrases.role = { holds: "detail", field: "description" };
  const details = columns.flatMap((column) => {
    const { index, role, cells } = column;
    if (role?.holds !== "detail" || chosen.includes(column)) return [];
    return { index, field: role.field, spelling: spellingOf(role.field, cells) };
  });
  const verdicts = columns.flatMap(({ index, role }) => (role?.holds === "verdicts" ? { index, kind: role.kind } : []));
  // Only one column can be the description or the source. Any further one is context.
  const isSecond = ({ field }: { field: string }, at: number) =>
    (field === "description" || field === "source") && details.findIndex((other) => other.field === field) < at;
  const fields = details.filter((detail, at) => !isSecond(detail, at));
  const used = new Set([
    ...values.flatMap(({ index, typeIndex }) => [index, typeIndex]),
    ...[...fields, ...verdicts.filter(({ kind }) => kind !== "hint")].map(({ index }) => index),
  ]);
  const others = columns.filter(({ index }) => !used.has(index));
  // With no sample, as in JSON, the name must at least mention a type, as "exit_addresses" does.
  const mentionsType = (name: string) =>
    [Address, File, Host].some((type) => type === typeMeantBy(name.split(".").at(-1) ?? ""));
  const isUnseen = ({ name, role, cells }: Column) =>
    !role && cells.length === 0 && (sample.length > 0 || mentionsType(name));
  const isRowId = ({ name }: Column) => name !== "" && ROW_ID.test(plainName(name));
  return {
    values: joinRange(values, names, typical),
    connection: wanted ? undefined : findConnection(chosen),
    verdicts,
    context: others
      .filter((column) => !isRowId(column))
      .map(({ index, name }) => ({ index, name: name || `Column ${index + 1}` })),
    dropped: others.filter(isRowId).map(({ name }) => name),
    width,
    // Of two columns for one detail, the first is read last, and so holds.
    details: [
      ...fields.filter(({ field }) => field === "tags"),
      ...fields.filter(({ field }) => field !== "tags").reverse(),
    ],
    unseen: wanted ? [] : columns.filter(isUnseen).map(({ index }) => index),
    passedOver: columns
      .filter(
        (column) =>
          !wanted &&
          !chosen.includes(column) &&
          column !== typeColumn &&
          (likely.includes(column) || (column.role?.holds !== "detail" && mostly(column.cells, leadingValue))),
      )
      .map(({ name, index }) => name || String(index + 1)),
  };
}
