import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { decodeBackup, encodeBackup } from "../../../src/formats/backup/backup-file.ts";
import { bufferSource, collect } from "../../../src/io/bytes.ts";
import { until } from "../../support/helpers.ts";
import { readTables } from "../../support/inside/tables.ts";
import { expectAppliedOnce, firstChunk, JOB_SIZE, SMALL_CHUNKS, sourced } from "../../support/jobs.ts";
import { startFeedHost } from "../../support/peers/feed-host.ts";
import { fillStore } from "../../support/seeding/fill.ts";
import { command, engine, newServer, Server, sharedServer, tempFile, tempPath } from "../../support/server.ts";

const server = await (await newServer(SMALL_CHUNKS)).start();
const other = await sharedServer();
const { analyst, listUrl } = await fillStore(server, await startFeedHost());
const sample = randomBytes(3_500_000);
const { document } = await analyst.post("/v2/groups/documents", { name: "Sample", fileName: "sample.bin" });
await analyst.post(`/v2/groups/documents/${document.id}/upload`, sample);

async function backupOf(source) {
  const file = tempPath("backup");
  await source.cli("backup", file);
  return file;
}
const file = await backupOf(server);

/** A whole backup whose lines `edit` has changed. */
async function rewritten(edit) {
  const lines = [];
  for await (const line of decodeBackup(bufferSource(readFileSync(file)))) lines.push(line);
  return tempFile("backup", await collect(encodeBackup(edit(lines))));
}

async function refusal(target, ...args) {
  const { code, stderr } = await target.runHere(...args);
  expect([code, stderr.trim().split("\n").length]).toEqual([1, 1]);
  return stderr;
}

test("every row of every table survives the move to SQLite and back", async () => {
  await server.stop();
  const [there, back] = [new Server(), await newServer()];
  await there.cli("restore", await backupOf(server));
  await back.cli("restore", await backupOf(there));

  const [before, after] = [await readTables(server), await readTables(back)];
  // These fill only with the passing of a day, or a DNS resolver.
  const unfilled = ["dns_watch", "owner_metric"];
  // This holds only where a paged search has come to, and only on PostgreSQL.
  unfilled.push("misp_bookmark");
  // This is emptied a few seconds after an upload.
  unfilled.push("traffic_news");
  expect(Object.keys(before).filter((name) => before[name].length === 0 && !unfilled.includes(name))).toEqual([]);
  const restores = after.audit.filter((row) => row.includes("Restore a backup"));
  expect(restores).toHaveLength(2);
  after.audit = after.audit.filter((row) => !restores.includes(row));
  for (const tables of [before, after]) tables.installation[0] = tables.installation[0].replace(/"last_write":\d+/, "");
  expect(after).toEqual(before);
  await server.start();
});

test("a backup into a pipe that nobody reads lets go of the database, and is still whole", async () => {
  // With the sample, this is more than the command keeps in memory.
  const { id } = (await analyst.post("/v2/groups/documents", { name: "More", fileName: "more.bin" })).document;
  await analyst.post(`/v2/groups/documents/${id}/upload`, sample);
  const env = { PATH: process.env.PATH, ...server.env };
  const backup = spawn(process.execPath, [command, "backup", "-", "--data", server.data], { env });
  onTestFinished(() => void backup.kill());
  await once(backup.stdout, "readable");
  await analyst.delete(`/v2/groups/documents/${id}`);

  async function isLogFree() {
    if (engine === "postgres") {
      const others = "datname = current_database() and pid <> pg_backend_pid()";
      return (
        (await server.sql(`select 1 from pg_stat_activity where ${others} and backend_xmin is not null`)).length === 0
      );
    }
    const [{ busy, log, checkpointed }] = await server.sql("pragma wal_checkpoint(passive)");
    return !busy && log === checkpointed;
  }
  await until("the snapshot to end", isLogFree);
  expect(backup.exitCode).toBeNull();
  const bytes = await collect(backup.stdout);
  expect(bytes.length).toBeGreaterThan(2 * sample.length);
  await server.cli("restore", "--check", tempFile("backup", bytes));
});

test("a restored server has the same keys, certificate, files and block lists, and gives out new ids", async () => {
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const copy = await newServer();
  await copy.cli("restore", file);
  expect(readdirSync(copy.data)).toEqual(expect.arrayContaining(["admin.json", "cert.pem", "secret.key"]));
  await copy.start();
  const there = analyst.at({ url: copy.url, caFile: server.caFile });
  expect((await there.call("GET", `/v2/groups/documents/${document.id}/download`)).bytes.equals(sample)).toBe(true);
  expect((await copy.fetch(listUrl)).text).toContain("kept.example");
  expect((await there.post("/v2/groups/threats", { name: "New" })).threat.id).toBeGreaterThan(document.id + 1);
  expect((await copy.cli("api", "GET", "/v2/whoami")).data.user.instanceAdmin).toBe(true);
  await copy.stop();
});

