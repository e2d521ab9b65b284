import { expect, test } from "vitest";
import { describeChanges } from "../../../src/values/terms/changes.ts";
import { enc, pluck, range, record, until } from "../../support/helpers.ts";
import { addGroup, addTask, addVictim, idOf } from "../../support/items.ts";
import { restartAfterKill, SMALL_CHUNKS } from "../../support/jobs.ts";
import { RED, within } from "../../support/seeding/plant.ts";
import { newServer } from "../../support/server.ts";

const server = await newServer(SMALL_CHUNKS);
await server.start();

const ALL = { kind: "indicator", all: true };
const hosts = (count, fields = () => ({})) => range(count).map((index) => record(`h${index}.example`, fields(index)));
const run = (user, action, selection, more) => user.client.bulkActions.run({ action, selection, ...more });
const preview = (user, action, selection, more) => user.client.bulkActions.preview({ action, selection, ...more });

test("each action reaches every item of the filter across chunks, and no other", async () => {
  const user = await server.org();
  await user.batch(hosts(24, (index) => ({ rating: index % 2 ? 4 : 1 })));
  await user.indicator("files", { md5: "A".repeat(32), rating: 5 });
  const threat = await addGroup(user, "threats", { name: "Heron" });
  const high = { kind: "indicator", filters: ["rating>3"] };
  const expected = await user.summaries("/v2/indicators?filters=rating%3E3");
  expect(await preview(user, "tag", high, { tags: ["x"] })).toMatchObject({
    count: 13,
    countsByType: { Host: 12, File: 1 },
  });

  for (const [action, more, path] of [
    ["tag", { tags: ["wave/2"] }, `/v2/tags/${enc("wave/2")}`],
    ["label", { securityLabel: "tlp:green" }, "/v2/securityLabels/TLP:GREEN"],
    ["link", { itemId: idOf(threat) }, threat],
  ]) {
    expect(await run(user, action, high, more)).toMatchObject({ status: "completed", total: 13, changed: 13 });
    expect(await user.summaries(`${path}/indicators`)).toEqual(expected);
    expect(await run(user, `un${action}`, { kind: "indicator", type: "Host" }, more)).toMatchObject({ total: 12 });
    expect(await user.count(`${path}/indicators`)).toBe(1);
  }
  await run(user, "deactivate", high);
  expect(await user.count()).toBe(12);
  const { host } = await user.get("/v2/indicators/hosts/h1.example");
  await run(user, "activate", { kind: "indicator", ids: [host.id] });
  expect((await user.client.audit.history(host.id)).flatMap(({ changes }) => describeChanges(changes))).toEqual([
    ...["active: no → yes", "active: yes → no", "removed link: Heron", "added link: Heron"],
    ...["removed label: TLP:GREEN", "added label: TLP:GREEN", "removed tag: wave/2", "added tag: wave/2"],
  ]);
  expect(await run(user, "delete", ALL)).toMatchObject({ changed: 13 });
  expect(await user.count("/v2/indicators?filters=active%3Dfalse")).toBe(12);
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
});

test("a preview says what leaves the block lists, and its fingerprint holds the action to its items", async () => {
  const user = await server.org();
  await user.batch(hosts(3, () => ({ rating: 4, tag: [{ name: "c2" }] })));
  await user.post("/v2/lists", { name: "edge", types: ["Host"], tags: ["c2"] });
  const high = { kind: "indicator", filters: ["rating>3"] };
  const edge = (isCertain) => ({ blockLists: [{ list: "edge", count: 3, isCertain }] });
  expect(await preview(user, "label", high, { securityLabel: "TLP:RED" })).toMatchObject({
    ...edge(true),
    hiddenCount: 3,
  });
  expect(await preview(user, "untag", high, { tags: ["C2"] })).toMatchObject(edge(false));
  expect(await preview(user, "tag", high, { tags: ["other"] })).toMatchObject({ blockLists: [] });

  const { fingerprint } = await preview(user, "delete", high);
  await user.put("/v2/indicators/hosts/h0.example", { rating: 1 });
  await expect(run(user, "delete", high, { fingerprint })).rejects.toThrow(/nothing was done/);
  await user.put("/v2/indicators/hosts/h0.example", { rating: 4 });
  await user.host("newer.example", { rating: 4 });
  await run(user, "delete", high, { fingerprint });
  expect(await user.summaries()).toEqual(["newer.example"]);
});

