// The named fields of a line, in each syntax that logs use. Only the fields that some layout reads are kept.
import { NAMED_LAYOUTS } from "./layouts.ts";

const WANTED = new Set(
  NAMED_LAYOUTS.flatMap(({ marks, fields, also = [] }) => [...marks, ...also, ...Object.values(fields).flat()]),
);
const LISTS = new Set(NAMED_LAYOUTS.flatMap(({ fields }) => fields.answers ?? []));

/** Collectors put an event's own fields inside one of these. */
const WRAPPERS = new Set(
  "Event EventData System Records event_data eventdata system winlog win data _source result".split(" "),
);

/** A collector's JSON may hold another log's whole line. That line, and journald's time, are found under these names. */
export const WRAPPED = { line: "the wrapped line", time: "__REALTIME_TIMESTAMP" };
const LINE_FIELDS = new Set("log message MESSAGE Message _raw full_log".split(" "));

type Found = Map<string, string>;

function keep(found: Found, name: string, value: string): void {
  if (!WANTED.has(name) || value === "" || value === "-") return;
  const earlier = found.get(name);
  if (earlier === undefined) found.set(name, value);
  else if (LISTS.has(name)) found.set(name, `${earlier},${value}`);
}

const DEEPEST = 6;

function walk(found: Found, value: unknown, parent: string, key: string, depth: number): void {
  if (typeof value !== "object") {
    const name = parent ? `${parent}.${key}` : key;
    if (!parent && LINE_FIELDS.has(key)) found.set(WRAPPED.line, String(value));
    else if (key === WRAPPED.time) found.set(key, String(value));
    if (key === "Message" || key === "message") labelledFields(String(value), found);
    else keep(found, name, String(value));
  } else if (Array.isArray(value)) {
    if (depth < DEEPEST) for (const one of value) walk(found, one, parent, key, depth + 1);
  } else if (value && depth < DEEPEST) {
    const object = value as Record<string, unknown>;
    const inner = WRAPPERS.has(key) ? "" : key;
    for (const name in object) walk(found, object[name], inner, name, depth + 1);
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The object may follow a syslog header, or be the first or last of CloudTrail's list. */
function jsonFields(line: string, start: number): Found | undefined {
  const first = line.startsWith('{"Records":', start) ? line.indexOf("{", start + 1) : start;
  const text = line.slice(first, line.lastIndexOf("}") + 1);
  const value = parsed(text) ?? (text.endsWith("]}") ? parsed(text.slice(0, -2)) : undefined);
  if (!value) return undefined;
  const found: Found = new Map();
  walk(found, value, "", "", 0);
  return found;
}

function matchedFields(line: string, pattern: RegExp, found: Found): Found {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(line); match; match = pattern.exec(line)) {
    keep(found, match[1] ?? match[3] ?? "", match[2] ?? match[4] ?? "");
  }
  return found;
}

const XML_FIELD = /<Data Name=\\?["'](\w+)\\?["']>([^<]*)|<(Computer)>([^<]*)/g;
const LABELLED_FIELD =
  /\b(UtcTime|QueryResults): +(\d[\d-]+ [\d:.]+|(?:type: +\d+ |[^\s;]{1,255};)+)|\b([A-Z][A-Za-z]{5,20}): +([\w.:-]+)/g;
const INDENTED_FIELD = /^\s+"(eventVersion|eventTime|sourceIPAddress)": "([^"]*)/g;
const ASSIGNED_FIELD = /(?<![\w.@-])([\w.@-]{1,40})=(?:"([^"]*)"|()([^\s,|]*))/g;

/** A Windows event, as XML or as text, or a line of CloudTrail's indented JSON. */
export const labelledFields = (line: string, found: Found = new Map()) =>
  matchedFields(
    line,
    line.includes("<Data ") || line.includes("<Computer>")
      ? XML_FIELD
      : /^\s+"/.test(line)
        ? INDENTED_FIELD
        : LABELLED_FIELD,
    found,
  );

/** The fields of a line that names them itself. */
export function fieldsOf(line: string): Found | undefined {
  const brace = line.search(/\{ ?"/);
  const json = brace >= 0 && brace < 200 ? jsonFields(line, brace) : undefined;
  if (json) return json;
  if (line.includes("UtcTime")) return labelledFields(line);
  return line.includes("=") ? matchedFields(line, ASSIGNED_FIELD, new Map()) : undefined;
}

const QUOTED_CELLS: Record<string, RegExp> = Object.fromEntries(
  [",", ";", " "].map((mark) => [mark, new RegExp(`(?:^|${mark})(?:"((?:[^"]|"")*)"|([^${mark}]*))`, "g")]),
);

function cellsOf(line: string, separator: string): string[] {
  const pattern = line.includes('"') && QUOTED_CELLS[separator];
  return pattern ? Array.from(line.matchAll(pattern), (match) => match[1] ?? match[2] ?? "") : line.split(separator);
}

const BY_LOWER_CASE = new Map([...WANTED].map((name) => [name.toLowerCase(), name]));

/** A table that has been through a spreadsheet may have its names in another case, or padded. */
const columnNamed = (name: string) => (WANTED.has(name) ? name : BY_LOWER_CASE.get(name.trim().toLowerCase()));

/** The header of a table, which names the fields of the lines below it. */
export class Header {
  readonly #columns: [place: number, name: string][];

  private constructor(
    readonly separator: string,
    readonly names: readonly string[],
  ) {
    this.#columns = names.flatMap((name, place): [number, string][] => {
      const wanted = columnNamed(name);
      return wanted ? [[place, wanted]] : [];
    });
  }

  /** Reads the header of Zeek or of a W3C log. With `mayBeBare`, a row of known names is a header too. */
  static in(line: string, mayBeBare: boolean): Header | undefined {
    if (line.startsWith("#fields\t")) return new Header("\t", line.split("\t").slice(1));
    if (line.startsWith("#Fields: ")) return new Header(" ", line.trim().split(" ").slice(1));
    if (!mayBeBare || /[={]/.test(line)) return undefined;
    return ["\t", ",", ";", " "]
      .map((separator) => new Header(separator, cellsOf(line, separator)))
      .find(({ names }) => names.filter(columnNamed).length >= Math.min(3, Math.max(2, names.length - 2)));
  }

  /** Undefined if the line is not a row of this table. */
  fieldsOf(line: string): Found | undefined {
    const cells = cellsOf(line, this.separator);
    if (cells.length !== this.names.length) return undefined;
    const found: Found = new Map();
    for (const [place, name] of this.#columns) keep(found, name, cells[place]?.trim() ?? "");
    return found;
  }
}
