// The graph on its canvas, apart from React.
import type { Core } from "cytoscape";
import { type Item, shownName } from "../item.ts";

function labelOf(item: Item): string {
  const name = shownName(item)
    .replace(/^hxxps?:\/\//, "")
    .slice(0, 60);
  const { verdict = "malicious" } = item.fields;
  // The verdict comes first, since a long label is cut at its end.
  return verdict === "malicious" ? name : `(${verdict}) ${name}`;
}

export function addNode(graph: Core, item: Item, near = { x: 0, y: 0 }): void {
  if (graph.hasElementWithId(String(item.id))) return;
  // Nodes that start at one point would never push each other apart.
  const angle = graph.nodes().length * 2.4;
  const position = { x: near.x + 80 * Math.cos(angle), y: near.y + 80 * Math.sin(angle) };
  graph.add({ data: { id: String(item.id), kind: item.kind, label: labelOf(item), item }, position });
}

/** Adds an item's neighbours and their links, and spreads the graph out again. */
export function addNeighbours(graph: Core, item: Item, neighbours: Item[]): void {
  const node = graph.getElementById(String(item.id)).addClass("expanded");
  const before = graph.elements().length;
  for (const other of neighbours) {
    addNode(graph, other, node.position());
    const id = `${Math.min(item.id, other.id)}-${Math.max(item.id, other.id)}`;
    if (!graph.hasElementWithId(id)) graph.add({ data: { id, source: String(item.id), target: String(other.id) } });
  }
  if (graph.elements().length > before) {
    // Labels are wide, so the drawing is stretched to the shape of its canvas, and grows with the number of nodes.
    const scale = Math.sqrt(graph.nodes().length / 20);
    const boundingBox = { x1: 0, y1: 0, w: scale * graph.width() * 0.8, h: scale * graph.height() * 0.9 };
    graph.layout({ name: "cose", animate: false, nodeDimensionsIncludeLabels: true, boundingBox, fit: false }).run();
  }
  zoomToFit(graph);
}

export function zoomToFit(graph: Core): void {
  graph.fit(undefined, 24);
  if (graph.zoom() > 1.15) graph.zoom(1.15).center();
}