test("what is hidden is neither counted nor touched, and an open item's History shows the action", async () => {
  const [insider, outsider] = [await server.org(), await server.org()];
  const owner = await server.community([insider, "admin"], [outsider, "editor", "amber"]);
  const there = within(insider, owner);
  await insider.batch(hosts(3), { owner });
  await there.post(`/v2/indicators/hosts/h1.example/${RED}`);
  const guarded = "/v2/indicators/hosts/h2.example";
  const { attribute } = await there.post(`${guarded}/attributes`, { type: "Source", value: "informant" });
  await there.post(`${guarded}/attributes/${attribute.id}/${RED}`);
  const [{ id }, hidden] = (await there.get("/v2/indicators")).indicator;
  const secret = await addGroup(insider, "threats", { name: "Secret" }, `?owner=${enc(owner)}`);

  const tagging = await run(insider, "tag", ALL, { owner, tags: ["seen"] });
  await run(insider, "link", ALL, { owner, itemId: idOf(secret) });
  await there.post(`${secret}/${RED}`);
  const history = await outsider.client.audit.history(id, { owner });
  expect(history.flatMap(({ changes }) => describeChanges(changes))).toEqual(["added tag: seen"]);
  await expect(outsider.client.bulkActions.read(tagging.id, owner)).rejects.toThrow(/no action with the id/);

  expect(await preview(outsider, "delete", { kind: "indicator", ids: [hidden.id] }, { owner })).toMatchObject({
    count: 0,
  });
  expect(await preview(outsider, "label", ALL, { owner, securityLabel: "TLP:RED" })).toMatchObject({
    hidesFromYou: true,
  });
  expect(await run(outsider, "delete", ALL, { owner })).toMatchObject({
    total: 2,
    changed: 1,
    failed: [{ name: "h2.example" }],
  });
  expect(pluck((await there.get("/v2/indicators")).indicator, "summary")).toEqual(["h1.example", "h2.example"]);
});

test("tasks are completed and victims linked with their assets, and a request that cannot work says why", async () => {
  const user = await server.org();
  const [task, victim] = [await addTask(user), await addVictim(user)];
  await user.post("/v2/victims", { name: "No assets" });
  const victims = { kind: "victim", all: true };
  expect(await run(user, "link", victims, { itemId: idOf(task) })).toMatchObject({
    changed: 1,
    failed: [{ name: "No assets" }],
  });
  expect(await user.count(`${task}/victimAssets`)).toBe(1);
  await server.cli("bulk", "complete", "--filters", "status!Completed", "--owner", user.owner);
  expect((await user.get(task)).task.status).toBe("Completed");
  const { stdout } = await server.runHere(
    "bulk",
    "delete",
    "--kind",
    "victim",
    "--all",
    "--dry-run",
    "--owner",
    user.owner,
  );
  expect(stdout).toMatch(/No assets\nThis would delete 2 Victim\./);

  await expect(run(user, "delete", { kind: "victim", filter: "name=x" })).rejects.toThrow(/Nothing narrows/);
  await expect(run(user, "delete", { kind: "victim", filters: [""] })).rejects.toThrow(/Nothing narrows/);
  await expect(run(user, "tag", victims, { tags: [] })).rejects.toThrow(/tags is required/);
  await expect(run(user, "deactivate", victims)).rejects.toThrow(/only for indicators/);
  await expect(run(user, "link", ALL, { itemId: idOf(victim) })).rejects.toThrow(/only to a group or a task/);
  await expect(preview(await server.user(user.owner, "reader"), "delete", victims)).rejects.toThrow(/role editor/);
  expect(await user.count("/v2/victims")).toBe(2);
});

test("an action goes on after a crash, and one that waits behind it can be stopped", async () => {
  const user = await server.org();
  await user.batch(hosts(302));
  const { bulkActions } = user.client;
  const first = await bulkActions.start({ action: "tag", selection: ALL, tags: ["all"] });
  const second = await bulkActions.start({ action: "delete", selection: ALL });
  expect(await bulkActions.cancel(second.id)).toMatchObject({ status: "cancelled", done: 0 });
  await server.stop("SIGKILL");
  await restartAfterKill(server);
  const again = user.at(server);
  await until("the action's end", async () => (await again.client.bulkActions.read(first.id)).status === "completed");
  expect(await again.client.bulkActions.list()).toMatchObject([{ status: "cancelled" }, { done: 302, changed: 302 }]);
  expect(await again.count("/v2/tags/all/indicators")).toBe(302);
});
