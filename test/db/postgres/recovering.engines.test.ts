import { sql } from "kysely";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { connectEngine } from "../../../src/db/open.ts";
import { outageOf } from "../../../src/db/outage.ts";
import { range, until } from "../../support/helpers.ts";
import { startRelay } from "../../support/peers/relay.ts";
import { startCluster } from "../../support/run/postgres.ts";
import { createDatabase, engine, Server, tuned } from "../../support/server.ts";

const PATIENCE = 2000;

const serverOn = (THREATKEEP_DATABASE_URL, env) => new Server({ env: { THREATKEEP_DATABASE_URL, ...env } });
const succeeds = (promise) => promise.then(() => true).catch(() => false);
const outcomeOf = (promise) => promise.then(() => "done", outageOf);

async function open(url) {
  const opened = await connectEngine({ url, folder: "", patience: PATIENCE });
  onTestFinished(() => opened.close());
  return opened;
}

async function startPair() {
  const primary = await startCluster();
  onTestFinished(primary.remove);
  const standby = await startCluster({ standbyOf: primary });
  onTestFinished(standby.remove);
  return [primary, standby];
}

describe.runIf(engine === "postgres")("PostgreSQL", () => {
  test("a write that goes silent while reads work gets a 503, frees its owner, and jobs go on", async () => {
    const relay = await startRelay(await createDatabase());
    const server = await serverOn(relay.url, tuned({ patience: PATIENCE })).start();
    onTestFinished(() => server.stop());
    const team = await server.org();
    // The write has the owner's lock by the time that it names the host.
    relay.silenceAt = /insert into.*silent\.example/s;
    const refusal = team.refused(503, "POST", "/v2/indicators/hosts", { hostName: "silent.example" });
    expect(await team.count()).toBe(0);
    expect(await refusal).toContain("cannot be reached");

    const leftBehind = `select 1 from pg_stat_activity where datname = current_database()
      and state = 'idle in transaction' and state_change < now() - interval '1 second'`;
    await until("its transaction to end", async () => (await server.sql(leftBehind)).length === 0);
    await team.client.batch({ indicator: [{ type: "Host", summary: "afterwards.example" }] });
    expect(await team.summaries()).toEqual(["afterwards.example"]);
  });

  test("every pool gives up a silent query, and none gives up a long one", async () => {
    const relay = await startRelay(await createDatabase());
    // Under another role, PostgreSQL hides what a connection is doing.
    const { reads, scans, transaction } = await open(`${relay.url}?options=-c%20role%3Dpg_read_all_data`);
    relay.silenceAt = /hush/;
    const inEachPool = (query) =>
      Promise.all([query.execute(reads), query.execute(scans), transaction((db) => query.execute(db))].map(outcomeOf));
    const [silent, long] = [inEachPool(sql`select 'hush'`), inEachPool(sql`select pg_sleep(${PATIENCE / 600})`)];
    expect(await silent).toEqual(["unreachable", "unreachable", "unreachable"]);
    expect(await long).toEqual(["done", "done", "done"]);
  });

  test("a server that answers no new connection either is given up", async () => {
    const relay = await startRelay(await createDatabase());
    const { reads } = await open(`${relay.url}?connect_timeout=3`);
    relay.silenceAt = /^/;
    expect(await outcomeOf(sql`select 1`.execute(reads))).toBe("unreachable");
    relay.silenceAt = undefined;
    expect(await outcomeOf(sql`select 1`.execute(reads))).toBe("done");
  });

  test("a long lock piles up no connections, even if they are cut while they wait", async () => {
    const url = await createDatabase();
    const [relay, holder] = [await startRelay(url), new pg.Client(url)];
    await holder.connect();
    onTestFinished(() => holder.end());
    await holder.query("create table item (id integer); commit; begin; lock table item");
    const { reads } = await open(relay.url);
    const waiting = async () =>
      (await holder.query("select pid from pg_locks where relation = 'item'::regclass and not granted")).rowCount;
    const readAll = (db, count) => Promise.all(range(count).map(() => outcomeOf(sql`table item`.execute(db))));

    expect(await readAll(reads, 12)).toEqual(Array(12).fill("locked"));
    expect(await waiting()).toBe(0);

    const { transaction } = await open(relay.url);
    const cutOff = outcomeOf(transaction((db) => sql`set lock_timeout = 0; table item`.execute(db)));
    await until("the write to wait", waiting);
    relay.cut();
    expect(await cutOff).toBe("unreachable");
    await until("the server to notice", async () => (await waiting()) === 0);
  });

  test("a node follows a failover, and a switch back that closes no connection", async () => {
    const [first, second] = await startPair();
    // The standby is named first, and the address does not ask for a primary.
    const server = await serverOn(first.url.replace("@", `@127.0.0.1:${second.port},`)).start();
    onTestFinished(() => server.stop());
    const team = await server.org();
    await team.host("before.example");

    first.stop("fast");
    await until("reads from the standby", () => succeeds(team.count()));
    await team.refused(503, "POST", "/v2/indicators/hosts", { hostName: "refused.example" });
    second.promote();
    await until("a write", () => succeeds(team.host("after.example")));
    await team.client.batch({ indicator: [{ type: "Host", summary: "job.example" }] });
    expect((await team.summaries()).sort()).toEqual(["after.example", "before.example", "job.example"]);

    // The old primary has never heard of the last two hosts, so the answer shows which server is read.
    await serverOn(second.url).sql("alter system set default_transaction_read_only = on");
    await serverOn(second.url).sql("select pg_reload_conf()");
    first.start();
    await until("a write to the first server", () => succeeds(team.host("back.example")));
    expect((await team.summaries()).sort()).toEqual(["back.example", "before.example"]);
    await until("health", async () => (await server.fetch("/healthz")).status === 200);
  });

  test("target_session_attrs chooses the server, and one name may move to another", async () => {
    const [primary, standby] = await startPair();
    const isStandby = async (db) => (await sql`select pg_is_in_recovery() as is`.execute(db)).rows[0].is;
    const both = primary.url.replace("@", `@127.0.0.1:${standby.port},`);
    const wanted = { "read-write": false, primary: false, "read-only": true, standby: true, "prefer-standby": true };
    for (const [target, expected] of Object.entries(wanted)) {
      expect(await isStandby((await open(`${both}?target_session_attrs=${target}`)).reads), target).toBe(expected);
    }

    const relay = await startRelay(standby.url);
    const { reads, transaction } = await open(relay.url);
    const write = () => outcomeOf(transaction((db) => sql`create temporary table t () on commit drop`.execute(db)));
    expect(await write()).toBe("failing");
    relay.target = primary.port;
    expect([await write(), await isStandby(reads)]).toEqual(["done", false]);
  });
});
