// The graph on its canvas, apart from React.
import type { Core, ElementDefinition } from "cytoscape";
import { type Item, shownName } from "../item.ts";
import { cellFor, type Line, type Point } from "./cells.ts";
import { nodeLabel } from "./labels.ts";
import type { Link } from "./links.ts";
import { lookOf } from "./style.ts";

function nodeOf(item: Item): ElementDefinition {
  const label = nodeLabel(shownName(item), item.type, item.fields.verdict);
  return { group: "nodes", data: { id: String(item.id), label, item, ...lookOf(item) } };
}

/** One edge for each relationship between two items, or a plain one if they have none. */
function edgesOf(links: readonly Link[]): ElementDefinition[] {
  const pairOf = ({ source, target }: Link) => `${Math.min(source, target)}-${Math.max(source, target)}`;
  const named = new Set(links.filter(({ name }) => name).map(pairOf));
  return links
    .filter((link) => link.name || !named.has(pairOf(link)))
    .map((link) => {
      const { source, target, name = "", isDirected } = link;
      const id = `${isDirected ? `${source}>${target}` : pairOf(link)} ${name}`;
      const arrow = isDirected ? "triangle" : "none";
      return { group: "edges", data: { id, source: String(source), target: String(target), label: name, arrow } };
    });
}

/** Puts each new node beside the one that led to it. The others stay where they are. */
function place(graph: Core): void {
  const placed = graph.nodes("[cell]");
  const taken = placed.map((node): Point => node.data("cell"));
  const lines = placed.edgesWith(placed).map((edge): Line => [edge.source().data("cell"), edge.target().data("cell")]);
  for (const node of graph.nodes("[^cell]").toArray()) {
    const neighbours = node.neighborhood("node[cell]").map((other): Point => other.data("cell"));
    const cell = cellFor(neighbours, taken, lines);
    taken.push(cell);
    lines.push(...neighbours.map((other): Line => [other, cell]));
    node.data("cell", cell).position({ ...cell });
  }
}

/** Makes the graph show these items and links, and no others. */
export function draw(graph: Core, items: readonly Item[], links: readonly Link[]): void {
  const wanted = new Map([...items.map(nodeOf), ...edgesOf(links)].map((element) => [element.data.id ?? "", element]));
  const count = graph.nodes().length;
  graph.batch(() => {
    graph
      .elements()
      .filter((element) => !wanted.has(element.id()))
      .remove();
    for (const [id, element] of wanted) {
      if (!graph.hasElementWithId(id)) graph.add(element);
      else if (element.group === "nodes") graph.getElementById(id).data(element.data);
    }
    place(graph);
  });
  if (graph.nodes().length !== count) zoomToFit(graph);
}

export function zoomToFit(graph: Core): void {
  graph.fit(undefined, 24);
  if (graph.zoom() > 1.15) graph.zoom(1.15).center();
}
