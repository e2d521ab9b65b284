// Where a new node goes. Every node has a cell of a grid to itself, so no two labels overlap.

export interface Point {
  x: number;
  y: number;
}
export type Line = readonly [Point, Point];

const [WIDTH, HEIGHT] = [200, 100];
/** A line that comes nearer than this to a node, or to its label, seems to end there. */
const [CLEARANCE, LABEL_BELOW] = [24, 28];
/** In a graph with more nodes than this, lines cross nodes wherever they go, and looking for a better place takes long. */
const MOST_TO_AVOID = 100;

function isNear({ x, y }: Point, [from, to]: Line): boolean {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const along = ((x - from.x) * across + (y - from.y) * down) / (across ** 2 + down ** 2);
  return along > 0 && along < 1 && Math.hypot(from.x + along * across - x, from.y + along * down - y) < CLEARANCE;
}

const touches = (line: Line, node: Point) =>
  !line.includes(node) && (isNear(node, line) || isNear({ x: node.x, y: node.y + LABEL_BELOW }, line));

/** Odd rows are shifted by half a cell. */
function cellsAround({ x, y }: Point, reach: number): Point[] {
  const [column, row] = [Math.round(x / WIDTH), Math.round(y / HEIGHT)];
  const steps = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
  return steps.flatMap((right) =>
    steps.map((down) => ({ x: (column + right + Math.abs((row + down) % 2) / 2) * WIDTH, y: (row + down) * HEIGHT })),
  );
}

/** A free cell near the first neighbour, where no line runs through a node if that can be had. */
export function cellFor(neighbours: readonly Point[], taken: readonly Point[], lines: readonly Line[]): Point {
  const [near = { x: 0, y: 0 }] = neighbours;
  const crossings = (cell: Point) =>
    lines.filter((line) => touches(line, cell)).length +
    neighbours.flatMap((other) => taken.filter((node) => touches([other, cell], node))).length;
  // The canvas is wide, so a step sideways counts for less.
  const costOf = (cell: Point) =>
    Math.hypot((cell.x - near.x) * 0.7, cell.y - near.y) +
    (taken.length > MOST_TO_AVOID ? 0 : 2 * HEIGHT * crossings(cell));
  const keys = new Set(taken.map(({ x, y }) => `${x} ${y}`));
  for (let reach = 4; ; reach *= 2) {
    const free = cellsAround(near, reach).filter(({ x, y }) => !keys.has(`${x} ${y}`));
    const [best] = free.map((cell) => ({ cell, cost: costOf(cell) })).sort((one, other) => one.cost - other.cost);
    if (best) return best.cell;
  }
}
