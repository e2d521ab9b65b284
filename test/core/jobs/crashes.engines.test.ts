// kill -9 of the real process, in the middle of each kind of write.

import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { asSoonAs, range, until } from "../../support/helpers.ts";
import { readTables } from "../../support/inside/tables.ts";
import {
  expectAppliedOnce,
  firstChunk,
  hostNames,
  JOB_SIZE,
  killMidJob,
  restartAfterKill,
  SMALL_CHUNKS,
  sourced,
} from "../../support/jobs.ts";
import { startFeedHost } from "../../support/peers/feed-host.ts";
import { serveTaxii, stixHost } from "../../support/peers/servers.ts";
import { isFullRun } from "../../support/run/full-run.ts";
import { command, newServer } from "../../support/server.ts";

const server = await (await newServer(SMALL_CHUNKS)).start();

const ended = (read) => until("the job to end", async () => ((await read()).dateFinished ? read() : undefined));

test("no acknowledged write is lost", async () => {
  const team = await server.org();
  const acknowledged = [];
  for (const round of range(2)) {
    const writers = range(4).map(async (writer) => {
      for (let index = 0; ; index++)
        acknowledged.push((await team.host(`r${round}-w${writer}-${index}.example`)).split("/").pop());
    });
    const stopped = Promise.allSettled(writers);
    await until("some writes", () => acknowledged.length > 30 * (round + 1));
    await server.stop("SIGKILL");
    await stopped;
    await restartAfterKill(server);
  }
  const stored = await team.summaries();
  expect(stored).toEqual(expect.arrayContaining(acknowledged));
  expect(await team.count()).toBe(stored.length);
});

test("a batch goes on, and applies each record once", async () => {
  const team = await server.org();
  const id = await team.client.submitBatch(sourced("batch"));
  await firstChunk(team);
  await killMidJob(server);
  await restartAfterKill(server);
  expect(await team.client.finishBatch(id)).toMatchObject({ successCount: JOB_SIZE, errorCount: 0 });
  await expectAppliedOnce(team);
});

test.runIf(isFullRun)("an import goes on and counts each line once, and so does its undo", async () => {
  const team = await server.org();
  const { id } = (await team.post("/v2/imports", Buffer.from(`${hostNames("import").join("\n")}\nnot a value\n`)))
    .import;
  const read = async () => (await team.get(`/v2/imports/${id}`)).import;
  await firstChunk(team);
  await killMidJob(server);
  await restartAfterKill(server);
  expect(await ended(read)).toMatchObject({
    status: "completed",
    created: JOB_SIZE,
    updated: 0,
    counts: { Host: JOB_SIZE },
    rejectedCount: 1,
  });

  const undoing = team.call("POST", `/v2/imports/${id}/undo`).catch(() => {});
  await asSoonAs("the first deletions", async () => (await team.count()) < JOB_SIZE);
  await killMidJob(server);
  await undoing;
  await restartAfterKill(server);
  await until("the undo to end", async () => (await read()).status === "undone");
  expect([(await read()).undo, await team.count()]).toMatchObject([{ deleted: JOB_SIZE, kept: 0 }, 0]);
});

test("a feed's run goes on with the file that it had fetched", async () => {
  const [team, feedHost] = [await server.org(), await startFeedHost()];
  await server.set("feedsAllowPrivate", true);
  await team.post("/v2/feeds", { name: "hosts", url: feedHost.serve("hosts", hostNames("feed").join("\n")) });
  const { id } = (await team.post("/v2/feeds/hosts/runs")).run;
  await firstChunk(team);
  await killMidJob(server);
  feedHost.serve("hosts", "changed-meanwhile.example");
  await restartAfterKill(server);
  const run = await ended(async () => (await team.get(`/v2/feeds/hosts/runs/${id}`)).run);
  expect(run).toMatchObject({ status: "completed", created: JOB_SIZE, withdrawn: 0 });
  expect(await team.count()).toBe(JOB_SIZE);
});

test("a pull from a TAXII server goes on from its cursor", async () => {
  const [team, peer] = [await server.org(), await serveTaxii()];
  for (const number of range(8)) peer.add(stixHost(number));
  await server.set("feedsAllowPrivate", true);
  const killed = new Promise((resolve) => {
    peer.instead = ({ searchParams }) => {
      if (searchParams.get("next") === "6") resolve(server.stop("SIGKILL"));
    };
  });
  await team.post("/v2/feeds", { name: "peer", url: peer.url, paused: true });
  const { id } = (await team.post("/v2/feeds/peer/runs")).run;
  await killed;
  [peer.instead, peer.asked.length] = [undefined, 0];
  await restartAfterKill(server);
  const run = await ended(async () => (await team.get(`/v2/feeds/peer/runs/${id}`)).run);
  expect([run.created, peer.asked.length]).toEqual([8, 2]);
});

test("an upload that is cut off leaves the old file, and its own chunks are cleared away", async () => {
  const team = await server.org();
  const { id } = (await team.post("/v2/groups/documents", { name: "Report", fileName: "report.txt" })).document;
  await team.post(`/v2/groups/documents/${id}/upload`, Buffer.from("the first version"));
  const body = new PassThrough();
  body.write(randomBytes(3_000_000));
  const upload = team.call("PUT", `/v2/groups/documents/${id}/upload`, body).catch(() => "cut off");
  const staged = () => server.sql("select id from blob where item_id is null and job_id is null and size > 0");
  await asSoonAs("the first chunks", async () => (await staged()).length);
  await server.stop("SIGKILL");
  expect(await upload).toBe("cut off");

  await server.sql("update blob set touched_at = 0");
  await server.sql("update job set run_at = 0 where kind = 'upkeep'");
  await restartAfterKill(server);
  expect((await team.call("GET", `/v2/groups/documents/${id}/download`)).text).toBe("the first version");
  await until("the chunks to go", async () => (await staged()).length === 0);
});

test("after all that, the database agrees with itself", async () => {
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
  await server.stop();
});

test.runIf(isFullRun)(
  "a migration that is cut off leaves nothing behind, and the next start does it whole",
  async () => {
    const fresh = await newServer();
    const dieMidway = new URL("../../support/preload/die-in-migration.mjs", import.meta.url).href;
    const args = ["--import", dieMidway, command, "serve", "--data", fresh.data, "--port", "0"];
    const [, signal] = await once(spawn(process.execPath, args, { env: { ...process.env, ...fresh.env } }), "exit");
    expect(signal).toBe("SIGKILL");
    expect(await readTables(fresh)).toEqual({});
    await fresh.start();
    await fresh.admin.host("first.example");
  },
);
