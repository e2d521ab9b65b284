import { type Block, widen } from "./network.ts";

/** The fewest blocks that hold all of `block` except the holes, in rising order. */
export function cutBlock(block: Block, holes: readonly Block[]): Block[] {
  const inside = holes.filter(
    ({ bits, first, last }) => bits === block.bits && first <= block.last && last >= block.first,
  );
  if (inside.length === 0) return [block];
  if (inside.some(({ prefix }) => prefix <= block.prefix)) return [];
  const halves = [block.first, block.last].map((first) => widen({ ...block, first }, block.prefix + 1));
  return halves.flatMap((half) => cutBlock(half, inside));
}
