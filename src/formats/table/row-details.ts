// What the other cells of a row say about its indicators.
import type { StatedVerdict } from "../../values/verdicts.ts";
import { MAX_FACT_LENGTH, MAX_FACTS, withContext } from "../reading/context.ts";
import { DetailReader, isBlank, tlpLabel } from "../reading/details.ts";
import type { Details, Findings } from "../reading/findings.ts";
import { labelsIn, strictestOf } from "../reading/marking.ts";
import { CALLED_HARMLESS, callsHarmless, readYesOrNo, verdictNamed } from "../reading/verdict-words.ts";
import type { Layout, VerdictKind } from "./layout.ts";

const unquote = (text: string) => text.trim().replace(/^(["'])(.*)\1$/, "$2");
const tagsIn = (cell: string) =>
  cell
    .replace(/^\[(.*)\]$/, "$1")
    .split(/[,;|\n]/, 200)
    .map(unquote);

function readVerdict(found: Findings, kind: VerdictKind, cell: string): StatedVerdict | undefined {
  const named = verdictNamed(cell);
  if (kind === "hint") return named === "malicious" ? undefined : named;
  if (cell === "" || cell === "-") return undefined;
  const flag = kind === "verdict" ? undefined : readYesOrNo(cell);
  if (flag !== undefined && kind === "benign flag") return flag ? "benign" : undefined;
  if (flag !== undefined) return flag ? "malicious" : "context";
  // Some exports count the scanners that call a value malicious.
  if (kind === "malicious flag" && /^\d+$/.test(cell)) return undefined;
  if (!named)
    found.note(
      "Kept as context, and so off block lists, the rows whose verdict is neither malicious nor benign.",
      cell,
    );
  return named ?? "context";
}

function addVerdict(found: Findings, reader: DetailReader, { verdicts }: Layout, cells: string[]) {
  const { details } = reader;
  for (const { index, kind } of verdicts) {
    const verdict = readVerdict(found, kind, (cells[index] ?? "").slice(0, 100).normalize("NFKC").replace(/\.$/, ""));
    if (kind === "ids flag" && verdict === "context") reader.set("tags", "misp:not-for-detection");
    // Where two columns disagree, the one that blocks nothing counts.
    if (verdict && (details.verdict ?? "malicious") === "malicious") details.verdict = verdict;
  }
  if (details.verdict || !details.description || !callsHarmless(details.description)) return;
  details.verdict = "context";
  found.note(CALLED_HARMLESS, details.description);
}

function factsOf(found: Findings, { context, width }: Layout, cells: string[]): string[] {
  const beyond = cells.slice(width).map((_, at) => ({ index: width + at, name: `Column ${width + at + 1}` }));
  const facts: string[] = [];
  for (const { index, name } of beyond.length > 0 ? [...context, ...beyond] : context) {
    if (isBlank(cells[index] ?? "")) continue;
    const fact = `${name}: ${cells[index]}`;
    if (facts.length >= MAX_FACTS)
      found.note(`Left out the context beyond the first ${MAX_FACTS} cells of a row.`, name);
    else if (facts.push(fact) && fact.length > MAX_FACT_LENGTH)
      found.note(`Shortened context to ${MAX_FACT_LENGTH} characters a cell.`, name);
  }
  return facts;
}

const MARKING_COLUMN = /sharing|marking|handling|classification|sensitivity|distribution/i;

/** A marking counts in any cell. A bare colour is one only in a column such as "Sharing". */
function markingsIn(found: Findings, { context, values }: Layout, cells: string[]) {
  const written = cells.flatMap((cell, index) =>
    /(?:^|[\s[("',;])tlp|traffic light/i.test(cell) && !values.some((column) => column.index === index)
      ? (labelsIn(cell.slice(0, 2000), found) ?? [])
      : [],
  );
  const colours = context.flatMap(({ index, name }) => {
    const cell = cells[index] ?? "";
    return (/^(green|amber|red)\b/i.test(cell) && MARKING_COLUMN.test(name) && tlpLabel(cell)) || [];
  });
  return [...written, ...colours];
}

export function readDetails(
  found: Findings,
  layout: Layout,
  cells: string[],
  inherited?: Details,
  moreFacts: string[] = [],
): Details {
  const reader = new DetailReader(found, inherited);
  const { details } = reader;
  const dated = layout.details.filter(({ index, field }) => field === "date" && !isBlank(cells[index] ?? ""));
  // A plain date says when the value was seen. A column that names the first or the last time replaces it.
  for (const { index, spelling } of dated) reader.set("lastSeen", cells[index], spelling);
  if (dated.length > 0 && details.lastSeen !== undefined) details.firstSeen ??= details.lastSeen;
  for (const { index, field, spelling } of layout.details) {
    if (field === "tags") reader.addTags(tagsIn(cells[index] ?? ""));
    else if (field !== "date") reader.set(field, cells[index], spelling);
  }
  const { firstSeen, lastSeen = found.lastSeen } = details;
  if (firstSeen !== undefined) details.lastSeen ??= Math.max(firstSeen, lastSeen ?? 0);
  // The plain date may be later than a named last time, as when a record was edited afterwards.
  if (dated.length > 0 && firstSeen !== undefined)
    details.firstSeen = Math.min(firstSeen, details.lastSeen ?? firstSeen);
  const markings = markingsIn(found, layout, cells);
  if (details.labels || markings.length > 0) details.labels = strictestOf(details.labels, markings, found.labels);
  addVerdict(found, reader, layout, cells);
  const facts = [...factsOf(found, layout, cells), ...moreFacts];
  return facts.length > 0 ? withContext(details, ...facts) : details;
}
