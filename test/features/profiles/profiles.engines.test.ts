import { expect, test } from "vitest";
import { enc, pluck, range } from "../../support/helpers.ts";
import { addGroup, idOf, link } from "../../support/items.ts";
import { addList } from "../../support/lists.ts";
import { RED } from "../../support/seeding/plant.ts";
import { sharedServer } from "../../support/server.ts";
import { importObjects, stix, stixRelationship } from "../../support/stix.ts";

const server = await sharedServer();

/** An actor with a campaign, malware and a technique, and a rival who uses the same malware. Each has one host. */
async function story() {
  const analyst = await server.org();
  const relate = (from, type, to) => analyst.post(`${from}/relationships`, { type, target: { id: idOf(to) } });
  async function add(branch, name, fields) {
    const path = await addGroup(analyst, branch, { name, ...fields });
    await analyst.post(link(await analyst.host(`${name.split(" ")[0].toLowerCase()}.example`), path));
    return path;
  }
  const actor = await add("intrusionSets", "Heron", { aliases: ["Paper Bird"], externalId: "G9001" });
  const [campaign, malware] = [await add("campaigns", "Spring"), await add("malware", "Quillrat")];
  const technique = await add("attackPatterns", "Lure", { externalId: "T9001" });
  const rival = await add("intrusionSets", "Rival", { aliases: ["Paper Bird", "Heron"] });
  await relate(campaign, "attributed-to", actor);
  await relate(campaign, "uses", malware);
  await relate(rival, "uses", malware);
  await relate(malware, "uses", technique);
  await relate(malware, "uses", actor);
  return { analyst, add, relate, actor, campaign, malware, technique, rival };
}

const held = ({ indicators }) => indicators.map(({ summary, through }) => `${summary} ${through}`);

test("a profile follows what is the actor's, ends at a cycle, and makes a block list", async () => {
  const { analyst, add, actor, campaign, malware, technique } = await story();
  await analyst.post(link(technique, await addGroup(analyst, "tactics", { name: "Initial Access" })));
  await analyst.post(link(actor, await add("reports", "Old news", { publishDate: "2020-01-01" })));
  await analyst.post(link(campaign, await add("incidents", "Breach", { eventDate: "2021-01-01" })));
  await analyst.post(link(await analyst.host("gone.example", { active: false }), malware));

  const profile = await analyst.client.profile("HERON");
  expect(profile).toMatchObject({
    group: { id: idOf(actor), aliases: ["Paper Bird"], externalId: "G9001" },
    others: [{ name: "Rival" }],
    related: [
      { name: "Spring", relationship: "attributed-to", direction: "to" },
      { name: "Quillrat", relationship: "uses", direction: "to" },
      { name: "Lure", relationship: "uses", direction: "from", through: "Quillrat" },
    ],
    matrix: [{ tactic: "Initial Access", techniques: [{ externalId: "T9001", through: "Quillrat" }] }],
    reports: [
      { name: "Breach", through: "Spring" },
      { name: "Old news", date: "2020-01-01T00:00:00Z" },
    ],
    indicatorCount: 3,
  });
  expect(held(profile)).toEqual(["quillrat.example Quillrat", "spring.example Spring", "heron.example Heron"]);
  const page = await analyst.client.profile("g9001", { resultStart: 1, resultLimit: 1 });
  expect([page.indicatorCount, held(page)]).toEqual([3, ["spring.example Spring"]]);
  expect((await server.runHere("profile", "paper", "bird", "--owner", analyst.owner)).stdout).toMatch(
    /Spring +attributed-to +Heron[\s\S]*Initial Access +T9001/,
  );
  expect(await analyst.refused(404, "GET", "/v2/profile?name=Nobody")).toContain('"Nobody"');

  const filters = `profile=${idOf(actor)}`;
  const list = await addList(server, analyst, { types: "Host", filters });
  expect(await list.lines()).toEqual(["heron.example", "quillrat.example", "spring.example"]);
  expect(await analyst.count(`/v2/indicators?filters=${enc(filters)}`)).toBe(3);
});

