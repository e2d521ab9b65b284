import { expect, test } from "vitest";
import { record, sleep, until } from "../../support/helpers.ts";
import { startServer } from "../../support/server.ts";

const server = await startServer();

async function upkeepWith(settings) {
  for (const [key, value] of Object.entries(settings)) await server.set(key, value);
  await sleep(20);
  const isIdle = async () =>
    (await server.sql("select id from job where kind = 'upkeep' and run_at > 0 and lease is null")).length;
  await until("the last upkeep to end", isIdle);
  await server.sql("update job set run_at = 0 where kind = 'upkeep'");
  await until("the upkeep", isIdle);
}

const team = await server.org();
await team.host("stays.example");
const gone = await team.host("gone.example");
const { cursor } = await team.get("/v2/changes");
await team.delete(gone);
const finished = await team.batch([record("batch.example")]);
const { batchId: empty } = await team.post("/v2/batch", {});
const imported = await team.client.intake.import("imported.example\n");

test("by default, nothing recent is forgotten", async () => {
  await upkeepWith({});
  expect(await team.count("/v2/indicators/deleted")).toBe(1);
  for (const id of [finished.id, empty]) await team.get(`/v2/batch/${id}`);
  expect(await server.admin.refused(400, "PUT", "/v2/admin/settings/auditRetention", { value: 30 })).toContain("90d");
});

test("finished and never-uploaded jobs go, and an import can still be undone", async () => {
  await upkeepWith({ jobRetention: "0.01s", emptyJobRetention: "0.01s" });
  for (const id of [finished.id, empty]) await team.refused(404, "GET", `/v2/batch/${id}`);
  expect((await team.client.intake.undo(imported.id)).undo).toMatchObject({ deleted: 1 });
});

test("a deletion is kept for as long as the audit trail speaks of it", async () => {
  await upkeepWith({ tombstoneRetention: "0.01s", auditRetention: "forever" });
  expect(JSON.stringify(await team.get("/v2/audit"))).toContain("gone.example");
});

test("a reader who would miss a forgotten deletion is told so, and a new reader is not", async () => {
  await upkeepWith({ auditRetention: "0.01s" });
  expect([await team.count("/v2/audit"), await team.count("/v2/indicators/deleted")]).toEqual([0, 0]);
  expect(await team.refused(410, "GET", `/v2/changes?cursor=${cursor}`)).toContain("too old");
  expect(await team.refused(410, "GET", "/v2/indicators/deleted?deletedSince=2020-01-01")).toContain(
    "tombstoneRetention",
  );

  const first = await team.get("/v2/changes?resultLimit=1");
  const second = await team.get(`/v2/changes?cursor=${first.cursor}`);
  expect([...first.change, ...second.change].map(({ summary }) => summary)).toEqual(["stays.example", "batch.example"]);
  expect((await team.get(`/v2/changes?cursor=${second.cursor}`)).change).toEqual([]);
});

test("a list forgets old departures, drops its rows when it is removed, and misses no forgotten deletion", async () => {
  const [first, second] = [await team.host("first.example"), await team.host("second.example")];
  const { list } = await team.post("/v2/lists", { name: "dns", types: "Host" });
  const { list: removed } = await team.post("/v2/lists", { name: "removed", types: "Host" });
  await team.delete("/v2/lists/removed");
  const at = new Date().toISOString();
  await sleep(5);
  await team.put(first, { active: false });
  expect((await team.get("/v2/lists/dns/history?value=first.example")).event).toHaveLength(2);
  await team.delete(second);

  await upkeepWith({ listHistoryRetention: "0.01s" });
  expect(await team.count("/v2/indicators/deleted")).toBe(0);
  expect((await server.fetch(list.url)).text).toBe("batch.example\nstays.example\n");
  expect((await team.get("/v2/lists/dns/history?value=first.example")).event).toEqual([]);
  expect(await team.refused(410, "GET", `/v2/lists/dns/members?at=${at}`)).toContain("listHistoryRetention");
  for (const table of ["list_member", "list_state"]) {
    expect(await server.sql(`select list_id from ${table} where list_id = ${removed.id}`)).toEqual([]);
  }
});

test("an old alert goes, and a watch forgets the items that were deleted", async () => {
  const [kept, deleted] = [await team.host("kept.watched.example"), await team.host("deleted.watched.example")];
  await team.client.watches.add({ name: "Ours", filters: "within=watched.example" });
  await team.delete(deleted);
  await team.post("/v2/tasks", { name: "Late", dueDate: "2020-01-01" });
  await upkeepWith({});
  expect(await team.count("/v2/alerts")).toBe(1);
  expect(await server.sql("select item_id from watch_match")).toEqual([{ item_id: (await team.get(kept)).host.id }]);
  await upkeepWith({ alertRetention: "0.01s" });
  expect(await server.sql("select id from alert")).toEqual([]);
});
