// The two properties of claims, for groups that vendors name alike and for the relationships between them.
import fc from "fast-check";
import { expect, test } from "vitest";
import { check, TIMEOUT } from "../../support/fuzz.ts";
import { sharedServer } from "../../support/server.ts";
import { AMBER, importObjects, stix, stixId } from "../../support/stix.ts";

const server = await sharedServer();

const number = fc.integer({ min: 1, max: 5 });
const actor = fc.record({
  number,
  name: fc.constantFrom("Heron", "Heron", "Stork"),
  id: fc.constantFrom("", "", "G0001"),
  isMarked: fc.constantFrom(false, false, false, true),
});
const vendor = fc.record({
  actors: fc.uniqueArray(actor, { selector: (one) => one.number, minLength: 1, maxLength: 2 }),
  uses: fc.array(fc.tuple(number, number), { maxLength: 2 }),
});

const objectsOf = ({ actors, uses, index }) => [
  ...actors.map(({ number, name, id, isMarked }) =>
    stix("intrusion-set", number, {
      name,
      labels: [`tag ${number}`],
      external_references: [{ source_name: "mitre-attack", external_id: id }],
      ...(isMarked && AMBER),
    }),
  ),
  ...uses.map((ends, at) => {
    const [source_ref, target_ref] = ends.map((end) => stixId("intrusion-set", end));
    return stix("relationship", 10 * index + at, { source_ref, relationship_type: "uses", target_ref });
  }),
];

/** A group is told by its tags, which name the objects that it is made of. */
async function groupsAfter(vendors, undone?) {
  const user = await server.org();
  const imports = [];
  for (const one of vendors) imports.push(await importObjects(user, objectsOf(one)));
  if (undone) await user.client.intake.undo(imports[vendors.indexOf(undone)].id);
  const groups = await user.all("/v2/groups?includeTags=true");
  const tagsOf = (id) =>
    groups
      .find((group) => group.id === id)
      .tag.map(({ name }) => name)
      .sort();
  const described = groups.map(async ({ id, name, aliases, externalId }) => {
    const uses = await user.all(`/v2/groups/intrusionSets/${id}/relationships?direction=from`);
    return JSON.stringify([tagsOf(id), name, aliases, externalId, uses.map(({ target }) => tagsOf(target.id)).sort()]);
  });
  return (await Promise.all(described)).sort();
}

test("the order of the vendors does not matter, and an undone one might never have come", TIMEOUT, async () => {
  const stories = fc
    .array(vendor, { minLength: 3, maxLength: 5 })
    .map((all) => all.map((one, index) => ({ ...one, index })))
    .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })));
  await check(
    fc.asyncProperty(stories, async ([vendors, [undone, ...shuffled]]) => {
      expect(await groupsAfter(vendors, undone)).toEqual(await groupsAfter(shuffled));
    }),
    5,
  );
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
});
