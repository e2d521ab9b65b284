import { expect, test } from "vitest";
import { enc, pluck, until } from "../../support/helpers.ts";
import { addList } from "../../support/lists.ts";
import { TaxiiClient } from "../../support/peers/taxii.ts";
import { sharedServer, tempFile } from "../../support/server.ts";
import { clients, contact } from "../../support/traffic.ts";

const server = await sharedServer();

const heldOn = async ({ client }, { name }) =>
  (await client.blockLists.held(name)).map(({ value, clientCount }) => [value, clientCount]).sort();
const cutOff = ({ traffic }) => traffic?.map(({ value, clientCount }) => [value, clientCount]);

test("a hold counts what the entry cuts off in the list's format, less what is excluded", async () => {
  const admin = await server.org();
  await contact(admin, {
    ...{ "a.payroll.example": clients(3), "b.payroll.example": clients(3, 2), "few.example": clients(4) },
    ...{
      "ours.spared.example": clients(9),
      "192.0.2.201": clients(9),
      "198.51.100.1": clients(3),
      "198.51.100.2": clients(3, 3),
    },
    "site.example": clients(7),
  });
  await server.admin.client.exclusions.add("Host", "ours.spared.example");
  await server.admin.client.exclusions.add("Address", "192.0.2.201");
  const add = (format, types) => addList(server, admin, { types, format, holdAbove: 4 });
  const lists = [await add("hosts", ["Host"]), await add("rpz", ["Host", "CIDR"]), await add("panos-url", ["URL"])];
  const hosts = "payroll.example\nfew.example\nspared.example\n";
  await admin.client.intake.import(
    `${hosts}192.0.2.200/30\n198.51.100.0/24\nhttp://site.example/\nhttp://site.example/gate\n`,
  );
  expect(await Promise.all(lists.map((list) => heldOn(admin, list)))).toEqual([
    [],
    [
      ["198.51.100.0/24", 6],
      ["payroll.example", 5],
    ],
    [["http://site.example/", 7]],
  ]);
});

test("a held value goes out in no way until it is approved, and raises one alert", async () => {
  const admin = await server.org();
  await contact(admin, { "payroll.example": clients(5), "mail.example": clients(5) });
  const list = await addList(server, admin, { types: ["Host"], holdAbove: 2, max: 2, taxii: true });
  const siem = (await TaxiiClient.add(server, admin.owner)).follow(list.name);
  async function goesOut() {
    await siem.pull();
    const texts = await Promise.all(
      ["", "?format=rpz", "?format=csv"].map(async (query) => (await list.fetch(query)).text),
    );
    texts.push(JSON.stringify(siem.live()), (await admin.call("GET", `${list.path}/members`)).text);
    expect(texts.filter((text) => !text.includes("lure.example"))).toEqual([]);
    return [...new Set(texts.map((text) => text.includes("payroll.example")))];
  }
  await admin.client.intake.import("payroll.example\nmail.example\nlure.example\n");
  expect([await goesOut(), await list.codes("payroll.example")]).toEqual([[false], ["held"]]);
  const [alert] = await until(
    "the alert",
    async () => (await admin.all("/v2/alerts?kind=held")).find(Boolean) && admin.all("/v2/alerts?kind=held"),
  );
  expect([alert.kind, pluck(alert.items, "summary")]).toEqual(["held", ["mail.example", "payroll.example"]]);

  await admin.client.traffic.forgetAll();
  await admin.put("/v2/indicators/hosts/payroll.example", { rating: 5 });
  await admin.put(list.path, { max: 3 });
  expect(await goesOut()).toEqual([false]);
  const cli = (...words) => server.cli("list", ...words, "--owner", admin.owner);
  expect((await cli("approve", list.name, "Payroll[.]Example")).approved).toEqual(["payroll.example"]);
  expect([await goesOut(), pluck(await cli("held", list.name), "value")]).toEqual([[true], ["mail.example"]]);
  expect(await admin.all("/v2/alerts?kind=held")).toHaveLength(1);
  await cli("unapprove", list.name, "payroll.example");
  expect(await goesOut()).toEqual([false]);
  expect(pluck(await cli("history", list.name, "payroll.example"), "code")).toContain("held");
  expect((await cli("set", list.name, "--no-hold-above")).size).toBe(3);
  expect((await cli("set", list.name, "--hold-above", "0")).size).toBe(3);
});

