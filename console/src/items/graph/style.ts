import type { StylesheetJson } from "cytoscape";
import type { Kind } from "../item.ts";

/** Each kind has a shape as well as a colour, for those who cannot tell the colours apart. */
export const kindLooks = {
  indicator: { color: "#4c6ef5", shape: "ellipse", glyph: "●" },
  group: { color: "#f76707", shape: "round-rectangle", glyph: "■" },
  task: { color: "#0ca678", shape: "diamond", glyph: "◆" },
  victim: { color: "#ae3ec9", shape: "triangle", glyph: "▲" },
} as const satisfies Record<Kind, object>;

export function graphStyle(isDark: boolean): StylesheetJson {
  const [ink, paper, line] = isDark ? ["#dfe3ec", "#171c28", "#475069"] : ["#1a2030", "#ffffff", "#c5cad6"];
  return [
    {
      selector: "node",
      style: {
        label: "data(label)",
        width: 20,
        height: 20,
        color: ink,
        "font-family": "Inter Variable, sans-serif",
        "font-size": 11,
        "text-valign": "bottom",
        "text-margin-y": 4,
        "text-max-width": "130px",
        "text-wrap": "ellipsis",
        "text-outline-color": paper,
        "text-outline-width": 2,
      },
    },
    ...Object.entries(kindLooks).map(([kind, { color, shape }]) => ({
      selector: `node[kind = "${kind}"]`,
      style: { "background-color": color, shape },
    })),
    { selector: "node.expanded", style: { width: 30, height: 30, "font-weight": 600 } },
    { selector: "node.chosen", style: { "border-width": 3, "border-color": ink } },
    { selector: "edge", style: { width: 1.25, "line-color": line } },
  ];
}
