// No write shows or harms what its author cannot see. Two owners hold the same open data, and one holds secrets as
// well. Eve, who is cleared for none of them, does the same in both, and must never be able to tell them apart.
import fc from "fast-check";
import { expect, test } from "vitest";
import { TIMEOUT } from "../../support/fuzz.ts";
import { NOTE, openTheatre } from "../../support/stage.ts";
import * as steps from "../../support/stories.ts";

const { maybe, oneOf, seldom, shaped, some, step, HOST } = steps;
const { stages, forEach, playOnce } = await openTheatre();
const [withSecrets, without] = stages;

const RED = "TLP:RED";
const SECRET_TEXTS = ["Hushed one", "Hushed two"];
const [secretText, anyText] = [oneOf(...SECRET_TEXTS), oneOf(...SECRET_TEXTS, "Alpha", ...steps.NOTES)];
const typeOfText = oneOf(NOTE, "Description");

/** Each secret is a step for the owner that has it, and the step that leaves the same open traces in the other. */
const secret = fc.oneof(
  // An item above her clearance, or a private one, with tags in a spelling of its own and an id that she may retract.
  fc
    .tuple(fc.nat(2), oneOf({ labels: [RED] }, { privateFlag: true }), some("BOT", "C2", "Hushed"), oneOf("x", "y"))
    .map(([index, hiding, tags, id]) => {
      const records = [{ names: [`hushed-${index}.example`], tags, origin: { id, version: 1 }, ...hiding }];
      return [{ does: "import", series: "daily", records }];
    }),
  // A person's labelled text on an open item.
  shaped({ on: steps.anIndicator, type: typeOfText, value: secretText }).map((text) => [
    { does: "addText", ...text, label: RED },
    { does: "edit", on: text.on, words: {} },
  ]),
  // A source's or a batch record's labelled text, which may be the description.
  fc
    .tuple(oneOf("import", "batch"), steps.anIndicator, secretText, fc.boolean(), oneOf("A", "E"))
    .map(([does, name, value, displayed, reliability]) => {
      const note = { value, labels: [RED], ...(displayed && { type: "Description", displayed }) };
      return [[note], undefined].map((notes) => ({ does, reliability, records: [{ names: [name], notes }] }));
    }),
);
// These give no description, since one that is written over a labelled description rightly takes its labels.
const openRecords = steps.records({ description: oneOf(undefined), origin: maybe(oneOf({ id: "x", version: 1 })) });
const open = shaped({ does: oneOf("import", "batch"), by: oneOf("eve"), records: openRecords }).map((one) => [
  one,
  one,
]);
const beginning = fc.array(fc.oneof(secret, secret, open), { minLength: 2, maxLength: 6 });

const guesses = steps.records({
  description: maybe(anyText),
  notes: maybe(fc.uniqueArray(anyText, { minLength: 1, maxLength: 2 })),
  tags: maybe(some("bot", "c2", "hushed")),
});
const [on, tag, isOn] = [steps.anIndicator, oneOf("bot", "c2", "hushed"), fc.boolean()];
const attempts = steps.storyOf(
  step("import", { records: guesses, reliability: maybe(oneOf("A")), series: seldom(oneOf("daily")) }),
  step("import", { records: steps.origin.map((retracts) => [{ retracts }]) }),
  step("batch", { records: guesses, replaces: maybe(oneOf(true)) }),
  step("edit", { on, words: shaped({ description: fc.oneof(anyText, oneOf("")) }) }),
  step("addText", { on, type: typeOfText, value: anyText, displayed: isOn, label: seldom(oneOf("TLP:AMBER")) }),
  step("text", { on, value: anyText, becomes: maybe(anyText) }),
  step("text", { on, value: anyText, label: oneOf(RED, "TLP:AMBER"), isOn: oneOf(false) }),
  step("tag", { on, tag, isOn }),
  fc.oneof(step("renameTag", { tag, to: oneOf("Bot", "c2", "hushed") }), step("deleteTag", { tag })),
  step("withdraw", { on }),
  steps.edit,
  steps.deletion,
  steps.undo,
);

/** A tag's spelling is left out, since it follows the first item with that tag that everyone can see. */
async function secretsIn(stage) {
  const items = Object.entries(await stage.items()).filter(([name]) => name.startsWith("hushed"));
  return {
    items: items
      .sort()
      .map(([name, item]) => [name, { ...item, tags: item.tags.map((one) => one.toLowerCase()).sort() }]),
    texts: await stage.textsOf(RED, "earlier"),
  };
}

const seenByEve = async (stage) => [await stage.items("eve"), await stage.background("eve")];

test("whatever she writes, she gets the same answers in both owners, and the secrets stay whole", TIMEOUT, () =>
  forEach(fc.tuple(beginning, attempts), 25, async ([pairs, story]) => {
    for (const [index, [hidden, visible]] of pairs.entries()) {
      await withSecrets.play({ ...hidden, name: `earlier ${index}` });
      if (visible) await without.play({ ...visible, name: `earlier ${index}` });
    }
    const secrets = await secretsIn(withSecrets);
    for (const attempt of story.map((one) => ({ ...one, by: "eve" }))) {
      const answer = await withSecrets.play(attempt);
      // This refusal is the one thing that she may learn, since the alternative is to destroy the secret.
      if (attempt.does === "delete" && /needs a higher clearance/.test(answer)) continue;
      expect(answer, `the answer to ${attempt.does}`).toEqual(await without.play(attempt));
    }
    expect(await seenByEve(withSecrets)).toEqual(await seenByEve(without));
    const after = await secretsIn(withSecrets);
    expect(after.items).toEqual(secrets.items);
    expect(after.texts).toEqual(expect.arrayContaining(secrets.texts));
  }),
);

test("she cannot delete an item that has a text above her clearance", () =>
  playOnce(async () => {
    await withSecrets.playAll([
      { does: "batch", records: [{ names: [HOST] }] },
      { does: "addText", on: HOST, type: NOTE, value: "Hushed", label: RED },
    ]);
    expect(await withSecrets.play({ does: "delete", by: "eve", on: HOST })).toMatch(/needs a higher clearance/);
    expect((await withSecrets.items())[HOST].notes).toEqual(["Hushed"]);
  }));

test("joining a private hash to a shared File is refused, and hides nothing", () =>
  playOnce(async () => {
    await withSecrets.playAll([
      { does: "batch", by: "eve", records: [{ names: ["md5"] }] },
      { does: "batch", records: [{ names: ["sha1"], privateFlag: true }] },
    ]);
    for (const [does, by] of [["batch", "ann"], ["import", "ann"], ["batch", "eve"], ["feed"]]) {
      const answer = await withSecrets.play({ does, by, name: does, records: [{ names: ["md5", "sha1"] }] });
      expect(answer).toEqual([expect.stringMatching(/private File|not cleared/)]);
    }
    expect(Object.keys(await withSecrets.items("eve"))).toEqual(["md5"]);
  }));
