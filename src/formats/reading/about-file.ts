// What a text says about itself, and so about all of its values: its marking and its date.
import type { Line } from "../../io/text.ts";
import { recogniseUnannounced } from "../../values/indicators/recognise.ts";
import type { Millis } from "../../values/time.ts";
import { withoutComment } from "./comments.ts";
import { readDate } from "./dates.ts";
import type { Findings } from "./findings.ts";
import type { ImportFile } from "./format.ts";
import { labelsIn, MARKING_LINE, markingAbove, strictestOf } from "./marking.ts";

/** The lines above the first value. */
export function openingOf(lines: Line[]): Line[] {
  const start = lines.slice(0, 100);
  const holdsValue = ({ text }: Line) =>
    withoutComment(text.slice(0, 500))
      .split(/[\s,;|"^]+/)
      .some(recogniseUnannounced);
  const end = start.findIndex(holdsValue);
  return end < 0 ? start : start.slice(0, end);
}

const DATE_LINE =
  /^\W*(?:(?:this |source )?(?:file|list|feed|report) )?(?:last[ _-]?(?:modified|updated?|changed?)|time ?updated|modified|updated|generated|published|date)(?: (?:on|at|date|time))?(?: ?\(UTC\))?[\s:=*]+(\w.*)$/i;

/** The date in a line such as "Last modified: 2026-03-14". Of several, the latest counts. */
export function dateAbove(lines: Line[], found: Findings): Millis | undefined {
  const times = openingOf(lines).flatMap(({ text }) => {
    const written = text.length < 200 ? DATE_LINE.exec(text)?.[1] : undefined;
    if (!written || !/\d/.test(written)) return [];
    const bare = written
      .replace(/\(UTC\)/i, "UTC")
      .replace(/\s(?:[#(|]|by ).*|[\s#*.,;"]+$/, "")
      .trim();
    const time = readDate(bare, found.options.dateOrder);
    if (typeof time === "number") return time;
    found.noteUnreadDate(time, written);
    return [];
  });
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** Such as "# From a partner, TLP:RED". Nothing shows where such a part of a list ends. */
const COMMENT_WITH_MARKING = /^(?:#|;|!|\/\/).{0,80}\bTLP ?:.{0,40}/gim;

/** Enough for a marking's line, or for the start of a rule, that lies across two slices. */
const OVERLAP = 200;

/**
 * Gives `found` the file's marking and date. A marking may stand at the very end, so this goes through the whole
 * text, without parsing it. On the way it finds out whether the text has a match for `wanted`.
 */
export async function readAboutFile(file: ImportFile, found: Findings, wanted?: RegExp): Promise<boolean> {
  found.labels = strictestOf(found.labels, markingAbove(openingOf(file.headLines), found));
  found.lastSeen ??= dateAbove(file.headLines, found);
  const readMarkings = (text: string) => {
    for (const [line] of /tlp/i.test(text)
      ? [...text.matchAll(MARKING_LINE), ...text.matchAll(COMMENT_WITH_MARKING)]
      : []) {
      found.labels = strictestOf(found.labels, labelsIn(line, found));
    }
  };
  let [rest, hasWanted] = ["", false];
  for await (const slice of file.text()) {
    const text = rest + slice;
    const end = text.lastIndexOf("\n") + 1;
    hasWanted ||= wanted?.test(text) ?? false;
    readMarkings(text.slice(0, end));
    rest = text.slice(Math.max(end, text.length - OVERLAP));
  }
  readMarkings(rest);
  return hasWanted;
}
