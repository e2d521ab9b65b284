// A server that starts on a full disk, with changes that no block list or TAXII reader has seen yet.
import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { pluck, until } from "../support/helpers.ts";
import { addList, label } from "../support/lists.ts";
import { startFeedHost } from "../support/peers/feed-host.ts";
import { TaxiiClient, titlesIn } from "../support/peers/taxii.ts";
import { isFullRun } from "../support/run/full-run.ts";
import { hasTool } from "../support/run/tools.ts";
import { plant, plantInstance } from "../support/seeding/plant.ts";
import { engine, preload, startServer } from "../support/server.ts";
import { apiRoutes, inParallel, pathsOf, queryFor } from "../support/sweep.ts";

/** SQLite's log is past its limit already. PostgreSQL's tables answer as they do when they cannot grow. */
async function restartOnFullDisk(server) {
  await server.stop("SIGKILL");
  if (engine === "sqlite") server.env.NODE_OPTIONS = preload("full-disk");
  else {
    await server.sql(`create function no_room() returns trigger language plpgsql as 'begin raise disk_full; end';
      do $$ declare name text; begin for name in select tablename from pg_tables where schemaname = 'public' loop
        execute format('create trigger no_room before insert or update on %I for each row execute function no_room()', name);
      end loop; end $$`);
  }
  await server.start();
}

const makeRoom = (server) =>
  engine === "sqlite"
    ? execFileSync("prlimit", [`--pid=${server.process.pid}`, "--fsize=unlimited"])
    : server.sql("drop function no_room cascade");

const OLD = ["deleted.example", "excluded.example", "hidden.example", "kept.example"];
const NEW = ["added.example", "kept.example"];

async function setUp() {
  const server = await startServer();
  await plantInstance(server);
  await server.admin.delete("/v2/admin/exclusions/Host/excluded.example");
  const [team, planter] = [await server.org(), await server.org()];
  const planted = await plant(planter, planter.owner, "planted", { feedHost: await startFeedHost() });
  for (const host of OLD) await team.host(host, { rating: 2 });
  const list = await addList(server, team, { types: ["Host"], clearance: "green", taxii: true });
  const bestOnly = await addList(server, team, { types: ["Host"], max: 1 });
  const taxii = await TaxiiClient.add(server, team.owner, { clearance: "green" });
  const [follower, listFollower] = [taxii.follow(), taxii.follow(list.name)];
  await Promise.all([follower.pull(), listFollower.pull(), bestOnly.lines()]);
  expect(await list.lines()).toEqual(OLD);

  await server.admin.post("/v2/admin/exclusions", { type: "Host", value: "excluded.example" });
  await follower.pull();
  await team.delete("/v2/indicators/hosts/deleted.example");
  await team.post(`/v2/indicators/hosts/hidden.example/${label("TLP:RED")}`);
  await team.host("added.example", { rating: 5 });
  await planter.post("/v2/groups/threats", { name: "Not yet indexed" });
  await restartOnFullDisk(server);
  return { server, team, planter, planted, list, bestOnly, taxii, follower, listFollower };
}

const canFillDisk = engine === "postgres" || hasTool("prlimit");
const { server, team, planter, planted, list, bestOnly, taxii, follower, listFollower } = canFillDisk
  ? await setUp()
  : {};

describe.runIf(canFillDisk)("after a start on a full disk", () => {
  test("writes get a 507", async () => {
    expect(await team.refused(507, "POST", "/v2/indicators/hosts", { hostName: "no.example" })).toContain("is full");
    expect(server.log).toContain("could not make the link that sets the console password");
  });

  test("a block list has all that was acknowledged, in any format, with a steady ETag", async () => {
    expect([await list.lines(), await bestOnly.lines()]).toEqual([NEW, ["added.example"]]);
    expect((await list.fetch("?format=rpz")).text.match(/^\w+\.example/gm).sort()).toEqual(NEW);
    const { etag } = (await list.fetch()).headers;
    expect((await list.fetch("", { "if-none-match": etag })).status).toBe(304);
  });

  test("a poll of TAXII 1.1 has all that was acknowledged", async () => {
    expect(
      titlesIn(await taxii.pollAll())
        .join(" ")
        .match(/\w+\.example/g)
        .sort(),
    ).toEqual(NEW);
  });

  test("a new reader of TAXII 2.1 gets what was offered before, less what has gone", async () => {
    for (const reader of [taxii.follow(), taxii.follow(list.name)]) {
      await reader.pull();
      expect(pluck(reader.live(), "name")).toEqual(["kept.example"]);
    }
    await Promise.all([follower.pull(), listFollower.pull()]);
  });

  test("every route that reads still answers, apart from the forecasts of a write", async () => {
    const reads = apiRoutes.filter(({ method, path }) => method === "GET" && !path.endsWith("/removalForecast"));
    // The families repeat one handler at many paths.
    const routes = isFullRun ? reads : [...new Map(reads.map((route) => [`${route.handle}`, route])).values()];
    const query = `${queryFor(planter.owner, "planted.example")}&q=planted`;
    const faults = [];
    await inParallel(
      routes.flatMap((route) => pathsOf(route, planted)),
      async (path) => {
        const { status } = await server.admin.call("GET", path + query);
        if (status >= 500) faults.push(`${status} ${path}`);
      },
    );
    expect(routes.length).toBeGreaterThan(50);
    expect(faults).toEqual([]);
    expect((await team.client.lookup(["added.example"]))[0].matches).toHaveLength(1);
  });

  test("once there is room, readers who came meanwhile have missed nothing, and jobs run", async () => {
    await makeRoom(server);
    await until("health", async () => (await server.fetch("/healthz?strict")).status === 200);
    await Promise.all([follower.pull(), listFollower.pull()]);
    // An owner's collection says nothing of an indicator that has become hidden.
    expect(pluck(follower.live(), "name")).toEqual([...NEW, "hidden.example"].sort());
    expect(pluck(listFollower.live(), "name")).toEqual(NEW);
    await team.batch({ indicator: [{ type: "Host", summary: "later.example" }] });
    expect(await list.lines()).toEqual([...NEW, "later.example"]);
    expect(await server.cli("doctor")).toMatchObject({ ok: true });
  });
});
