import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/helpers.ts";
import { expectAppliedOnce, firstChunk, JOB_SIZE, SMALL_CHUNKS, sourced } from "../support/jobs.ts";
import { startRelay } from "../support/peers/relay.ts";
import { hasTool } from "../support/run/tools.ts";
import { engine, newServer, Server } from "../support/server.ts";

const direct = await newServer(SMALL_CHUNKS);
const relay = engine === "postgres" && (await startRelay(direct.env.THREATKEEP_DATABASE_URL));
const server = await (relay
  ? new Server({ env: { ...direct.env, THREATKEEP_DATABASE_URL: relay.url } })
  : direct
).start();
const health = async () => (await server.fetch("/healthz?strict")).status;

/** SQLite's files may grow no further. PostgreSQL's tables answer as they do when they cannot. */
async function fillDisk() {
  if (engine === "sqlite") {
    const limit = (size) => execFileSync("prlimit", [`--pid=${server.process.pid}`, `--fsize=${size}:unlimited`]);
    limit(statSync(join(server.data, "threatkeep.db-wal")).size + 200_000);
    return () => limit("unlimited");
  }
  await direct.sql("create function no_room() returns trigger language plpgsql as 'begin raise disk_full; end'");
  for (const table of ["item", "blob_chunk"]) {
    await direct.sql(`create trigger no_room before insert on ${table} execute function no_room()`);
  }
  return () => direct.sql("drop function no_room cascade");
}

async function expectRecovery(team, batchId) {
  await until("health", async () => (await health()) === 200);
  // Spares the test the wait for a lease that could not be given back.
  await direct.sql(`update job set lease_until = 0 where id = ${batchId}`);
  expect(await team.client.finishBatch(batchId)).toMatchObject({ successCount: JOB_SIZE, errorCount: 0 });
  await expectAppliedOnce(team);
  await team.host("written-afterwards.example");
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
}

test.skipIf(engine === "sqlite" && !hasTool("prlimit"))(
  "on a full disk writes get a 507 and reads go on, and all recovers when there is room",
  async () => {
    const team = await server.org();
    const { id } = (await team.post("/v2/groups/documents", { name: "Big", fileName: "big.bin" })).document;
    const batchId = await team.client.submitBatch(sourced("full"));
    await firstChunk(team);
    const makeRoom = await fillDisk();

    expect(await team.refused(507, "POST", `/v2/groups/documents/${id}/upload`, randomBytes(5_000_000))).toContain(
      "disk is full",
    );
    expect(await server.fetch("/healthz")).toMatchObject({
      status: 200,
      text: expect.stringContaining("disk is full"),
    });
    expect(await team.count()).toBeLessThan(JOB_SIZE);
    await until("the job to meet the full disk", () => server.log.includes("will be tried again"));
    expect(await health()).toBe(503);

    await makeRoom();
    await expectRecovery(team, batchId);
  },
);

if (relay) {
  test("without its database the server answers 503, and goes on when it is back", async () => {
    const team = await server.org();
    const batchId = await team.client.submitBatch(sourced("cut"));
    await firstChunk(team);
    relay.cut();

    expect(await team.refused(503, "GET", "/v2/indicators")).toContain("database cannot be reached");
    await team.refused(503, "POST", "/v2/indicators/hosts", { hostName: "lost.example" });
    expect(await health()).toBe(503);

    relay.mend();
    await expectRecovery(team, batchId);
  });
}
