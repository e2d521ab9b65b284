import { appendFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { TrafficSum } from "../../../src/client/index.ts";
import { enc, range } from "../../support/helpers.ts";
import { sharedServer, tempFile } from "../../support/server.ts";
import { clients, contact, daysAgo, proxied } from "../../support/traffic.ts";

const server = await sharedServer();
const iso = (time) => new Date(time).toISOString().replace(".000", "");

async function team() {
  const admin = await server.org();
  const cli = (...words) => server.cli(...words, "--owner", admin.owner);
  return { admin, cli, show: (value, options) => admin.client.traffic.show(value, options) };
}

test("a name counts with those below it and a block with its addresses, and each client once", async () => {
  const { admin, show } = await team();
  await contact(
    admin,
    { "a.lure.example": clients(3), "198.51.100.7": clients(2), "2001:db8::7": ["PC-7"] },
    daysAgo(9),
  );
  await contact(admin, { "lure.example": clients(2, 2), "lure-x.example": clients(9), "198.51.100.200": [""] });
  expect(await show("hxxp://lure[.]example/gate")).toMatchObject({
    ...{ value: "lure.example", count: 5, clientCount: 4, valueCount: 2 },
    ...{ firstSeen: iso(daysAgo(9)), lastSeen: iso(daysAgo(1)) },
    byValue: [{ value: "lure.example" }, { value: "a.lure.example", clientCount: 3 }],
  });
  expect(await show("lure.example", { exact: true })).toMatchObject({ count: 2, clients: ["10.7.0.2", "10.7.0.3"] });
  expect(await show("198.51.100.0/24")).toMatchObject({ count: 3, clientCount: 2 });
  expect((await show("2001:0db8::/32")).clients).toEqual(["pc-7"]);
  expect(await show("absent.example")).toMatchObject({ count: 0, clientCount: 0, clients: [] });
  expect(await admin.refused(400, "GET", `/v2/traffic?value=${"ab".repeat(16)}`)).toContain(
    "by host name and by address",
  );
});

test("uploads in any order give the sums of a plain count, across many pages", async () => {
  const { admin, show } = await team();
  const lines = range(6000).map((at) => [`h${(at * 7919) % 2500}.zone${at % 5}.example`, clients(1, at % 97)[0]]);
  for (const part of range(4)) {
    const sum = new TrafficSum();
    for (const [value, client] of lines.slice(part * 1500, (part + 1) * 1500)) sum.add(value, daysAgo(1), client);
    await admin.client.traffic.add(sum);
  }
  async function expectSums(kept) {
    for (const name of ["zone0.example", "zone4.example", lines[0][0], lines[4321][0]]) {
      const its = kept.filter(([value]) => value === name || value.endsWith(`.${name}`));
      const [valueCount, clientCount] = [0, 1].map((column) => new Set(its.map((line) => line[column])).size);
      expect(await show(name), name).toMatchObject({ count: its.length, valueCount, clientCount });
    }
  }
  await expectSums(lines);
  await admin.client.traffic.forgetClient("10.7.0.0");
  await expectSums(lines.filter(([, client]) => client !== "10.7.0.0"));
});

test("no line counts twice when a log grows, is renamed and gzipped, or is sent by two at once", async () => {
  const { admin, cli, show } = await team();
  const lines = range(60).map((at) => proxied(clients(1, at % 7)[0], "cdn.lure.example", daysAgo(2) + at * 1000));
  const last = proxied("10.1.2.3", "late.example");
  const log = tempFile("access.log", lines.slice(0, 40).join(""));
  expect(await cli("traffic", "add", log)).toMatchObject({ lines: 40, values: 1, repeatedLines: 0, whole: true });
  appendFileSync(log, lines.slice(40).join("") + last.slice(0, 30));
  const racing = await Promise.all(range(2).map(() => server.run("traffic", "add", log, "--owner", admin.owner)));
  expect(racing.map(({ code }) => code)).toEqual([0, 0]);
  const rotated = tempFile("access.log.1.gz", gzipSync(lines.join("") + last.trimEnd()));
  expect(await cli("traffic", "add", rotated)).toMatchObject({ lines: 1, repeatedLines: 60 });
  for (const copy of [lines.join("") + last, lines.slice(0, 37).join("")]) {
    expect(await cli("traffic", "add", tempFile("copy", copy))).toMatchObject({ lines: 0, values: 0 });
  }
  expect([(await show("cdn.lure.example")).count, (await show("late.example")).count]).toEqual([60, 1]);
});

test("an upload that is damaged, or that another has overtaken, leaves nothing behind", async () => {
  const { admin, show } = await team();
  const sum = new TrafficSum();
  for (const at of range(2100)) sum.add(`h${at}.lure.example`, daysAgo(1), "10.1.2.3");
  const packed = sum.pack({ log: { head: "one", part: 0, marks: `[[0,""],[9,"${"a".repeat(16)}"]]` } });
  await admin.refused(400, "POST", "/v2/traffic", packed.subarray(0, -1));
  expect([(await show("lure.example")).count, await admin.client.traffic.marks("one")]).toEqual([0, []]);
  await admin.post("/v2/traffic", packed);
  await admin.refused(409, "POST", "/v2/traffic", packed);
  expect((await show("lure.example")).count).toBe(2100);
});

test("what cannot be read is reported with the exit code 2, and the rest is remembered", async () => {
  const { admin, show } = await team();
  const add = (...paths) => server.runHere("traffic", "add", ...paths, "--owner", admin.owner);
  const partly = await add(`${tempFile("log", "")}.absent`, tempFile("log", proxied("10.1.2.3", "lure.example")));
  expect([partly.code, partly.stderr, (await show("lure.example")).count]).toEqual([
    2,
    expect.stringContaining("does not exist"),
    1,
  ]);
  expect(await add(tempFile("log", "lure.example\n"))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("No line has a layout"),
  });
});

