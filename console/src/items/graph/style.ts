import type { StylesheetJson } from "cytoscape";
import { isAccountType, isActorType, isThreatType, TECHNIQUE } from "../../../../src/values/types/group-roles.ts";
import type { Item } from "../item.ts";

/** Each has a shape as well as a colour, for those who cannot tell the colours apart. */
const LOOKS = {
  indicator: { title: "Indicator", color: "#4c6ef5", shape: "ellipse", glyph: "●" },
  actor: { title: "Actor", color: "#e03131", shape: "star", glyph: "★" },
  means: { title: "Malware, tool or infrastructure", color: "#f76707", shape: "hexagon", glyph: "⬢" },
  technique: { title: "Technique", color: "#1098ad", shape: "vee", glyph: "▼" },
  account: { title: "Report or event", color: "#868e96", shape: "round-rectangle", glyph: "■" },
  group: { title: "Other group", color: "#b08900", shape: "pentagon", glyph: "⬟" },
  task: { title: "Task", color: "#0ca678", shape: "diamond", glyph: "◆" },
  victim: { title: "Victim", color: "#ae3ec9", shape: "triangle", glyph: "▲" },
} as const;

export function lookOf({ kind, type }: Item) {
  if (kind !== "group") return LOOKS[kind];
  if (isThreatType(type)) return isActorType(type) ? LOOKS.actor : LOOKS.means;
  if (type === TECHNIQUE) return LOOKS.technique;
  return isAccountType(type) ? LOOKS.account : LOOKS.group;
}

export function graphStyle(isDark: boolean): StylesheetJson {
  const [ink, paper, line] = isDark ? ["#dfe3ec", "#171c28", "#475069"] : ["#1a2030", "#ffffff", "#c5cad6"];
  const text = {
    label: "data(label)",
    color: ink,
    "font-family": "Inter Variable, sans-serif",
    "text-background-color": paper,
    "text-background-opacity": 1,
    "text-background-padding": "1px",
  };
  return [
    {
      selector: "node",
      style: {
        ...text,
        width: 22,
        height: 22,
        "font-size": 12,
        "line-height": 1.2,
        "text-valign": "bottom",
        "text-margin-y": 4,
        "text-max-width": "190px",
        "text-wrap": "wrap",
      },
    },
    ...Object.values(LOOKS).map(({ color, shape }) => ({
      selector: `node[shape = "${shape}"]`,
      style: { "background-color": color, shape },
    })),
    { selector: "node.expanded", style: { width: 30, height: 30, "font-weight": 600 } },
    { selector: "node.chosen", style: { "border-width": 2, "border-color": ink } },
    {
      selector: "edge",
      style: {
        ...text,
        "font-size": 10,
        "font-style": "italic",
        width: 1.25,
        "line-color": line,
        "target-arrow-color": line,
        "curve-style": "bezier",
      },
    },
    { selector: 'edge[arrow = "triangle"]', style: { "target-arrow-shape": "triangle" } },
  ];
}
