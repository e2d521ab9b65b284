import { expect, test } from "vitest";
import { read } from "../../support/read.ts";

const host = (summary, more) => ({ type: "Host", summary, ...more });

test("our own batch file is read with its groups first", async () => {
  const { format, entries, rejected, notes } = await read({
    indicator: [host("a.example", { rating: 4, associatedGroups: [{ groupXid: "g" }] }), host("?")],
    group: [{ xid: "g", type: "Threat", name: "Loader" }],
    victim: [{ name: "Finance" }],
  });
  expect([format, entries.map(({ draft }) => draft.name ?? draft.rating)]).toEqual(["batch", ["Loader", 4]]);
  expect(rejected[0].text).toBe("?");
  expect(notes).toMatch(/lists other than.*victim/);
});

test("a record keeps its verdict, and a disputed one blocks nothing", async () => {
  const verdicts = ["malicious", "benign", "context", "disputed", undefined, "evil"];
  const { entries, rejected } = await read(verdicts.map((verdict) => host("a.example", { verdict })));
  expect(entries.map(({ draft }) => draft.verdict)).toEqual(["malicious", "benign", "context", "context", undefined]);
  expect(rejected[0].reason).toMatch(/malicious, benign, context/);
});