test("traffic needs the role editor and red clearance in its own organization", async () => {
  const { admin } = await team();
  await contact(admin, { "lure.example": clients(1) });
  const [host, stranger] = [await admin.host("lure.example"), await server.org()];
  const calls = [
    ["GET", "/v2/traffic?value=lure.example"],
    ["GET", `${host}/hits`],
    ["GET", "/v2/traffic/logs?head=a"],
    ["POST", "/v2/traffic", new TrafficSum().pack()],
    ["POST", "/v2/traffic/forget", { client: "10.7.0.0" }],
    ["DELETE", "/v2/traffic"],
  ];
  for (const [role, clearance] of [
    ["reader", "red"],
    ["admin", "amber"],
  ]) {
    const user = await server.user(admin.owner, role, { clearance });
    for (const call of calls) expect(await user.refused(401, ...call)).toContain("personal data");
  }
  const circle = await server.community([admin, "admin", "red"], [stranger, "admin", "red"]);
  const counts = [admin, stranger].map(
    async ({ client }) => (await client.traffic.show("lure.example", {}, circle)).count,
  );
  expect(await Promise.all(counts)).toEqual([1, 0]);
  expect(await admin.refused(400, "DELETE", `/v2/traffic?owner=${enc(circle)}`)).toContain("is a community");
});

test("a forgotten client stays forgotten when its log is sent again, and after all is forgotten the log counts anew", async () => {
  const { admin, cli, show } = await team();
  const lines = [
    proxied("10.1.2.3", "both.example"),
    proxied("10.1.2.4", "both.example", daysAgo(3)),
    proxied("10.1.2.3", "own.example"),
  ];
  const log = tempFile("log", lines.join(""));
  await cli("traffic", "add", log);
  expect(await cli("traffic", "forget", "--client", "::ffff:10.1.2.3")).toMatchObject({
    client: "10.1.2.3",
    values: 2,
  });
  await cli("traffic", "add", log);
  expect(await show("both.example")).toMatchObject({ count: 1, clients: ["10.1.2.4"], lastSeen: iso(daysAgo(3)) });
  expect((await show("own.example")).count).toBe(0);
  expect((await admin.call("GET", "/v2/audit")).text).not.toContain("10.1.2.3");
  await cli("traffic", "forget");
  expect((await show("both.example")).count).toBe(0);
  expect((await cli("traffic", "add", log)).lines).toBe(3);
});

test("a hunt records each line once for each indicator, with its client for those who may see clients", async () => {
  const { admin, cli } = await team();
  const host = await admin.host("lure.example");
  const [twice, late] = [proxied("10.1.2.3", "cdn.lure.example"), proxied("10.1.2.4", "lure.example", daysAgo(2))];
  const text = twice + twice + proxied("10.1.2.3", "later.example") + late;
  const record = (content) => cli("hunt", tempFile("log", content), "--record", "--sensor", "proxy");
  expect(await record(text.slice(0, -5))).toMatchObject({ recorded: 3, repeated: 0 });
  await admin.host("later.example");
  expect(await record(gzipSync(text))).toMatchObject({ recorded: 1, repeated: 3 });
  expect((await admin.get(`${host}/observationCount`)).observationCount).toMatchObject({
    count: 3,
    lastObserved: iso(daysAgo(1)),
  });
  const hits = async () =>
    (await admin.client.traffic.recorded("hosts", "lure.example")).map(({ client, sensor, count }) => [
      client,
      sensor,
      count,
    ]);
  expect(await hits()).toEqual([
    ["10.1.2.3", "proxy", 2],
    ["10.1.2.4", "proxy", 1],
  ]);
  expect((await admin.call("GET", `${host}/observations?includeAdditional=true`)).text).not.toContain("10.1.2");
  await cli("traffic", "forget", "--client", "10.1.2.3");
  expect(await hits()).toEqual([
    [undefined, "proxy", 2],
    ["10.1.2.4", "proxy", 1],
  ]);
});

test("hits on a community's indicator count for all its members, and their clients for one organization", async () => {
  const [ours, theirs, reader] = [await server.org(), await server.org(), await server.org()];
  const circle = await server.community([ours, "editor", "red"], [theirs, "admin", "red"], [reader, "reader", "red"]);
  const { host } = await theirs.post(`/v2/indicators/hosts?owner=${enc(circle)}`, { hostName: "lure.example" });
  const hit = { indicatorId: host.id, ownerName: circle, line: "one", client: "10.1.2.3" };
  expect(await ours.client.traffic.record([hit, hit])).toEqual({ recorded: 1, repeated: 1, refused: 0 });
  expect(await reader.client.traffic.record([hit])).toEqual({ recorded: 0, repeated: 0, refused: 1 });
  const seenBy = async ({ client }) =>
    (await client.traffic.recorded("hosts", "lure.example", circle)).map((one) => one.client);
  expect([await seenBy(ours), await seenBy(theirs)]).toEqual([["10.1.2.3"], []]);
  expect(
    (await theirs.get(`/v2/indicators/hosts/lure.example/observationCount?owner=${enc(circle)}`)).observationCount
      .count,
  ).toBe(1);
});