test("a profile gathers the namesakes that its reader can see", async () => {
  const { analyst, actor } = await story();
  const reader = await server.user(analyst.owner, "reader", { clearance: "green" });
  const secret = await addGroup(analyst, "intrusionSets", { name: "heron", aliases: ["Night Bird"] });
  await analyst.post(`${secret}/${RED}`);
  await analyst.post(link(await analyst.host("night.example"), secret));
  await addGroup(analyst, "intrusionSets", { name: "Heron", externalId: "G9002" });
  expect(await analyst.client.profile("G9001")).toMatchObject({
    group: { id: idOf(actor), aliases: ["Paper Bird", "Night Bird"] },
    namesakes: [{ id: idOf(secret), securityLabel: "TLP:RED" }],
    indicatorCount: 4,
  });
  expect(await reader.client.profile("Heron")).toMatchObject({ namesakes: [], indicatorCount: 3 });
});

test("a lookup names the actors and reports behind a match, also of a report with thousands of values", async () => {
  const { analyst, actor } = await story();
  const report = await addGroup(analyst, "reports", { name: "Long list" });
  await analyst.post(link(report, actor));
  const values = range(5002).map((index) => `h${index}.bulk.example`);
  await analyst.client.intake.import(values.join("\n"), { group: idOf(report) });
  await analyst.host("alone.example");
  const found = await analyst.client.lookup(["www.quillrat.example", values[0], "alone.example"]);
  const [first, second, third] = found.map(({ matches }) => matches[0]);
  expect(first.actors.map(({ name, through }) => [name, through])).toEqual([
    ["Quillrat", undefined],
    ["Spring", "Quillrat"],
    ["Rival", "Quillrat"],
    ["Heron", "Quillrat"],
  ]);
  expect(second).toMatchObject({ actors: [{ name: "Heron", through: "Long list" }], reports: [{ name: "Long list" }] });
  expect(await analyst.client.behind("hosts", values[0])).toEqual({ actors: second.actors, reports: second.reports });
  const page = await analyst.client.profile("Long list", { resultStart: 1, resultLimit: 2 });
  expect([page.indicatorCount, ...page.indicators.map(({ summary }) => summary)]).toEqual([
    5002,
    values[5000],
    values[4999],
  ]);
  expect([third.actors, third.reports]).toEqual([undefined, undefined]);
});

test("a kept report links to what it names, makes its CVEs Vulnerabilities, and is undone whole", async () => {
  const { analyst } = await story();
  const { intake } = analyst.client;
  const reader = await server.user(analyst.owner, "reader", { clearance: "green" });
  await addGroup(analyst, "vulnerabilities", { name: "Old hole", externalId: "CVE-2020-0001" });
  const keep = (text, options) => intake.import(`${text}\n`, { reportName: "Note", ...options });
  const linked = async ({ reportId }) =>
    pluck(await analyst.all(`/v2/groups/reports/${reportId}/groups`), "name").sort();
  const holes = async (user) => pluck(await user.all("/v2/groups/vulnerabilities"), "name").sort();

  const first = await keep("In Spring, a Rival dropped quillrat (T9001) through CVE-2020-0001 and CVE-2024-3400.");
  expect(await linked(first)).toEqual(["CVE-2024-3400", "Lure", "Old hole", "Quillrat"]);
  const second = await keep("They also used CVE-2024-3400 to reach bad[.]example.");
  const secret = await keep("We hear of CVE-2024-3400 and of CVE-2026-9999.", { label: "TLP:RED" });
  expect(await holes(reader)).toEqual(["CVE-2024-3400", "Old hole"]);
  await intake.undo(first.id);
  expect(await linked(second)).toEqual(["CVE-2024-3400"]);
  for (const { id } of [second, secret]) await intake.undo(id);
  expect(await holes(analyst)).toEqual(["Old hole"]);
});

test("a name means ATT&CK's current entry and not a retired one, whose tactics are its kill chain's phases", async () => {
  const analyst = await server.org();
  const entry = (number, fields) =>
    stix("malware", number, {
      name: "Quillrat",
      external_references: [{ source_name: "mitre-attack", external_id: `S900${number}` }],
      ...fields,
    });
  const kill_chain_phases = ["impact", "initial-access"].map((phase_name) => ({
    kill_chain_name: "mitre-attack",
    phase_name,
  }));
  const [current, technique] = [entry(2), stix("attack-pattern", 3, { name: "Lure", kill_chain_phases })];
  const uses = stixRelationship(4, current, "uses", technique);
  await importObjects(analyst, [entry(1, { x_mitre_deprecated: true }), current, technique, uses]);
  await analyst.client.intake.import("They ran Quillrat.\n", { reportName: "Note" });
  expect(await analyst.client.profile("quillrat")).toMatchObject({
    group: { externalId: "S9002" },
    matrix: [{ tactic: "Initial Access" }, { tactic: "Impact" }],
    reports: [{ name: "Note" }],
  });
});