test("previews say what would be cut off, most clients first, to those who may see traffic", async () => {
  const admin = await server.org();
  const amber = await server.user(admin.owner, "admin", { clearance: "amber" });
  await contact(admin, { "app.payroll.example": clients(6), "news.example": clients(2), "203.0.113.9": clients(4) });
  const file = "news.example\npayroll.example\n203.0.113.0/28\nunseen.example\n";
  const dry = await admin.client.intake.import(file, { dryRun: true });
  expect(cutOff(dry)).toEqual([
    ["payroll.example", 6],
    ["203.0.113.0/28", 4],
    ["news.example", 2],
  ]);
  expect(cutOff(await amber.client.intake.import(file, { dryRun: true }))).toBeUndefined();
  expect(cutOff(await admin.client.intake.import(file, { dryRun: true, verdict: "context" }))).toEqual([]);
  const printed = await server.runHere("import", tempFile("feed.txt", file), "--dry-run", "--owner", admin.owner);
  expect(printed.stdout).toMatch(/cut its clients off:\n.*\npayroll\.example +6 +6/);

  await admin.client.intake.import(file);
  const list = await addList(server, admin, { types: ["Host"] });
  const preview = (changes, { client } = admin) => client.blockLists.preview(list.name, changes);
  const withBlocks = { types: ["Host", "CIDR"] };
  expect(cutOff(await preview(withBlocks))).toEqual([["203.0.113.0/28", 4]]);
  expect(cutOff(await preview({ format: "rpz" }))).toEqual([
    ["payroll.example", 6],
    ["news.example", 2],
  ]);
  expect(await preview({ ...withBlocks, holdAbove: 3 })).toMatchObject({ added: 0, held: 1, size: 3, trafficCount: 1 });
  expect(cutOff(await preview(withBlocks, amber))).toBeUndefined();

  expect(await amber.refused(401, "PUT", list.path, { holdAbove: 3 })).toContain("personal data");
  expect(await admin.refused(400, "POST", `${list.path}/approved`, { value: "news.example" })).toContain(
    "nothing on it waits",
  );
  await admin.put(list.path, { ...withBlocks, holdAbove: 3 });
  expect(await heldOn(amber, list)).toEqual([["203.0.113.0/28", undefined]]);
  const reasons = [admin, amber].map(async (asker) =>
    (await list.explain("203.0.113.0/28", asker)).reasons[0].text.includes("4"),
  );
  expect(await Promise.all(reasons)).toEqual([true, false]);
});

test("a community's list holds by the traffic of the organization that set the hold, and tells no other its counts", async () => {
  const [ours, theirs] = [await server.org(), await server.org()];
  const owner = await server.community([ours, "admin", "red"], [theirs, "admin", "red"]);
  await contact(ours, { "payroll.example": clients(3) });
  await ours.client.blockLists.add({ name: "dns", types: ["Host"], holdAbove: 1 }, owner);
  const { id } = await ours.client.intake.import("payroll.example\n", { owner, dryRun: true });
  expect((await theirs.call("GET", `/v2/imports/${id}?owner=${enc(owner)}`)).text).not.toContain("clientCount");
  await theirs.client.intake.import("payroll.example\n", { owner });
  const counts = [ours, theirs].map(async ({ client }) =>
    (await client.blockLists.held("dns", owner)).map((one) => one.clientCount),
  );
  expect(await Promise.all(counts)).toEqual([[3], [undefined]]);
});
