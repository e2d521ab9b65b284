import type { Line } from "../../io/text.ts";
import type { LabelDraft } from "../../values/drafts.ts";
import { recogniseUnannounced } from "../../values/indicators/recognise.ts";
import { tlpLabel } from "./details.ts";

const MARKING = /\bTLP[: ] ?(CLEAR|WHITE|GREEN|AMBER ?\+ ?STRICT|AMBER|RED)\b/i;

/** The TLP marking in a text's title or opening comment. On a line with a value, it marks only that line. */
export function markingAbove(lines: Line[]): LabelDraft[] | undefined {
  for (const { text } of lines.slice(0, 30)) {
    const words = text.slice(0, 2000).split(/[\s,;|]+/);
    const holdsValue = !/^\s*#/.test(text) && words.some(recogniseUnannounced);
    const label = holdsValue ? undefined : tlpLabel(MARKING.exec(text)?.[1] ?? "");
    if (label) return [label];
  }
  return undefined;
}
