import { expect, test } from "vitest";
import { differences, Model, newRecord } from "../../soak/model.js";

test("the soak's model joins what the sources say, and leaves out an import that was undone", () => {
  const model = new Model();
  model.imports.push(
    { name: "kept", rating: 2, hosts: ["a"], isUndone: false },
    { name: "undone", rating: 5, hosts: ["a", "b", "c"], isUndone: true },
  );
  model.feeds.push({ name: "feed", listed: [], everListed: new Set(["a", "b"]) });
  model.batched.set("a", ["note"]);
  expect(Object.fromEntries(model.expected())).toEqual({
    a: newRecord({ rating: 2, tags: ["feed", "kept"], notes: ["note"] }),
    b: newRecord({ active: false, tags: ["feed"] }),
  });
});

test("the soak reports what is lost, doubled, changed or left over", () => {
  const expected = Object.entries({ lost: 1, doubled: 1, changed: 1, right: 1 });
  const found = [...Object.entries({ doubled: 1, changed: 2, right: 1, extra: 1 }), ["doubled", 1]];
  expect(differences("It", expected, expected)).toEqual([]);
  expect(differences("It", expected, found)).toEqual([
    "It has changed as 2, and not 1.",
    "It has extra, and should not.",
    "It has doubled twice.",
    "It lacks lost.",
  ]);
});
