// Random stories for stage.ts. They have few values, so that sources and people keep meeting on the same items.
import fc from "fast-check";
import { HASHES, isHash } from "./stage.ts";

export const oneOf = fc.constantFrom;
export const maybe = (arbitrary) => fc.oneof(fc.constant(undefined), arbitrary);
export const seldom = (arbitrary) =>
  fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
export const some = (...values) => fc.subarray(values, { minLength: 1 });
const withoutBlanks = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
export const shaped = (fields) => fc.record(fields, { noNullPrototype: true }).map(withoutBlanks);
export const step = (does, fields) => shaped({ does: fc.constant(does), ...fields });

export const [HOST, GROUP] = ["a.example", "case"];
export const [TAGS, LABELS, NOTES] = [
  ["bot", "c2"],
  ["TLP:GREEN", "TLP:AMBER"],
  ["first note", "second note"],
];
const DESCRIPTIONS = ["Alpha", "Beta", "Gamma"];
const STATUSES = ["Open", "Closed"];

const scores = {
  verdict: maybe(oneOf("malicious", "benign", "context")),
  rating: maybe(oneOf(1, 3, 5)),
  confidence: maybe(oneOf(10, 50, 90)),
};
const metadata = {
  description: maybe(oneOf(...DESCRIPTIONS)),
  tags: maybe(some(...TAGS)),
  labels: seldom(some(...LABELS)),
  notes: seldom(some(...NOTES)),
};

export const origin = shaped({ id: oneOf("x", "y"), version: oneOf(1, 2, 3) });
const bySource = { time: seldom(oneOf("expired", "early", "inactive")), origin: seldom(origin) };
const indicatorNames = fc.oneof(fc.constant([HOST]), some(...Object.keys(HASHES)), some("md5", "sha1"));
const group = shaped({ names: fc.constant([GROUP]), title: oneOf("One", "Two"), status: maybe(oneOf(...STATUSES)) });

/** As in a real file, a group comes before what links to it. No value is named twice. */
export function records(fields = {}) {
  const indicator = shaped({ names: indicatorNames, ...scores, ...metadata, links: maybe(oneOf([GROUP])), ...fields });
  return fc.tuple(seldom(group), fc.array(indicator, { minLength: 1, maxLength: 3 })).map(([group, indicators]) => {
    const named = new Set();
    const distinct = indicators.filter(({ names }) => !names.some((name) => named.size === named.add(name).size));
    return group ? [group, ...distinct] : distinct.map(({ links: _links, ...rest }) => rest);
  });
}

const file = fc
  .tuple(records(bySource), seldom(origin))
  .map(([records, retracts]) => (retracts ? [...records, { retracts }] : records));
const run = { records: file, reliability: maybe(oneOf("A", "E")), chunkSize: seldom(oneOf(1)) };

export const plainImport = step("import", run);
export const anyImport = step("import", { ...run, series: seldom(oneOf("daily")), overrules: seldom(oneOf(true)) });
export const feedRun = step("feed", { ...run, name: oneOf("feed 1", "feed 2") });

const [by, isOn] = [oneOf("ann", "bob"), fc.boolean()];
export const anIndicator = oneOf(HOST, ...Object.keys(HASHES));
export const anItem = fc.oneof(anIndicator, anIndicator, oneOf(GROUP));
const words = shaped({
  ...scores,
  description: maybe(oneOf("", ...DESCRIPTIONS)),
  title: maybe(oneOf("Three")),
  status: maybe(oneOf(...STATUSES)),
});

/** The rules do not say which of two Files in one batch has the later word, should they be joined one day. */
const hasOneFile = (all) => all.filter(({ names }) => isHash(names[0])).length < 2;
export const batch = step("batch", { by, records: records().filter(hasOneFile), replaces: seldom(oneOf(true)) });
export const edit = fc.oneof(
  step("edit", { by, on: anItem, words }),
  step("tag", { by, on: anItem, tag: oneOf(...TAGS), isOn }),
  step("label", { by, on: anItem, label: oneOf(...LABELS), isOn }),
  step("link", { by, on: anIndicator, to: oneOf(GROUP), isOn }),
  step("text", { by, on: anIndicator, value: oneOf(...NOTES), becomes: maybe(oneOf("third note")) }),
  step("withdraw", { by, on: anIndicator }),
);
export const deletion = step("delete", { by, on: anItem });
export const undo = step("undo", { pick: fc.nat(5) });

/** Names each import, and points each undo at an import or a feed that has come before it. */
export function named(steps) {
  const standing = [];
  return steps.flatMap(({ pick, ...step }, index) => {
    if (step.does === "import") step.name = `import ${index}`;
    if (step.name && !standing.includes(step.name)) standing.push(step.name);
    if (step.does !== "undo") return step;
    return standing.length > 0 ? { ...step, name: standing.splice(pick % standing.length, 1)[0] } : [];
  });
}

export const storyOf = (...kinds) =>
  fc.array(fc.oneof(...kinds), { minLength: 1, maxLength: 14, size: "max" }).map(named);

/** The story without the sources that it undoes. */
export const withoutUndone = (steps) =>
  steps.filter(({ name }, index) => !steps.slice(index).some((later) => later.does === "undo" && later.name === name));

export const touchedBy = ({ does, on, to, records = [] }) =>
  does === "batch" ? records.flatMap(({ names, links = [] }) => [...names, ...links]) : [on ?? [], to ?? []].flat();
