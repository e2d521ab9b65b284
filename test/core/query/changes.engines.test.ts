import fc from "fast-check";
import { expect, test } from "vitest";
import { enc, pluck, range, record, sleep } from "../../support/helpers.ts";
import { label } from "../../support/lists.ts";
import { casesOf } from "../../support/run/full-run.ts";
import { engine, Server, sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const nodes = [
  server,
  engine === "postgres" ? await new Server({ data: server.data, env: server.env }).start() : server,
];
await server.set("privateIndicatorsEnabled", true);

/** A copy of an owner's indicators, kept as a real reader would keep it. */
class Mirror {
  items = new Map();
  /** Every entry that it was ever sent. */
  received = [];

  constructor(reader, query = {}) {
    Object.assign(this, { reader, query });
  }

  /** Reads to the end, and gives what was new. */
  async pull() {
    const start = this.received.length;
    for await (const { change, cursor } of this.reader.client.changes({ ...this.query, cursor: this.cursor })) {
      for (const entry of change) {
        if (entry.action === "delete") this.items.delete(entry.id);
        else this.items.set(entry.id, entry);
      }
      this.received.push(...change);
      this.cursor = cursor;
    }
    return this.received.slice(start);
  }
}

test("a reader is told of a deletion, and of a change", async () => {
  const analyst = await server.org();
  const [gone, kept] = [await analyst.host("gone.bad-host.com"), await analyst.host("kept.bad-host.com")];
  const mirror = new Mirror(analyst);
  const [first, second] = await mirror.pull();
  expect(first).toMatchObject({ action: "upsert", type: "Host", summary: "gone.bad-host.com" });

  await analyst.delete(gone);
  await analyst.put(kept, { rating: 4 });

  expect(await mirror.pull()).toEqual([
    { action: "delete", id: first.id },
    expect.objectContaining({ action: "upsert", id: second.id, summary: "kept.bad-host.com", rating: 4 }),
  ]);
  expect(await mirror.pull()).toEqual([]);
  expect(await analyst.summaries("/v2/indicators/deleted")).toEqual(["gone.bad-host.com"]);
});

test("a first pull holds nothing of what went before it, nor any group", async () => {
  const analyst = await server.org();
  await analyst.delete(await analyst.host("deleted.com"));
  await analyst.host("inactive.com", { active: false });
  await analyst.post("/v2/groups/threats", { name: "Not an indicator" });
  await analyst.batch(range(5).map((index) => record(`h${index}.com`)));
  const entries = await new Mirror(analyst, { resultLimit: 2 }).pull();
  expect(entries.map(({ summary }) => summary)).toEqual(range(5).map((index) => `h${index}.com`));
});

test("hiding is a delete only for those who lose sight, and what was never visible leaves no trace", async () => {
  const analyst = await server.org();
  const [all, amber] = [
    new Mirror(analyst),
    new Mirror(await server.user(analyst.owner, "reader", { clearance: "amber" })),
  ];
  const host = await analyst.host("turns-red.com");
  const [{ id }] = await amber.pull();
  await all.pull();

  await analyst.post(`${host}/${label("TLP:RED")}`);
  expect(await amber.pull()).toEqual([{ action: "delete", id }]);
  expect(pluck(await all.pull(), "action")).toEqual(["upsert"]);

  await analyst.batch(
    { indicator: [{ summary: "born-red.com", type: "Host", securityLabel: [{ name: "TLP:RED" }] }] },
    { version: "V2" },
  );
  await analyst.put("/v2/indicators/hosts/born-red.com", { active: false });
  await analyst.delete("/v2/indicators/hosts/born-red.com");
  await analyst.put(host, { rating: 2 });
  expect(await amber.pull()).toEqual([]);

  await analyst.delete(`${host}/${label("TLP:RED")}`);
  expect(await amber.pull()).toMatchObject([{ action: "upsert", id, rating: 2 }]);
});

test("a cursor that cannot give an exact copy is refused, with the remedy", async () => {
  const [analyst, other] = [await server.org(), await server.org()];
  const circle = await server.community([analyst, "reader", "red"]);
  const target = (cursor) => `/v2/changes?owner=${enc(circle)}&cursor=${cursor}`;
  const { cursor } = await analyst.get(target(""));
  await analyst.get(target(cursor));

  expect(await analyst.refused(400, "GET", target("12345"))).toMatch(/not one that this server gave out. Start again/);
  await analyst.refused(400, "GET", target((await other.get("/v2/changes")).cursor));
  const member = `/v2/admin/owners/${enc(circle)}/members/${analyst.userName}`;
  await server.admin.put(member, { role: "reader", clearance: "green" });
  expect(await analyst.refused(400, "GET", target(cursor))).toMatch(/clearance that you now have/);
});

const ACTIONS = ["create", "create", "delete", "rate", "off", "on", "hide", "show", "amber", "red", "unmark", "batch"];
const step = fc.record({ action: fc.constantFrom(...ACTIONS), host: fc.nat(7), number: fc.nat(5) });
const scripts = fc.array(fc.array(step, { minLength: 20, maxLength: 20 }), { minLength: 4, maxLength: 4 });

async function perform(writer, owner, { action, host, number }) {
  const hostName = `h${host}.com`;
  async function send(method, suffix, body) {
    const { status, text } = await writer.call(method, `/v2/indicators/hosts${suffix}?owner=${enc(owner)}`, body);
    // Another writer may have deleted the host, or shared it, after which it cannot turn private.
    expect([200, 201, action === "hide" ? 400 : 404], text).toContain(status);
  }
  const put = (body) => send("PUT", `/${hostName}`, body);
  const mark = (method, name) => send(method, `/${hostName}/${label(name)}`);
  const bulk = range(20).map((index) => record(`b${host + index}.com`, { rating: number }));
  await {
    create: () => send("POST", "", { hostName }),
    delete: () => send("DELETE", `/${hostName}`),
    rate: () => put({ rating: number }),
    off: () => put({ active: false }),
    on: () => put({ active: true }),
    hide: () => send("POST", "", { hostName, privateFlag: true }),
    show: () => put({ privateFlag: false }),
    amber: () => mark("POST", "TLP:AMBER"),
    red: () => mark("POST", "TLP:RED"),
    unmark: () => mark("DELETE", number % 2 ? "TLP:RED" : "TLP:AMBER"),
    batch: () => writer.batch(bulk, { owner, action: number === 0 ? "Delete" : "Create" }),
  }[action]();
}

test("every reader's copy equals its listing, whatever concurrent writers do between its pages", async () => {
  const [writer, outsider] = [await server.org(), await server.org()];
  const green = await server.user(outsider.owner, "reader");
  const brief = (entries) => entries.map(({ id, summary, rating }) => `${id} ${summary} ${rating}`).sort();

  const property = fc.asyncProperty(scripts, fc.integer({ min: 1, max: 7 }), async (plans, resultLimit) => {
    const owner = await server.community(
      [writer, "editor", "red"],
      [outsider, "reader", "amber"],
      [green, "reader", "green"],
    );
    const secret = await writer.post(`/v2/indicators/hosts?owner=${enc(owner)}`, {
      hostName: "never.com",
      privateFlag: true,
    });
    const mirrors = [writer, outsider, green].map(
      (user, index) => new Mirror(user.at(nodes[index % 2]), { owner, resultLimit }),
    );
    // One reader pulls only before and after, and so meets many changes to one indicator at once.
    const idle = new Mirror(outsider, { owner, resultLimit });
    let isWriting = true;
    const writers = plans.map(async (plan, index) => {
      for (const [count, one] of plan.entries()) {
        await perform(writer.at(nodes[index % 2]), owner, one);
        if (index === 0 && count === 8) await idle.pull();
      }
    });
    const readers = mirrors.map(async (mirror) => {
      // Without a pause, empty polls would crowd out the writers.
      while (isWriting) if ((await mirror.pull()).length === 0) await sleep(25);
    });
    const written = Promise.all(writers).finally(() => {
      isWriting = false;
    });
    await Promise.all([written, ...readers]);
    await writer.delete(`/v2/indicators/hosts/never.com?owner=${enc(owner)}`);

    for (const mirror of [...mirrors, idle]) {
      await mirror.pull();
      expect(brief([...mirror.items.values()])).toEqual(
        brief(await mirror.reader.all(`/v2/indicators?owner=${enc(owner)}`)),
      );
      expect(mirror.received.some(({ id }) => id === secret.host.id)).toBe(mirror === mirrors[0]);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: casesOf(2), endOnFailure: true });
});
