// One row to indicators, for every format that has rows or records.
import { File, Url } from "../../values/indicators/indicator-types.ts";
import {
  hasShape,
  isDefanged,
  mayNameFile,
  type Recognised,
  recogniseUnannounced,
} from "../../values/indicators/recognise.ts";
import { option } from "../../values/options.ts";
import { isBlank } from "../reading/details.ts";
import { describesOtherDigest, namesOtherDigests, OTHER_DIGEST } from "../reading/digests.ts";
import type { Details, Findings } from "../reading/findings.ts";
import { OTHER, typeMeantBy } from "../reading/type-names.ts";
import { rangeOf, valuesIn } from "../reading/values.ts";
import { innocentEnd, isNetworkOf } from "./bystanding-values.ts";
import type { Row } from "./header.ts";
import type { Layout, ValueColumn } from "./layout.ts";
import { readDetails } from "./row-details.ts";
import { readTypedValue } from "./typed-value.ts";

const BYSTANDER = `Kept as context the network of an address, and the end of a connection that seems to be the sensor or the victim. To choose what is read, use ${option("column")}.`;
/** A row with more values than this is a list of its own, and comparing them all would be slow. */
const MAX_COMPARED = 20;

/** What stands around a row. */
export interface Surroundings {
  inherited?: Details;
  heading?: string;
  /** A title calls the hashes below it something else than files. */
  listsOtherDigests?: boolean;
}

/** The row's type is believed before the value's shape: a file named `setup.com` is not a host. */
function readTyped(found: Findings, line: number, typeName: string, text: string): Recognised[] {
  const meant = typeName.includes("|") ? undefined : typeMeantBy(typeName);
  const hasHash = /[\da-f]{20}/i.test(text);
  if (meant === File && !hasHash && /^files?$/i.test(typeName)) {
    found.skipType(typeName, text);
    return [];
  }
  return readTypedValue(found, line, typeName, text).filter(({ type, value }) => {
    if (!meant || meant === OTHER || !hasShape(meant) || (meant === File) === (type === File) || isDefanged(text))
      return true;
    found.reject(
      line,
      value.summary,
      `The row gives its type as "${typeName}", but it has the form of the type ${type.name}.`,
    );
    return false;
  });
}

function readColumn(found: Findings, { line, cells }: Row, column: ValueColumn): Recognised[] {
  const text = cells[column.index] ?? "";
  const range = column.endIndex === undefined ? [] : rangeOf(text, cells[column.endIndex] ?? "");
  if (range.length > 0) return range;
  const typeName = column.typeIndex === undefined ? "" : (cells[column.typeIndex] ?? "");
  if (!isBlank(typeName)) return readTyped(found, line, typeName, text);
  const expected = column.type ?? found.options.type;
  if (
    !expected &&
    mayNameFile(text) &&
    cells.some((cell) => /\b(attachment|file ?name|archive|script)\b/i.test(cell))
  ) {
    found.note("Skipped names that the row describes as those of files.", text);
    return [];
  }
  return found.read(line, text, expected);
}

/** Whether the rest of the row says that its hash is a certificate's, a TLS client's or the like. */
export function rowDescribesOtherDigest({ details, context }: Layout, cells: string[]): boolean {
  const described = details.some(
    ({ index, field }) => field === "description" && describesOtherDigest(cells[index] ?? ""),
  );
  return (
    described ||
    context.some(
      ({ index, name }) => /^column \d|type|kind|category/i.test(name) && namesOtherDigests(cells[index] ?? ""),
    )
  );
}

/** Returns whether the row had anything in its columns of indicators. */
export function readRow(found: Findings, layout: Layout, row: Row, around: Surroundings = {}): boolean {
  const { line, cells } = row;
  const filled = layout.values.filter(({ index }) => !isBlank(cells[index] ?? ""));
  const records = new Map<string | undefined, Recognised[]>();
  const facts = around.heading ? [`Heading: ${around.heading}`] : [];
  const innocent = layout.connection ? innocentEnd(layout.connection, cells) : [];
  const keepAsContext = (label: string, text: string) => {
    found.note(BYSTANDER, text);
    facts.push(`${label}: ${text}`);
  };
  for (const column of filled) {
    const text = cells[column.index] ?? "";
    if (innocent.includes(column.index)) {
      keepAsContext("Other end of the connection", text);
      continue;
    }
    let values = readColumn(found, row, column);
    const mayBeOtherDigest = !column.namesFiles && !found.options.type && values.some(({ type }) => type === File);
    if (mayBeOtherDigest && (around.listsOtherDigests || rowDescribesOtherDigest(layout, cells))) {
      found.note(OTHER_DIGEST, text);
      values = values.filter(({ type }) => type !== File);
    }
    if (values.length === 0) {
      // A command or a file's name is not an indicator, but it says what the hash beside it is.
      if (column.typeIndex !== undefined) facts.push(`${cells[column.typeIndex]}: ${text}`);
      continue;
    }
    records.set(column.subject, records.get(column.subject)?.concat(values) ?? values);
    const remark = text.includes(" ") && values.every(({ type }) => hasShape(type)) ? valuesIn(text).remark : undefined;
    if (remark) facts.push(remark);
  }
  for (const index of layout.unseen) {
    // A plain link may well lead to a write-up.
    const values = (cells[index] ?? "").split("\n").flatMap((text) => {
      const value = text ? recogniseUnannounced(text) : undefined;
      return value && (value.type !== Url || isDefanged(text)) ? value : [];
    });
    if (values.length > 0) records.set(`column ${index}`, values);
  }
  const all = filled.length + layout.unseen.length > 1 && !found.options.columns ? [...records.values()].flat() : [];
  const networks = all.length <= MAX_COMPARED ? all.filter((value) => isNetworkOf(value, all)) : [];
  for (const { value } of networks) keepAsContext("Network", value.summary);
  const details = records.size > 0 ? readDetails(found, layout, cells, around.inherited, facts) : undefined;
  for (const values of records.values())
    found.add(line, networks.length > 0 ? values.filter((value) => !networks.includes(value)) : values, details);
  return filled.length > 0;
}

export function noteUnreadColumns(found: Findings, { values, passedOver, dropped }: Layout): void {
  if (values.length === 0) return;
  for (const name of passedOver) {
    found.note(
      `Kept as context the columns that only describe the indicators. To read one as indicators, name it with ${option("column")}.`,
      name,
    );
  }
  for (const name of dropped) found.note("Left out columns of row numbers and ids.", name);
}
