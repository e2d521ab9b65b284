// Any other JSON, or JSON Lines: records are read like the rows of a table, by the names of their fields.
import { type JsonPath, type JsonPiece, splitJson } from "../../io/json-stream.ts";
import { recogniseUnannounced } from "../../values/indicators/recognise.ts";
import type { Details } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { type ImportFile, type ImportFormat, stepThrough } from "../reading/format.ts";
import { isJson, isJsonLines, isObject, type JsonObject, textOf } from "../reading/json-values.ts";
import { roleOf } from "../table/column-names.ts";
import { findLayout, type Layout } from "../table/layout.ts";
import { notePassedOver, readDetails, readRow } from "../table/rows.ts";

const WRAPPER = /^(data|results?|response|feed|indicators|iocs|items|objects|records|entries)$/i;
const REPORT_LIST = /^(indicators|iocs|observables)$/i;
const MAX_FIELDS = 300;

interface FlatRecord {
  names: string[];
  cells: string[];
  /** Lists of further records, such as the payloads of a URL. */
  children: { key: string; records: JsonObject[] }[];
}

function flatten(record: JsonObject, flat: FlatRecord = { names: [], cells: [], children: [] }, parent = "") {
  for (const [key, value] of Object.entries(record).slice(0, MAX_FIELDS - flat.names.length)) {
    // In {"url": {"full": …}} it is the outer key that says what the value is.
    const name = /^(value|name|full|id)$/.test(key) && roleOf(parent) && !("type" in record) ? parent : key;
    const role = roleOf(name);
    const items = Array.isArray(value) ? value : [value];
    if (!items.some(isObject) || role?.holds === "detail") {
      if (name === parent && key === "id") continue;
      flat.names.push(name);
      flat.cells.push(
        items
          .map((item) => textOf(isObject(item) ? item.name : item))
          .join("\n")
          .trim(),
      );
    } else if (role?.holds !== "context") {
      if (isObject(value)) flatten(value, flat, key);
      else flat.children.push({ key, records: items.filter(isObject) });
    }
  }
  return flat;
}

class RecordReader {
  readonly #layouts = new Map<string, Layout>();
  #hasNamedValues = false;

  constructor(private readonly found: Findings) {}

  /** What a document says of all its records. One with a title and a list of indicators is a report. */
  about(line: number, record: JsonObject, isReport: boolean, inherited?: Details): Details | undefined {
    const { names, cells } = flatten(record);
    const details = readDetails(this.found, this.#layoutOf(names), cells, inherited);
    const { description, ...shared } = details ?? {};
    const name = textOf(record.name) || textOf(record.title);
    if (!isReport || !name) return shared;
    const id = `report:${textOf(record.id) || name}`;
    return { ...shared, links: [this.found.addGroup(line, { type: "Report", id, name, ...details })] };
  }

  read(line: number, record: JsonObject, inherited?: Details, isNested = false): void {
    const { names, cells, children } = flatten(record);
    const isReport = children.some(({ key }) => REPORT_LIST.test(key));
    let layout = this.#layoutOf(names);
    this.#hasNamedValues ||= layout.values.length > 0;
    if (!this.#hasNamedValues && !isNested) layout = findLayout(names, [cells], this.found.options);
    if (!isReport) readRow(this.found, layout, { line, cells }, inherited);
    if (children.length === 0) return;
    const shared = this.about(line, record, isReport, inherited);
    for (const child of children.flatMap(({ records }) => records)) this.read(line, child, shared, true);
  }

  /** A text in a list, such as `"domains": […]`. */
  readListed(line: number, key: string, text: string, inherited?: Details): void {
    const role = roleOf(key);
    const { columns, type } = this.found.options;
    if (columns ? columns.includes(key) : role?.holds === "values" || /^(list|items|)$/.test(key)) {
      this.found.add(line, this.found.read(line, text, (role?.holds === "values" && role.type) || type), inherited);
    } else if (!role && !columns) {
      const value = recogniseUnannounced(text);
      if (value) this.found.add(line, [value], inherited);
    }
  }

  #layoutOf(names: string[]): Layout {
    const key = names.join("\n");
    let layout = this.#layouts.get(key);
    if (!layout) {
      layout = findLayout(names, [], this.found.options);
      notePassedOver(this.found, layout);
      if (this.#layouts.size > 200) this.#layouts.clear();
      this.#layouts.set(key, layout);
    }
    return layout;
  }
}

const lastKey = (path: JsonPath) => String(path.findLast((step) => typeof step === "string") ?? "");

function piecesOf(file: ImportFile) {
  const manyRoots = isJsonLines(file);
  const enter = (path: JsonPath, container: "array" | "object") => {
    if (manyRoots || path.some((step) => typeof step === "number")) return false;
    const role = roleOf(lastKey(path))?.holds;
    return container === "array"
      ? role !== "detail" && role !== "context"
      : !path.length || WRAPPER.test(lastKey(path));
  };
  return splitJson(file.text(), { enter, manyRoots });
}

const isField = ({ path, value }: JsonPiece) => typeof path.at(-1) === "string" && !isObject(value);

/** The fields around the records, which may come after them. If nothing else is there, they are the one record. */
async function readEnvelope(file: ImportFile) {
  const envelope = { fields: new Map<string, unknown>(), holdsRecords: false, isReport: false };
  if (!/^\s*\{/.test(file.head) || isJsonLines(file)) return envelope;
  for await (const pieces of piecesOf(file)) {
    for (const piece of pieces) {
      const key = lastKey(piece.path);
      if (isField(piece) && envelope.fields.size < MAX_FIELDS) envelope.fields.set(key, piece.value);
      if (isField(piece)) continue;
      envelope.isReport ||= REPORT_LIST.test(String(piece.path[0]));
      envelope.holdsRecords ||= typeof piece.path.at(-1) === "number" || envelope.isReport;
    }
  }
  return envelope;
}

export const json: ImportFormat = {
  name: "json",
  matches: isJson,
  async *read(file, found) {
    const reader = new RecordReader(found);
    const { fields, holdsRecords, isReport } = await readEnvelope(file);
    const shared = reader.about(1, Object.fromEntries(fields), isReport);
    if (!holdsRecords && fields.size > 0) reader.read(1, Object.fromEntries(fields));
    yield* stepThrough(piecesOf(file), (piece) => {
      const [{ line, value, path }, key] = [piece, lastKey(piece.path)];
      // Some files are one object, with the values for keys.
      const keyValue = typeof path.at(-1) === "string" && !roleOf(key) ? recogniseUnannounced(key) : undefined;
      if (keyValue) found.add(line, [keyValue], isObject(value) ? reader.about(line, value, false, shared) : shared);
      else if (isObject(value) && roleOf(key)?.holds !== "context") reader.read(line, value, shared);
      else if (!isField(piece)) {
        for (const text of [value].flat().map(textOf).filter(Boolean)) {
          reader.readListed(line, Array.isArray(value) ? "row" : key, text, shared);
        }
      }
    });
  },
};
