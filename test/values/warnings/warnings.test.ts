import fc from "fast-check";
import { expect, test } from "vitest";
import { formatBlock, toBlock } from "../../../src/values/indicators/network.ts";
import { BlockSet } from "../../../src/values/warnings/block-set.ts";
import { PackedSet } from "../../../src/values/warnings/packed-set.ts";

const block = fc.oneof(
  fc
    .tuple(fc.nat(255), fc.integer({ min: 25, max: 32 }))
    .map(([last, prefix]) => toBlock(`255.255.255.${last}/${prefix}`)),
  fc
    .tuple(fc.nat(255), fc.integer({ min: 121, max: 128 }))
    .map(([last, prefix]) => toBlock(`::${last.toString(16)}/${prefix}`)),
);

test("a block set finds an overlap exactly when a search of every member would", () => {
  const property = fc.property(fc.array(block), block, (members, asked) => {
    const set = new BlockSet();
    for (const member of members) set.add(member);
    set.seal();
    const overlapping = members.filter(
      ({ bits, first, last }) => bits === asked.bits && first <= asked.last && last >= asked.first,
    );
    const found = set.overlapping(asked);
    if (overlapping.length === 0) expect(found).toBeUndefined();
    else expect(overlapping.map(formatBlock)).toContain(formatBlock(found));
    const outermost = overlapping.filter(
      (one) =>
        !overlapping.some(({ prefix, first, last }) => prefix < one.prefix && first <= one.first && last >= one.last),
    );
    outermost.sort((a, b) => Number(a.first - b.first));
    expect(set.allOverlapping(asked).map(formatBlock)).toEqual([...new Set(outermost.map(formatBlock))]);
  });
  fc.assert(property, { seed: 16, numRuns: 2000 });
});

test("a packed set holds its lines, and no part or extension of one", () => {
  const line = fc.string({ unit: fc.constantFrom("a", "b", ".", "ü", "😈"), minLength: 1, maxLength: 4 });
  const property = fc.property(fc.array(fc.array(line)), fc.array(line), (chunks, others) => {
    const lines = chunks.flat();
    const set = new PackedSet(lines.length);
    for (const chunk of chunks) set.add([...chunk, ""].join("\n"));
    for (const one of [...lines, ...others]) expect(set.has(one)).toBe(lines.includes(one));
  });
  fc.assert(property, { seed: 17, numRuns: 300 });
});
