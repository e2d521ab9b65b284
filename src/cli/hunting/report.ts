// What a hunt prints for people.
import type { IndicatorHits } from "../../formats/logs/hit-summary.ts";
import type { Hit, HuntTotals } from "../../formats/logs/hunt.ts";
import { counted, formatCount } from "../../values/text.ts";
import { printable } from "../output.ts";

export const megabytes = (bytes: number) => (bytes < 1e5 ? counted(bytes, "byte") : `${(bytes / 1e6).toFixed(1)} MB`);

const shortTime = (time: string) => time.replace("T", " ").replace(/(\.\d+)?Z$/, "");

function some(names: readonly string[], most: number, total = names.length, isAtLeast = false): string {
  const more =
    total > most || isAtLeast ? ` and ${isAtLeast ? "over " : ""}${formatCount(Math.max(0, total - most))} more` : "";
  return names.slice(0, most).join(", ") + more;
}

/** One hit on one line, as a follower prints it. */
export function hitLine({ file, line, time, client, value, indicator, sources, groups }: Hit): string {
  const matched = value.toLowerCase() === indicator.summary.toLowerCase() ? "" : `matches ${indicator.summary}`;
  const behind = [...groups, ...sources].join(", ");
  const parts = [`${file}:${line}`, time && shortTime(time), client, value, matched, behind && `(${behind})`];
  return parts.filter(Boolean).map(printable).join("  ");
}

function indicatorText({ first, count, firstTime, lastTime, clients, hasMoreClients }: IndicatorHits): string {
  const { indicator, rating, confidence, sources, groups, file, line, value } = first;
  const scores = [
    indicator.type,
    rating !== undefined && `rating ${rating}`,
    confidence !== undefined && `confidence ${confidence}`,
  ];
  const times = [...new Set([firstTime, lastTime].flatMap((time) => (time ? shortTime(time) : [])))];
  const isSame = indicator.summary.toLowerCase().includes(value.toLowerCase());
  const facts = {
    Hits: `${formatCount(count)}${times.length > 0 ? `, ${times.join(" to ")} UTC` : ""}`,
    Clients: some([...clients], 5, clients.size, hasMoreClients),
    Behind: some(groups, 5),
    Sources: `${some(sources, 5)}${sources.length > 0 ? ", " : ""}in ${indicator.ownerName}`,
    First: `${file}:${line}${isSame ? "" : `  ${value.length > 100 ? `${value.slice(0, 99)}…` : value}`}`,
  };
  const lines = Object.entries(facts).flatMap(([name, text]) => (text ? `  ${name.padEnd(8)} ${printable(text)}` : []));
  return [`${printable(indicator.summary)}  (${scores.filter(Boolean).join(", ")})`, ...lines].join("\n");
}

export interface Ending extends HuntTotals {
  files: number;
  /** How many files could not be read whole. */
  troubledFiles: number;
}

/** It never says that there were no hits without saying what was not read. */
export function endingText(
  { hitCount, suppressed, lines, bytes, files, troubledFiles }: Ending,
  indicators: number,
): string {
  const read = `${counted(lines, "line")} (${megabytes(bytes)}) of ${counted(files, "file")}`;
  const found = hitCount > 0 ? `${counted(hitCount, "hit")} on ${counted(indicators, "indicator")}` : undefined;
  const sentences = troubledFiles
    ? [
        `The hunt was not whole: ${counted(troubledFiles, "file")} could not be read in full.`,
        lines > 0 && `It read ${read}, and ${found ? `found ${found}` : "nothing in that part matched"}.`,
      ]
    : [`${found ?? "No hits"} in ${read}.`];
  if (suppressed > 0) {
    sentences.push(
      `Left out: ${counted(suppressed, "match", "matches")} on values that are warning-listed, excluded or not malicious.`,
    );
  }
  return sentences.filter(Boolean).join(" ");
}

const MOST_SHOWN = 100;

export function summaryText(rows: readonly IndicatorHits[]): string[] {
  const hidden = rows.length - MOST_SHOWN;
  const rest = hidden > 0 ? [`${counted(hidden, "more indicator")} had hits. --hits and --json list every hit.`] : [];
  return [...rows.slice(0, MOST_SHOWN).map(indicatorText), ...rest];
}
