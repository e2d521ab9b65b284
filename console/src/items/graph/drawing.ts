// The graph on its canvas, apart from React.
import type { Core, ElementDefinition } from "cytoscape";
import { type Item, shownName } from "../item.ts";
import { nodeLabel } from "./labels.ts";
import type { Link } from "./links.ts";
import { lookOf } from "./style.ts";

/** Every node has a cell of this size to itself, so no two labels overlap and a relationship's name fits between them. */
const [CELL_WIDTH, CELL_HEIGHT] = [200, 96];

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

type Cell = { column: number; row: number };

/** Odd rows are shifted by half a cell, so that fewer edges run through other nodes. */
const centreOf = ({ column, row }: Cell) => ({
  x: (column + Math.abs(row % 2) / 2) * CELL_WIDTH,
  y: row * CELL_HEIGHT,
});

/** The free cell that is nearest to a point. The canvas is wide, so a step sideways counts for less. */
function freeCellNear(point: { x: number; y: number }, taken: ReadonlySet<string>): Cell {
  const [column, row] = [Math.round(point.x / CELL_WIDTH), Math.round(point.y / CELL_HEIGHT)];
  const distanceOf = (cell: Cell) => Math.hypot((centreOf(cell).x - point.x) * 0.55, centreOf(cell).y - point.y);
  for (let reach = 3; ; reach *= 2) {
    const steps = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
    const free = steps
      .flatMap((right) => steps.map((down) => ({ column: column + right, row: row + down })))
      .filter((cell) => !taken.has(`${cell.column} ${cell.row}`));
    if (free.length > 0) return free.reduce((best, cell) => (distanceOf(cell) < distanceOf(best) ? cell : best));
  }
}

/** Puts each new node beside the one that led to it. The others stay where they are. */
function place(graph: Core): void {
  const placed = graph.nodes("[cell]");
  const taken = new Set(placed.map((node): string => node.data("cell")));
  for (const node of graph.nodes("[^cell]").toArray()) {
    const parent = node.neighborhood("node[cell]").nodes().first();
    const cell = freeCellNear(parent.nonempty() ? centreOf(parent.data("at")) : { x: 0, y: 0 }, taken);
    taken.add(`${cell.column} ${cell.row}`);
    node.data({ cell: `${cell.column} ${cell.row}`, at: cell }).position(centreOf(cell));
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
