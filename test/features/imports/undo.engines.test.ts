import fc from "fast-check";
import { expect, test } from "vitest";
import { asSoonAs, pluck, range } from "../../support/helpers.ts";
import { casesOf } from "../../support/run/full-run.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const load = async (user, content, options) => (await user.client.intake.import(content, options)).id;
const undo = async (user, id) => (await user.client.intake.undo(id)).undo;

async function stateOf(user) {
  const rows = await user.all("/v2/indicators?includes=tags&includes=attributes&includes=labels");
  const states = rows.map(({ summary, rating, confidence, tag = [], attribute = [], securityLabel = [] }) => [
    summary,
    {
      rating,
      confidence,
      tags: pluck(tag, "name"),
      attributes: pluck(attribute, "value"),
      labels: pluck(securityLabel, "name"),
    },
  ]);
  return Object.fromEntries(states);
}

test("an undo leaves the owner as it was", async () => {
  const analyst = await server.org();
  const partner = await server.user(analyst.owner, "reader", { clearance: "green" });
  await analyst.post(`${await analyst.host("mine.example", { confidence: 90, description: "Ours" })}/tags/shared`);
  const before = await stateOf(analyst);
  const Attribute = ["mine.example", ...range(3000).map((index) => `h${index}.example`)].map((value) => ({
    type: "domain",
    value,
    comment: "Theirs",
  }));
  const id = await load(analyst, JSON.stringify({ Event: { info: "Mistake", Attribute } }), {
    tag: ["shared", "oops"],
    label: "TLP:RED",
    confidence: 5,
    rating: 1,
  });
  expect(await partner.count()).toBe(0);

  expect(await server.cli("undo", id)).toEqual({ deleted: 3000, kept: 1, deletedGroups: 1 });

  expect(await stateOf(partner)).toEqual(before);
  expect([await analyst.names("/v2/groups"), await analyst.names("/v2/tags")]).toEqual([[], ["shared"]]);
  expect(await analyst.all("/v2/imports")).toMatchObject([{ id, status: "undone" }]);
  expect(await analyst.refused(400, "POST", `/v2/imports/${id}/undo`)).toMatch(/already/);
});

test("what an analyst has worked on stays, with their changes, and turns inactive unless they locked it", async () => {
  const analyst = await server.org();
  const id = await load(
    analyst,
    "domain,description\nscored.example,Theirs\ntagged.example,\nseen.example,\nplain.example,\n",
    {
      confidence: 5,
      tag: ["oops"],
    },
  );
  await analyst.put("/v2/indicators/hosts/scored.example", { confidence: 70, description: "Ours", activeLocked: true });
  await analyst.post("/v2/indicators/hosts/tagged.example/tags/oops");
  await analyst.post("/v2/indicators/hosts/seen.example/observations", { count: 1 });

  expect(await undo(analyst, id)).toMatchObject({ deleted: 1, kept: 3 });

  expect(await stateOf(analyst)).toEqual({
    "scored.example": { confidence: 70, tags: [], attributes: ["Ours"], labels: [] },
  });
  expect(await analyst.names("/v2/indicators/hosts/tagged.example/tags")).toEqual(["oops"]);
});

test("an undo sent while the import runs takes back all of it", async () => {
  const analyst = await server.org();
  const { import: started } = await analyst.post(
    "/v2/imports",
    Buffer.from(
      range(8000)
        .map((index) => `h${index}.example`)
        .join("\n"),
    ),
  );
  await asSoonAs("the first chunk", () => analyst.count());
  const { deleted } = await undo(analyst, started.id);
  const { created, status } = (await analyst.get(`/v2/imports/${started.id}`)).import;
  expect([status, deleted, await analyst.count()]).toEqual(["undone", created, 0]);
});

test("after any imports are undone in any order, the owner is as if only the others had happened", async () => {
  const maybe = (...choices) => fc.constantFrom("", ...choices);
  const row = fc.tuple(
    fc.constantFrom("a.example", "b.example"),
    maybe(10, 20),
    maybe("x", "y"),
    maybe("one", "two"),
    maybe("green", "amber"),
  );
  const file = fc
    .array(row, { minLength: 1, maxLength: 3 })
    .map((rows) => ["domain,confidence,tags,description,tlp", ...rows].join("\n"));
  const story = fc.record({
    files: fc.array(file, { minLength: 3, maxLength: 3 }),
    undone: fc.shuffledSubarray([0, 1, 2], { minLength: 1 }),
  });
  const isAsIfNeverImported = async ({ files, undone }) => {
    const [analyst, twin] = [await server.org(), await server.org()];
    for (const user of [analyst, twin]) await user.host("a.example", { confidence: 20, description: "one" });
    const ids = [];
    for (const [index, content] of files.entries()) {
      ids.push(await load(analyst, content));
      if (!undone.includes(index)) await load(twin, content);
    }
    for (const index of undone) await undo(analyst, ids[index]);
    expect(await stateOf(analyst)).toEqual(await stateOf(twin));
  };
  await fc.assert(fc.asyncProperty(story, isAsIfNeverImported), {
    seed: 7,
    numRuns: casesOf(20),
    endOnFailure: true,
  });
});

test("an import's id tells its owner to whoever may undo it, and to nobody else", async () => {
  const [sender, partner, junior] = [await server.org(), await server.org(), await server.org()];
  const owner = await server.community([sender, "editor"], [partner, "editor"], [junior, "editor", "amber"]);
  const id = await load(sender, "mistake.example.com", { owner });

  expect(await junior.refused(404, "POST", `/v2/imports/${id}/undo`)).not.toContain(owner);
  expect(await undo(partner, id)).toMatchObject({ deleted: 1, kept: 0 });
});

test("what an undo would take off the block lists is known before it", async () => {
  const user = await server.org();
  const id = await load(user, "only.example\nshared.example\n");
  await load(user, "shared.example\n");
  await user.post("/v2/lists", { name: "dns", types: ["Host"] });
  const { removedFromLists } = await user.get(`/v2/imports/${id}/removalForecast`);
  expect(removedFromLists).toMatchObject([{ list: "dns", count: 1, remaining: 1 }]);
});
