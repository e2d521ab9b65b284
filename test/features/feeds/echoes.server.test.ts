import { describe, expect, test } from "vitest";
import { unique } from "../../support/helpers.ts";
import { uuid } from "../../support/peers/servers.ts";
import { TaxiiClient } from "../../support/peers/taxii.ts";
import { startPeers } from "../../support/server.ts";

// Three processes, each with a database of its own.
const servers = await startPeers(3);

/** Each gives the settings of a feed that pulls what the organization shares. */
const WAYS = {
  async TAXII(server, analyst) {
    const { authorization } = await TaxiiClient.add(server, analyst.owner, { clearance: "amber" });
    const { body } = await server.fetch("/taxii2/main/collections/", { headers: { authorization } });
    const url = `${server.url}/taxii2/main/collections/${body.collections[0].id}/`;
    return { url, header: [`Authorization: ${authorization}`] };
  },
  async "a MISP feed"(_server, analyst) {
    const { list } = await analyst.post("/v2/lists", { name: "out", types: ["Host"], format: "misp-feed" });
    return { url: list.url };
  },
  async "MISP's API"(server, analyst) {
    const fields = { userName: unique("misp-"), organization: analyst.owner, role: "reader", clearance: "amber" };
    const { user } = await server.admin.post("/v2/admin/users", { ...fields, kind: "misp" });
    return { url: server.url, format: "misp-server", header: [`Authorization: ${user.key}`] };
  },
};

async function site(server, way) {
  const analyst = await server.org();
  const shared = await WAYS[way](server, analyst);
  return Object.assign(analyst, {
    shared,
    feeds: [],
    async pullFrom(other) {
      await analyst.post("/v2/feeds", { name: other.owner, ...other.shared });
      analyst.feeds.push(other.owner);
    },
    brings: (text, options) => analyst.client.intake.import(text, options),
    takesBack: ({ id }) => analyst.client.intake.undo(id),
  });
}

const sites = (...ways) => Promise.all(ways.map((way, index) => site(servers[index], way)));

/** Runs every feed, round after round, until a whole round finds that no server has anything new. */
async function settle(all) {
  for (let round = 0; round < 12; round++) {
    const runs = await Promise.all(
      all.flatMap(({ feeds, client }) => feeds.map((name) => client.intake.runFeed(name))),
    );
    expect(runs.flatMap(({ failure }) => failure ?? [])).toEqual([]);
    if (runs.every(({ notModified }) => notModified)) return;
  }
  throw new Error("The servers never stop changing each other.");
}

async function heldBy(all) {
  await settle(all);
  return Promise.all(all.map(async (one) => (await one.summaries()).join(" ")));
}

describe.for(Object.keys(WAYS))("over %s", (way) => {
  test("two servers converge, keep markings, and keep only what one of them still has itself", async () => {
    const both = await sites(way, way);
    const [a, b] = both;
    await a.pullFrom(b);
    await b.pullFrom(a);
    const [alone, common] = [await a.brings("alone.example", { label: "TLP:AMBER" }), await a.brings("common.example")];
    await a.brings("secret.example", { label: "TLP:RED" });
    const theirs = await b.brings("common.example");
    expect(await heldBy(both)).toEqual(["alone.example common.example secret.example", "alone.example common.example"]);
    const { securityLabel } = await b.get("/v2/indicators/hosts/alone.example/securityLabels");
    expect(securityLabel).toMatchObject([{ name: "TLP:AMBER" }]);
    expect((await a.get("/v2/indicators/hosts/alone.example/sources")).source).toMatchObject([{ kind: "import" }]);

    await a.takesBack(alone);
    await a.takesBack(common);
    expect(await heldBy(both)).toEqual(["common.example secret.example", "common.example"]);
    await b.takesBack(theirs);
    expect(await heldBy(both)).toEqual(["secret.example", ""]);
  });
});

test("a value dies in a ring of three, unless a person on the way keeps it active", async () => {
  const ring = await sites("TAXII", "a MISP feed", "MISP's API");
  const [a, b] = ring;
  for (const [index, one] of ring.entries()) await one.pullFrom(ring.at(index - 1));
  const brought = await a.brings("kept.example\nlost.example");
  expect(await heldBy(ring)).toEqual(Array(3).fill("kept.example lost.example"));
  await b.put("/v2/indicators/hosts/kept.example", { activeLocked: true });
  await a.takesBack(brought);
  expect(await heldBy(ring)).toEqual(Array(3).fill("kept.example"));
});

test("a value dies where each of three servers pulls from both of the others", async () => {
  const all = await sites("TAXII", "MISP's API", "MISP's API");
  for (const one of all) for (const other of all) if (other !== one) await one.pullFrom(other);
  const brought = await all[0].brings("lost.example");
  expect(await heldBy(all)).toEqual(Array(3).fill("lost.example"));
  await all[0].takesBack(brought);
  expect(await heldBy(all)).toEqual(["", "", ""]);
});

test("an event that two servers both have lasts until both have taken it back", async () => {
  const both = await sites("MISP's API", "MISP's API");
  const [a, b] = both;
  await a.pullFrom(b);
  await b.pullFrom(a);
  const event = (timestamp, deleted) => {
    const Attribute = [{ uuid: uuid(2), type: "domain", value: "common.example", to_ids: true, timestamp, deleted }];
    return JSON.stringify({ Event: { uuid: uuid(1), info: "Lure", published: true, timestamp, Attribute } });
  };
  const [, theirs] = [await a.brings(event(1_700_000_000)), await b.brings(event(1_700_000_000))];
  await settle(both);
  await a.brings(event(1_700_000_100, true));
  expect(await heldBy(both)).toEqual(["common.example", "common.example"]);
  await b.takesBack(theirs);
  expect(await heldBy(both)).toEqual(["", ""]);
});