test("a backup taken in the middle of a job is of one moment, and the job ends in the copy", async () => {
  const team = await server.org();
  const id = await team.client.submitBatch(sourced("backed-up"));
  await firstChunk(team);
  const taken = await backupOf(server);
  const copy = await newServer();
  await copy.cli("restore", taken);
  expect(await copy.sql("select id from job where lease is not null")).toEqual([]);
  expect(await copy.sql(`select state from job where id = ${id}`)).not.toEqual([{ state: "completed" }]);
  expect(await copy.cli("doctor")).toMatchObject({ ok: true });
  await copy.start();
  expect(await team.at(copy).client.finishBatch(id)).toMatchObject({ successCount: JOB_SIZE, errorCount: 0 });
  await expectAppliedOnce(team.at(copy));
  await copy.stop();
});

test("a damaged, cut-off, foreign or newer file is refused before anything is written", async () => {
  const bytes = readFileSync(file);
  const flipped = Buffer.from(bytes);
  flipped[bytes.length >> 1] ^= 1;
  const target = await newServer();
  for (const [content, words] of [
    [flipped, "damaged or cut off"],
    [bytes.subarray(0, -1), "damaged or cut off"],
    [bytes.subarray(0, 25), "damaged or cut off"],
    ["", "not a threatkeep backup"],
    [readFileSync(await rewritten(([header, ...pages]) => [{ ...header, schema: 999 }, ...pages])), "newer release"],
  ]) {
    expect(await refusal(target, "restore", tempFile("backup", content))).toContain(words);
  }
  expect(existsSync(target.data)).toBe(false);
  expect(await target.cli("restore", file, "--check")).toMatchObject({ takenAt: expect.any(String) });
});

test("a restore that fails at its last row leaves nothing, and can be tried again", async () => {
  const target = await newServer();
  await refusal(target, "restore", await rewritten((lines) => [...lines, lines.at(-1)]));
  expect(await readTables(target)).toEqual({});
  expect(existsSync(join(target.data, "secret.key"))).toBe(false);
  await target.cli("restore", file);
  expect(await refusal(target, "restore", file)).toContain("never overwrites data");
});

test("neither command overwrites an installation", async () => {
  const them = await other.org();
  await them.host("theirs.example");
  expect(await refusal(other, "restore", file)).toContain("never overwrites data");
  expect(await refusal(other, "backup", join(other.data, "secret.key"))).toContain("belongs to the installation");
  expect(await them.summaries()).toEqual(["theirs.example"]);
  expect(await refusal(new Server(), "backup", tempPath("backup"))).toContain("no database");
});

test("an administrator who lost the key gets a new one on the server's machine, while it runs", async () => {
  const lost = server.admin;
  rmSync(join(server.data, "admin.json"));
  expect(await refusal(server, "recover", analyst.userName)).toContain("not an enabled instance administrator");
  await server.cli("recover");
  await lost.refused(403, "GET", "/v2/whoami");
  expect((await server.cli("audit", "--instance"))[0].action).toContain("Recover a key");
});

describe("doctor", () => {
  const problems = async (target, ...flags) =>
    JSON.parse((await target.runHere("doctor", "--json", ...flags)).stdout).findings;

  test("finds nothing wrong with a running server", async () => {
    await until(
      "the jobs to end",
      async () => (await server.sql("select id from job where state = 'running' and owner_id > 0")).length === 0,
    );
    expect((await server.runHere("doctor")).stdout).toContain("All is well");
  });

  test("names each kind of damage, and mends the counters", async () => {
    const patient = await newServer();
    await patient.cli("restore", file);
    const [{ id }] = await patient.sql("select id from item where name = 'kept.example'");
    for (const statement of [
      "update counter set total = total + 1 where type = 'URL'",
      `update item_key set key = 'other.example' where item_id = ${id}`,
      `update claim set source_id = source_id + 999999 where item_id = ${id}`,
      `update attribute set level = 4 where item_id = ${id}`,
      `update item set changed_at = changed_at * 2 where id = ${id}`,
      "delete from blob_chunk where position = 1",
    ]) {
      await patient.sql(statement);
    }
    const checks = (findings) => findings.map(({ check }) => check).sort();
    const found = await problems(patient);
    expect(checks(found)).toEqual(["blobs", "claims", "claims", "counters", "keys", "levels", "stamps"]);
    expect(found.find(({ check }) => check === "keys")).toMatchObject({ count: 1, examples: [id] });
    expect(checks(await problems(patient, "--repair"))).toEqual([
      "blobs",
      "claims",
      "claims",
      "keys",
      "levels",
      "stamps",
    ]);
    expect(await refusal(patient, "doctor")).toContain("contradicts itself");
  });
});
