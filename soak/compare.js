// Compares the store with the model, at a moment when no actor is at work.
import { readFileSync } from "node:fs";
import { differences, recordOf } from "./model.js";

const asEntries = (keys) => keys.map((key) => [key, true]);

async function compareOwner(owner) {
  const expected = owner.model.expected();
  const live = [...expected.keys()].filter((host) => expected.get(host).active);
  const stored = [];
  for (const filters of ["active=true", "active=false"])
    stored.push(...(await owner.all("/v2/indicators", { filters, includes: "additional,tags,attributes" })));
  const problems = [
    ...differences(
      "The store",
      expected,
      stored.map((indicator) => [indicator.summary, recordOf(indicator)]),
    ),
    ...differences(
      "The list of imports",
      owner.model.imports.map(({ name, isUndone }) => [name, isUndone ? "undone" : "completed"]),
      (await owner.all("/v2/imports")).map(({ source, status }) => [source, status]),
    ),
  ];
  const { resultCount } = await owner.call("GET", "/v2/indicators");
  if (resultCount !== live.length) problems.push(`The store counts ${resultCount} indicators, and not ${live.length}.`);
  for (const [place, catchUp] of Object.entries(owner.readers))
    problems.push(...differences(place, asEntries(live), asEntries(await catchUp())));
  return problems.map((problem) => `${owner.name}: ${problem}`);
}

/** A job that fails and is tried again leaves no other trace. */
const loggedErrors = ({ log }) =>
  readFileSync(log, "utf8")
    .split("\n")
    .filter((line) => /"level":("error"|"fatal"|50|60)/.test(line))
    .map((line) => `The log has an error: ${line.slice(0, 600)}`);

/** A sentence for each thing that is wrong. */
export async function compare(nodes, owners) {
  const findings = await nodes.all[0].doctor();
  return [
    ...(await Promise.all(owners.map(compareOwner))).flat(),
    ...findings.map(({ problem, examples }) => `doctor: ${problem}, such as ${examples}`),
    ...nodes.all.flatMap(loggedErrors),
  ];
}
