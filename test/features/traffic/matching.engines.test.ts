import { expect, test } from "vitest";
import { enc, pluck, until } from "../../support/helpers.ts";
import { addWarningList } from "../../support/lists.ts";
import { sharedServer } from "../../support/server.ts";
import { clients, contact, daysAgo } from "../../support/traffic.ts";

const server = await sharedServer();

const alertsOf = async (user) => (await user.get("/v2/alerts")).alert.reverse();
const summaries = async (user) => (await alertsOf(user)).map(({ kind, items }) => [kind, pluck(items, "summary")]);

/** Waits until both checks have caught up in these owners, so that an alert that is missing will not come. */
async function checked(...ownerNames) {
  const ids = `select id from owner where name in ('${ownerNames.join("', '")}')`;
  const waiting = `select id from traffic_news where owner_id in (${ids}) union all
    select owner_id from arrival_cursor join owner on owner.id = owner_id where last_write > stamp and owner_id in (${ids})`;
  await until("the checks", async () => (await server.sql(waiting)).length === 0);
}

test.concurrent("one import raises one alert for earlier traffic, and none for what must not be blocked", async (context) => {
  const admin = await server.org();
  const values = ["cdn.lure.example", "203.0.113.7", "198.51.100.9", "near-miss.example", "good.shared.example"];
  const spared = ["warned-retro.example", "fine.example"];
  await contact(admin, Object.fromEntries([...values, ...spared].map((value) => [value, clients(2)])), daysAgo(19));
  await addWarningList(server, context, "warned-retro.example\ngood.shared.example\n");
  const file = "lure.example\n203.0.113.7\n198.51.100.0/25\nmiss.example\nwarned-retro.example\nshared.example\n";
  await admin.client.intake.import("fine.example\n", { verdict: "benign" });
  await admin.client.intake.import(file);
  await checked(admin.owner);
  const first = ["retroHit", ["198.51.100.0/25", "203.0.113.7", "lure.example"]];
  expect(await summaries(admin)).toEqual([first]);
  expect((await alertsOf(admin))[0].text).toMatch(
    /as cdn\[\.\]lure\[\.\]example 2 times by 10\.7\.0\.0, 10\.7\.0\.1.*19 days/,
  );

  await admin.client.intake.import(file, { rating: 5 });
  await admin.put("/v2/indicators/hosts/fine.example", { verdict: "malicious" });
  await checked(admin.owner);
  expect(await summaries(admin)).toEqual([first, ["retroHit", ["fine.example"]]]);

  await admin.client.traffic.forgetClient("10.7.0.0");
  const { text } = await admin.call("GET", "/v2/alerts");
  expect([text.includes("10.7.0.0"), text.includes("10.7.0.1")]).toEqual([false, true]);
});

test.concurrent("traffic that follows its indicators at once raises one hit, and no alert about earlier traffic", async () => {
  const admin = await server.org();
  await contact(admin, { "harmless.example": clients(1) });
  await admin.client.intake.import("beacon.example\n192.0.2.0/28\nhttp://paths.example/gate\n");
  await admin.host("ended.example", { active: false });
  await contact(admin, {
    "a.beacon.example": clients(3),
    "192.0.2.5": clients(1),
    "paths.example": clients(1),
    "ended.example": clients(1),
  });
  await checked(admin.owner);
  expect(await summaries(admin)).toEqual([["hit", ["192.0.2.0/28", "beacon.example"]]]);
});

test.concurrent("a community's indicators raise alerts in the organization, for those who can see them", async () => {
  const [ours, theirs] = [await server.org(), await server.org()];
  const circle = await server.community([theirs, "admin", "red"]);
  await contact(ours, { "old.example": clients(1), "new.example": clients(1), "secret.example": clients(1) });
  const load = (text, options) => theirs.client.intake.import(text, { owner: circle, ...options });
  await load("old.example\nlater.example\n");
  await server.admin.put(`/v2/admin/owners/${enc(circle)}/members/${enc(ours.userName)}`, {
    role: "reader",
    clearance: "amber",
  });
  await until("the alert of joining", async () => (await alertsOf(ours)).length);
  await load("new.example\n");
  await load("secret.example\n", { label: "TLP:RED" });
  await contact(ours, { "later.example": clients(1) });
  await checked(ours.owner, circle);
  expect((await summaries(ours)).sort()).toEqual([
    ["hit", ["later.example"]],
    ["retroHit", ["new.example"]],
    ["retroHit", ["old.example"]],
  ]);
  expect(await alertsOf(await server.user(ours.owner, "admin"))).toEqual([]);
  expect((await theirs.get(`/v2/alerts?owner=${enc(circle)}`)).alert).toEqual([]);
});
