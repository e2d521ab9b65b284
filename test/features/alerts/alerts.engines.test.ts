// Watches, and who sees an alert. The tests mostly wait for the next check, so they run side by side.

import { expect, test } from "vitest";
import { enc, pluck, range, until } from "../../support/helpers.ts";
import { serveFeed } from "../../support/peers/feed.ts";
import { serveWebhook } from "../../support/peers/receivers.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const RED = `securityLabels/${enc("TLP:RED")}`;

/** The user's unread alerts, oldest first, once every write to their owner has been checked. */
async function alertsOf(user) {
  const behind = `select 1 from arrival_cursor join owner on owner.id = owner_id where name = '${user.owner}' and stamp < last_write`;
  await until("the next check", async () => (await server.sql(behind)).length === 0);
  return (await user.client.alerts.all()).reverse();
}
const brief = (alerts) => alerts.map(({ summary, itemCount }) => [summary, itemCount]);
const readerIn = ({ owner }, clearance, role = "reader") => server.user(owner, role, { clearance });

test.concurrent("each arrival raises one alert, and what is old, sent again or does not fit raises none", async () => {
  const user = await server.org();
  const load = (...values) => user.client.intake.import(values.join("\n"));
  await load("old.corp.example");
  await user.client.watches.add({ name: "Ours", filters: "within=corp.example" });
  await load("old.corp.example", "a.corp.example", "b.corp.example", "other.example");
  await load("c.corp.example", "a.corp.example");
  const alerts = await alertsOf(user);
  expect(brief(alerts).sort()).toEqual([
    ["a.corp.example", 2],
    ["c.corp.example", 1],
  ]);
  expect(pluck(alerts, "text")[1]).toBe('The watch "Ours" has a new match: c[.]corp[.]example.');
  await load("a.corp.example", "c.corp.example");
  await user.host("b.corp.example", { rating: 5 });
  expect(await alertsOf(user)).toEqual(alerts);
});

test.concurrent("the part of an import that is checked later joins the same alert, and no channel is told twice", async () => {
  const [user, hook] = [await server.org(), await serveWebhook()];
  await server.set("feedsAllowPrivate", true);
  await user.client.channels.add({ name: "Hook", url: hook.url });
  await user.client.watches.add({ name: "All", filters: "verdict=malicious" });
  await user.client.intake.import("early.example\nlate.example");
  const [{ id, items }] = await alertsOf(user);
  await until("the message", async () => (await user.client.channels.get("Hook")).lastSuccess);

  // This puts the owner where it would be if the check had come in the middle of the import.
  const late = items[1].id;
  for (const table of ["watch_match", "alert_item"]) await server.sql(`delete from ${table} where item_id = ${late}`);
  await server.sql(`update arrival_cursor set stamp = (select changed_at - 1 from item where id = ${late})
    where owner_id = (select owner_id from item where id = ${late})`);
  expect(await alertsOf(user)).toMatchObject([{ id, itemCount: 2 }]);
  expect([(await user.client.channels.get("Hook")).waiting, hook.received.length]).toEqual([0, 1]);
});

test.concurrent("an old indicator that comes to fit is news, also after its tag is renamed or through a group", async () => {
  const user = await server.org();
  const [tagged, linked] = [await user.host("tagged.example"), await user.host("linked.example")];
  const { threat } = await user.post("/v2/groups/threats", { name: "Heron" });
  await user.post("/v2/tags", { name: "before" });
  await user.client.watches.add({ name: "Tag", filters: "tag=before" });
  await user.client.watches.add({ name: "Group", filters: `group=${threat.id}` });
  await user.put("/v2/tags/before", { name: "after" });
  await user.post(`${tagged}/tags/after`);
  await user.post(`${linked}/groups/threats/${threat.id}`);
  expect(pluck(await alertsOf(user), "summary")).toEqual(["linked.example", "tagged.example"]);

  // The indicator stays visible, but not that it belongs to the group.
  const green = await readerIn(user, "green");
  expect(await green.client.alerts.all()).toHaveLength(2);
  await user.post(`/v2/groups/threats/${threat.id}/${RED}`);
  expect(pluck(await green.client.alerts.all(), "summary")).toEqual(["tagged.example"]);
});

test.concurrent("a label that is added later takes an item out of the count, the examples and the dismissal", async () => {
  const user = await server.org();
  const green = await readerIn(user, "green", "editor");
  await green.client.watches.add({ name: "All", filters: "verdict=malicious" });
  await user.client.intake.import("secret.example\nopen.example");
  const [{ id }] = await alertsOf(user);
  await user.post(`/v2/indicators/hosts/secret.example/${RED}`);
  const seen = [await green.client.alerts.all(), await green.client.alerts.items(id)];
  expect(brief(seen[0])).toEqual([["open.example", 1]]);
  expect(JSON.stringify(seen)).not.toContain("secret");

  await green.client.alerts.dismiss(id);
  expect([await green.count("/v2/alerts"), await user.count("/v2/alerts")]).toEqual([0, 1]);
  await green.client.alerts.restore(id);
  await user.client.watches.change("All", { clearance: "amber" });
  expect([await green.client.watches.all(), await green.client.alerts.all()]).toEqual([[], []]);
  await green.refused(404, "POST", `/v2/alerts/${id}/dismissal`);
  for (const name of ["secret", "open"]) await user.delete(`/v2/indicators/hosts/${name}.example`);
  await user.refused(404, "GET", `/v2/alerts/${id}`);
});

