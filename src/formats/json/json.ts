// Any other JSON, or JSON Lines: records are read like the rows of a table, by the names of their fields.
import { LRUCache } from "lru-cache";
import { type JsonPath, type JsonPiece, splitJson } from "../../io/json-stream.ts";
import { recogniseUnannounced } from "../../values/indicators/recognise.ts";
import { withContext } from "../reading/context.ts";
import type { Details } from "../reading/details.ts";
import { isNamedForOtherDigests } from "../reading/digests.ts";
import type { Findings } from "../reading/findings.ts";
import { type ImportFile, type ImportFormat, stepThrough } from "../reading/format.ts";
import { isJson, isJsonLines, isObject, type JsonObject, textOf } from "../reading/json-values.ts";
import { roleOf } from "../table/column-names.ts";
import { findLayout, type Layout } from "../table/layout.ts";
import { readDetails } from "../table/row-details.ts";
import { noteUnreadColumns, readRow } from "../table/rows.ts";
import { flatten, MAX_FIELDS } from "./flatten.ts";

const WRAPPER = /^(data|results?|response|feed|indicators|iocs|items|objects|records|entries)$/i;
const REPORT_LIST = /^(indicators|iocs|observables)$/i;
/** The hashes of the records in such a list are fingerprints. */
const DIGEST_LIST = /^(relays|bridges|cert(ificate)?s|commits|ja[34]s?)$/i;

class RecordReader {
  readonly #layouts = new LRUCache<string, Layout>({ max: 200 });
  #hasNamedValues = false;

  readonly #isFileOfOtherDigests: boolean;

  constructor(private readonly found: Findings) {
    this.#isFileOfOtherDigests = isNamedForOtherDigests(found.options);
  }

  /** What a record says about all the records inside it. One with a title and a list of indicators is a report. */
  about(line: number, record: JsonObject, kind: "report" | "envelope" | "record", inherited?: Details): Details {
    const { names, cells } = flatten(record);
    const layout = this.#layoutOf(names);
    // The counts and statuses around a list are about the answer, and not about each value in it.
    const keepsContext = kind === "record";
    for (const { index, name } of keepsContext ? [] : layout.context) {
      const isTitle = kind === "report" && /^(name|title)$/.test(name);
      if (cells[index] && !isTitle) this.found.note("Left out fields that are about the file as a whole.", name);
    }
    const details = readDetails(this.found, keepsContext ? layout : { ...layout, context: [] }, cells, inherited);
    const { description, ...shared } = details;
    const name = textOf(record.name) || textOf(record.title);
    if (kind !== "report" || !name) return kind === "record" ? details : shared;
    const id = `report:${textOf(record.id) || name}`;
    return { ...shared, links: [this.found.addGroup(line, { type: "Report", id, name, ...details })] };
  }

  read(line: number, record: JsonObject, inherited?: Details, listName = "", isNested = false): void {
    const { found } = this;
    const { names, cells, children, leftOut } = flatten(record);
    for (const name of leftOut) found.note(`Left out the fields beyond the first ${MAX_FIELDS} of a record.`, name);
    const isReport = children.some(({ key }) => REPORT_LIST.test(key));
    let layout = this.#layoutOf(names);
    this.#hasNamedValues ||= layout.values.length > 0;
    if (!this.#hasNamedValues && !isNested) layout = findLayout(names, [cells], found.options);
    const listsOtherDigests = this.#isFileOfOtherDigests || DIGEST_LIST.test(listName);
    const hasValues = isReport || readRow(found, layout, { line, cells }, { inherited, listsOtherDigests });
    if (children.length === 0) {
      if (!hasValues && cells.some(Boolean))
        found.note("Skipped records that have no field of indicators.", names.join(", "));
      return;
    }
    const shared = this.about(line, record, isReport ? "report" : "record", inherited);
    for (const { key, records } of children) for (const child of records) this.read(line, child, shared, key, true);
  }

  /** A text in a list, such as `"domains": […]`. */
  readListed(line: number, key: string, text: string, inherited?: Details): void {
    const role = roleOf(key);
    const { columns, type } = this.found.options;
    const isWanted = columns ? columns.includes(key) : role?.holds === "values" || /^(list|items|)$/.test(key);
    if (isWanted) {
      this.found.add(line, this.found.read(line, text, (role?.holds === "values" && role.type) || type), inherited);
      return;
    }
    const mayHoldValues = !columns && (!role || (role.holds === "verdicts" && role.kind === "malicious flag"));
    const value = mayHoldValues ? recogniseUnannounced(text) : undefined;
    if (value)
      this.found.add(line, [value], key === "row" ? inherited : withContext(inherited ?? {}, `Listed under: ${key}`));
    else this.found.note("Skipped the entries of lists that are not indicators.", `${key}: ${text}`);
  }

  #layoutOf(names: string[]): Layout {
    const key = names.join("\n");
    let layout = this.#layouts.get(key);
    if (!layout) {
      layout = findLayout(names, [], this.found.options);
      noteUnreadColumns(this.found, layout);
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
    const envelope = Object.fromEntries(fields);
    const shared = reader.about(1, envelope, isReport ? "report" : holdsRecords ? "envelope" : "record");
    if (!holdsRecords && fields.size > 0) reader.read(1, envelope);
    yield* stepThrough(piecesOf(file), (piece) => {
      const [{ line, value, path }, key] = [piece, lastKey(piece.path)];
      // Some files are one object, with the values for keys.
      const keyValue =
        typeof path.at(-1) === "string" && !/^(threat|url|file|source|event|host)\./.test(key)
          ? recogniseUnannounced(key)
          : undefined;
      if (keyValue) {
        const about = isObject(value) ? value : { description: value };
        found.add(
          line,
          [keyValue],
          reader.about(line, about, "record", holdsRecords ? shared : { labels: shared.labels }),
        );
      } else if (isObject(value)) {
        // Under a key of its own, a record keeps that key, which may say what it is: "references", "threat".
        const isNamed = typeof path.at(-1) === "string" || roleOf(key)?.holds === "context";
        reader.read(line, isNamed ? { [key]: value } : value, shared, key);
      } else if (!isField(piece)) {
        for (const text of [value].flat().map(textOf).filter(Boolean)) {
          reader.readListed(line, Array.isArray(value) ? "row" : key, text, shared);
        }
      }
    });
  },
};
