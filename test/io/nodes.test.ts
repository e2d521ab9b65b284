import { expect, test } from "vitest";
import { JsonSplitter } from "../../src/io/json-stream.ts";
import { range } from "../support/helpers.ts";
import { read } from "../support/read.ts";

test("the limit on JSON values is for each record, and counts nothing inside a text", () => {
  const split = (records) => {
    const splitter = new JsonSplitter({ enter: (path) => path.length === 0, maxPieceNodes: 10 });
    return [...JSON.stringify(records)].flatMap((character) => splitter.push(character));
  };
  expect(split([range(9), range(9), { a: ",[{".repeat(20) }])).toHaveLength(3);
  expect(() => split([range(9), range(10)])).toThrow(
    "The record at line 1 holds more than the limit of 10 JSON values.",
  );
});

const mispWith = (extra) =>
  `<response><Event><info>x</info><Attribute><type>domain</type><value>a.example</value>${extra}</Attribute></Event></response>`;
const element = (attributes) =>
  `<a ${range(attributes)
    .map((index) => `a${index}=""`)
    .join(" ")}/>`;

test("an XML element may hold only so many elements and attributes", async () => {
  expect((await read(mispWith(element(1000)))).values).toEqual(["Host a.example"]);
  await expect(read(mispWith(element(1001)))).rejects.toThrow("limit of 1000 attributes");
  await expect(read(mispWith("<a/>".repeat(1_000_000)))).rejects.toThrow("limit of 1000000 elements and attributes");
});
