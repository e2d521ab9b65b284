import { randomBytes } from "node:crypto";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { asSoonAs, range, sleep, until } from "../../support/helpers.ts";
import { expectAppliedOnce, firstChunk, JOB_SIZE, killMidJob, sourced } from "../../support/jobs.ts";
import { startFeedHost } from "../../support/peers/feed-host.ts";
import { engine, newServer, Server, startServer, tuned } from "../../support/server.ts";

if (engine === "sqlite") {
  test("a second server on one folder is refused, until the first has gone", async () => {
    const first = await startServer();
    const second = new Server({ data: first.data });
    await expect(second.start()).rejects.toThrow(/Another server is already using .* use PostgreSQL/);
    await first.cli("owner", "add", "Still served");
    await first.stop("SIGKILL");
    await second.start();
  });
} else {
  const LEASE = 5000;
  // Each has a folder of its own, as on two machines, and both meet the empty database at once.
  const one = await newServer({
    THREATKEEP_SECRET: randomBytes(32).toString("hex"),
    ...tuned({ chunkSize: 5, lease: LEASE }),
  });
  const other = new Server({ env: one.env });
  await Promise.all([one.start(), other.start()]);

  test("any node serves any request, and a change of rights holds on all at once", async () => {
    const here = await one.org();
    const there = here.at(other);
    await Promise.all(range(40).map((index) => (index % 2 ? here : there).host(`both-${index >> 1}.example`)));
    expect([await here.count(), await there.count()]).toEqual([20, 20]);
    const { id } = (await here.post("/v2/groups/documents", { name: "Notes", fileName: "notes.txt" })).document;
    await there.post(`/v2/groups/documents/${id}/upload`, Buffer.from("from the other node"));
    expect((await here.call("GET", `/v2/groups/documents/${id}/download`)).text).toBe("from the other node");
    await other.cli("user", "disable", here.userName);
    await here.refused(403, "GET", "/v2/whoami");
  });

  test("a scheduled job runs once", async () => {
    const [team, feedHost] = [await one.org(), await startFeedHost()];
    await one.set("feedsAllowPrivate", true);
    await team.post("/v2/feeds", { name: "hourly", every: "1h", url: feedHost.serve("hourly", "fed.example") });
    await one.sql("update feed set next_run_at = 0");
    await firstChunk(team);
    // Long enough for each node to look at the schedule again.
    await sleep(4500);
    expect([feedHost.fetches["/hourly"], await team.count("/v2/feeds/hourly/runs")]).toEqual([1, 1]);
    expect(await one.sql("select kind from job where owner_id is null group by kind having count(*) > 1")).toEqual([]);
  });

  test("two nodes ingest for two owners at once", async () => {
    const [slow, quick] = [await one.org(), (await one.org()).at(other)];
    const gate = new pg.Client(one.env.THREATKEEP_DATABASE_URL);
    await gate.connect();
    onTestFinished(() => gate.end());
    await gate.query(`select pg_advisory_lock(7);
      create function held() returns trigger language plpgsql
        as $$ begin perform pg_advisory_xact_lock(7); return new; end $$;
      create trigger held after insert on item for each row when (new.name = 'slow-2.example') execute function held()`);
    const held = async () =>
      (await gate.query("select from pg_stat_activity where wait_event = 'advisory' and datname = current_database()"))
        .rowCount;

    // Only the first node can take the first job, and it is frozen in the middle of a chunk while the second job runs.
    await other.stop();
    const first = await slow.client.submitBatch(sourced("slow").slice(0, 20));
    await asSoonAs("the first job to be held", held);
    await other.start();
    one.process.kill("SIGSTOP");
    try {
      const second = await quick.client.submitBatch(sourced("quick").slice(0, 20));
      expect(await quick.client.finishBatch(second)).toMatchObject({ successCount: 20 });
      expect([await held(), await slow.at(other).count()]).toEqual([1, 0]);
    } finally {
      one.process.kill("SIGCONT");
      await gate.query("select pg_advisory_unlock(7)");
    }
    expect(await slow.client.finishBatch(first)).toMatchObject({ successCount: 20 });
    expect([await slow.count(), await quick.count()]).toEqual([20, 20]);
  });

  test("a node with another key is refused", async () => {
    const stranger = new Server({ env: { ...one.env, THREATKEEP_SECRET: "another key altogether" } });
    await expect(stranger.start()).rejects.toThrow("The encryption key is not this database's");
  });

  test("a dead node's job is taken over when its lease runs out", async () => {
    const team = await one.org();
    await other.stop();
    const id = await team.client.submitBatch(sourced("handover"));
    await firstChunk(team);
    await killMidJob(one);
    const [{ lease, remaining }] = await one.sql(
      `select lease, lease_until - (extract(epoch from now()) * 1000)::bigint as remaining from job where id = ${id}`,
    );
    expect(remaining).toBeLessThanOrEqual(LEASE);
    await other.start();
    await until(
      "the takeover",
      async () => (await one.sql(`select lease from job where id = ${id}`))[0].lease !== lease,
    );
    expect(await team.at(other).client.finishBatch(id)).toMatchObject({ successCount: JOB_SIZE, errorCount: 0 });
    await expectAppliedOnce(team.at(other));
  });
}