test.concurrent("words are found in values, texts and files, and a hidden text gives no alert away", async () => {
  const user = await server.org();
  await user.host("acme-old.example");
  await user.post("/v2/groups/threats", { name: "Acme of old" });
  await user.client.watches.add({ name: "Brand", words: "acme" });
  for (const name of ["acme-old.example", "login-acme.example", "acmeless.example"]) await user.host(name);
  const { report } = await user.post("/v2/groups/reports", { name: "In a file", fileName: "a.txt" });
  await user.post(`/v2/groups/reports/${report.id}/upload`, Buffer.from("They went after ACME."));
  const { threat } = await user.post("/v2/groups/threats", { name: "In an attribute" });
  const attributes = `/v2/groups/threats/${threat.id}/attributes`;
  const { attribute } = await user.post(attributes, { type: "Description", value: "Targets Acme" });
  const found = async (one) =>
    pluck(
      (await alertsOf(one)).flatMap(({ items }) => items),
      "summary",
    );
  expect(await found(user)).toEqual(["In a file", "In an attribute", "login-acme.example"]);

  const green = await readerIn(user, "green");
  expect(await found(green)).toHaveLength(3);
  await user.post(`${attributes}/${attribute.id}/${RED}`);
  expect(await found(green)).toEqual(["In a file", "login-acme.example"]);
});

test.concurrent("a feed alerts when it begins to fail, and only its managers are told why", async () => {
  const user = await server.org();
  await server.set("feedsAllowPrivate", true);
  await user.post("/v2/feeds", { name: "Nightly", url: Object.assign(await serveFeed(), { status: 503 }).url });
  for (const _ of range(2)) await user.client.intake.runFeed("Nightly");
  const texts = async (one) => pluck(await one.client.alerts.all({ kinds: ["feedFailing"] }), "text");
  expect(await texts(user)).toEqual([expect.stringMatching(/^The feed "Nightly" is failing\. .*503/)]);
  expect(await texts(await readerIn(user, "red"))).toEqual(['The feed "Nightly" is failing.']);
});

test.concurrent("a task alerts once when its deadline passes", async () => {
  const user = await server.org();
  const { task } = await user.post("/v2/tasks", {
    name: "Call back",
    dueDate: new Date(Date.now() + 500).toISOString(),
  });
  await until("the deadline", () => user.count("/v2/alerts"));
  await user.put(`/v2/tasks/${task.id}`, { name: "Call again" });
  expect(pluck(await user.client.alerts.all(), "text")).toEqual(['A task is overdue: Task "Call again".']);
});

test("the commands list, show and dismiss alerts, and manage watches", async () => {
  const user = await server.org();
  const cli = (...words) => server.cli(...words, "--owner", user.owner);
  for (const name of ["One", "Two", "Three"]) await user.post("/v2/tasks", { name, reminderDate: "2020-01-01" });
  const [newest] = await cli("alerts", "--since", "1h");
  expect(await cli("alerts", "--since", "2999-01-01")).toEqual([]);
  expect(await cli("alerts", "--kind", "watch")).toEqual([]);
  expect((await cli("alerts", "show", newest.id)).items).toMatchObject([{ kind: "task", summary: "Three" }]);
  await (await readerIn(user, "red")).refused(401, "POST", `/v2/alerts/${newest.id}/dismissal`);
  await cli("alerts", "dismiss", newest.id);
  expect(await cli("alerts", "dismiss", "--all")).toEqual({ dismissed: 2 });
  await cli("alerts", "restore", newest.id);
  expect([(await cli("alerts")).length, (await cli("alerts", "--all")).length]).toEqual([1, 3]);

  await cli("watch", "add", "Ours", "--words", "acme");
  await expect(cli("watch", "add", "ours", "--words", "b")).rejects.toThrow("already");
  await expect(cli("watch", "add", "None")).rejects.toThrow("with --filters or --words");
  await expect(cli("watch", "add", "Odd", "--filters", "within=?")).rejects.toThrow("must be a block");
  await expect(cli("watch", "add", "Odd", "--words", "?")).rejects.toThrow("a letter or a digit");
  await cli("watch", "set", "Ours", "--name", "Rated", "--filters", "rating>3");
  expect((await cli("watch", "list")).map(({ name, filters, words }) => [name, filters, words])).toEqual([
    ["Rated", "rating>3", undefined],
  ]);
  const cursors = () =>
    server.sql(`select follower from arrival_cursor join owner on id = owner_id where name = '${user.owner}'`);
  expect(await cursors()).toHaveLength(1);
  await cli("watch", "remove", "Rated");
  expect(await cursors()).toEqual([]);
});
