// The two properties that define claims, over random stories.
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { TIMEOUT } from "../../support/fuzz.ts";
import { isHash, openTheatre } from "../../support/stage.ts";
import * as steps from "../../support/stories.ts";
import { Model, nameOf } from "./model.ts";

const { stages, forEach } = await openTheatre();
const [left, right] = stages;

function expectAsModelled(items, model) {
  expect(Object.keys(items).sort()).toEqual(model.items.map(nameOf).sort());
  for (const names of model.items) {
    const [item, { choices, labels, ...certain }] = [items[nameOf(names)], model.derive(names)];
    expect({ ...item, notes: [...new Set(item.notes)] }, nameOf(names)).toMatchObject(certain);
    for (const [field, allowed] of Object.entries(choices))
      expect(allowed, `${field} of ${names}`).toContain(item[field]);
    const inherited = isHash(names[0]) ? model.fileLabels.filter((label) => !labels.includes(label)) : [];
    expect(
      item.labels.filter((label) => !inherited.includes(label)),
      `labels of ${names}`,
    ).toEqual(labels);
  }
}

/** A File that was once joined to another keeps the labels of that time, by design. The model checks those. */
const comparable = (items, isLeftOut = () => false) =>
  Object.entries(items)
    .filter(([name]) => !isLeftOut(name))
    .sort()
    .map(([name, { labels, links, ...item }]) => [
      name,
      { ...item, links: links.filter((other) => !isLeftOut(other)), labels: isHash(name.split(" ")[0]) ? [] : labels },
    ]);

const { anyImport, plainImport, feedRun, batch, edit, undo, deletion } = steps;

test("sources that arrive in any order give the same items", TIMEOUT, () => {
  const sources = fc.array(fc.oneof(plainImport, plainImport, feedRun), { minLength: 2, maxLength: 6 });
  const renamed = sources.map((all) => all.map((step, index) => ({ ...step, name: `source ${index}` })));
  const orders = renamed.chain((all) =>
    fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
  );
  return forEach(orders, 20, async ([story, shuffled]) => {
    const model = new Model();
    for (const step of story) model.play(step);
    const [one, other] = [await (await left.playAll(story)).items(), await (await right.playAll(shuffled)).items()];
    expectAsModelled(one, model);
    expect(comparable(other)).toEqual(comparable(one));
  });
});

test("after each step of any story, the items are those that the model gives", TIMEOUT, () => {
  const stories = steps.storyOf(anyImport, anyImport, feedRun, feedRun, batch, edit, edit, edit, undo, undo, deletion);
  return forEach(stories, 40, async (story) => {
    const model = new Model();
    for (const step of story) {
      model.play(step);
      await left.play(step);
      expectAsModelled(await left.items(), model);
    }
  });
});

test("an undo leaves what there would have been without the source, apart from what people worked on", TIMEOUT, () =>
  forEach(
    steps.storyOf(anyImport, anyImport, anyImport, feedRun, feedRun, batch, edit, undo, undo),
    25,
    async (story) => {
      // What a person does to one hash may reach the others while they are joined.
      const kindOf = (name) => (isHash(name.split(" ")[0]) ? "file" : name);
      const isWork = ({ does, replaces }) => does !== "batch" || replaces;
      const workedOn = story.filter(isWork).flatMap(steps.touchedBy).map(kindOf);
      const isLeftOut = (name) => workedOn.includes(kindOf(name));
      await left.playAll(story);
      await right.playAll(steps.withoutUndone(story));
      expect(comparable(await left.items(), isLeftOut)).toEqual(comparable(await right.items(), isLeftOut));
    },
  ),
);

test("a write gives the same in slices as in one piece", TIMEOUT, () => {
  right.sliceSize = 100;
  onTestFinished(() => {
    right.sliceSize = 1;
  });
  const inTurn = (name) =>
    name === steps.HOST ? steps.oneOf("a.example", "b.example", "c.example") : fc.constant(name);
  // Links keep a write in one piece, and the other stories have no value twice.
  const record = steps
    .records({ time: steps.seldom(steps.oneOf("expired", "inactive")) })
    .map((all) => all.at(-1))
    .chain(({ links: _links, names, ...rest }) => fc.tuple(...names.map(inTurn)).map((names) => ({ ...rest, names })));
  const records = fc.array(record, { minLength: 3, maxLength: 7 });
  const longer = (kind) => fc.tuple(kind, records).map(([step, records]) => ({ ...step, records, chunkSize: 100 }));
  const stories = steps.storyOf(longer(anyImport), longer(feedRun), longer(feedRun), longer(batch), edit, undo);
  return forEach(stories, 12, async (story) => {
    for (const step of story) {
      const outcomes = [await left.play(step), await right.play(step)];
      if (step.records) expect(outcomes[0]).toEqual(outcomes[1]);
    }
    expect(await left.items()).toEqual(await right.items());
  });
});
