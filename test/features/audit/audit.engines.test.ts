import { expect, test } from "vitest";
import { describeChanges } from "../../../src/values/terms/changes.ts";
import { enc, range, record } from "../../support/helpers.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const RED = `securityLabels/${enc("TLP:RED")}`;

const trail = async (user, query = "") => (await user.get(`/v2/audit${query}`)).audit;
const idOf = async (user, path) => (await user.get(path)).host.id;
const history = async (user, id) => (await user.get(`/v2/items/${id}/history`)).audit;

test("an owner's administrator reads who changed what, newest first, and nobody else does", async () => {
  const admin = await server.org();
  const editor = await server.user(admin.owner, "editor");
  const host = await editor.host("bad.example");
  const id = await idOf(editor, host);
  await admin.post(`${host}/tags/phishing`);
  const { headers } = await editor.call("DELETE", host);

  const items = [{ id, kind: "indicator", type: "Host", name: "bad.example", deleted: true }];
  expect(await trail(admin)).toMatchObject([
    { user: editor.userName, action: "Delete the indicator", items, requestId: headers["x-request-id"] },
    { user: admin.userName, detail: "phishing", items },
    { user: editor.userName, action: "Create an indicator", items, itemCount: 1 },
  ]);
  expect(await trail(admin, `?user=${editor.userName.toUpperCase()}`)).toHaveLength(2);
  expect(await trail(admin, `?requestId=${headers["x-request-id"]}`)).toHaveLength(1);
  expect(await trail(admin, "?until=2001-01-01")).toEqual([]);
  expect(await trail(admin, "?since=2001-01-01&resultLimit=2&resultStart=2")).toHaveLength(1);
  await editor.refused(401, "GET", "/v2/audit");
  await (await server.org()).refused(403, "GET", `/v2/audit?owner=${enc(admin.owner)}`);
  expect((await server.runHere("audit", "--owner", admin.owner, "--since", "1h")).stdout).toMatch(
    /phishing +Host bad.example/,
  );
});

test("earlier entries vanish once their item or attribute is hidden, and stay away when it is deleted", async () => {
  const analyst = await server.org();
  const partner = await server.user(analyst.owner, "admin", { clearance: "amber" });
  const [secret, open] = [await analyst.host("secret.example"), await analyst.host("open.example")];
  const [secretId, openId] = [await idOf(analyst, secret), await idOf(analyst, open)];
  const { attribute } = await analyst.post(`${open}/attributes`, { type: "Source", value: "an informant" });
  expect(await trail(partner)).toHaveLength(3);

  await analyst.post(`${secret}/${RED}`);
  await analyst.post(`${open}/attributes/${attribute.id}/${RED}`);
  expect(await partner.get("/v2/audit")).toMatchObject({ resultCount: 1, audit: [{ items: [{ id: openId }] }] });
  expect(await history(partner, openId)).toHaveLength(1);
  await partner.refused(404, "GET", `/v2/items/${secretId}/history`);

  await analyst.delete(secret);
  expect(await trail(partner)).toHaveLength(1);
  expect(await trail(analyst, `?itemId=${secretId}`)).toHaveLength(3);
});

test("a reader sees an item's history, with the batch that brought it", async () => {
  const analyst = await server.org();
  const reader = await server.user(analyst.owner, "reader");
  await analyst.batch(range(5).map((index) => record(`host-${index}.example`)));
  await analyst.host("other.example");
  await analyst.put("/v2/indicators/hosts/host-1.example", { rating: 5 });

  expect(await history(reader, await idOf(reader, "/v2/indicators/hosts/host-1.example"))).toMatchObject([
    { action: "Change the indicator", detail: "rating 5" },
    { action: "Apply a batch file", itemCount: 5, user: analyst.userName },
  ]);
});

test("where members are anonymous, the trail neither shows nor finds their names", async () => {
  const [host, guest] = [await server.org(), await server.org()];
  const circle = await server.community([host, "admin"], [guest, "editor"]);
  await server.set("anonymousMembers", true, circle);
  const inCircle = `?owner=${enc(circle)}`;
  await guest.host("shared.example", {}, inCircle);
  const { pseudonym } = (await guest.get("/v2/whoami")).user;

  expect(await trail(host, `${inCircle}&user=${pseudonym}`)).toMatchObject([{ user: pseudonym }]);
  expect(await trail(host, `${inCircle}&user=${guest.userName}`)).toEqual([]);
  expect(await trail(server.admin, inCircle)).toMatchObject([{ user: guest.userName }]);
});

test("administration has a trail of its own, for the instance administrator", async () => {
  const admin = await server.org();
  await server.set("maxLookupValues", 500);
  expect(await server.cli("audit", "--instance", "--limit", 2)).toMatchObject([
    { user: "admin", action: "Change a setting", detail: "maxLookupValues 500" },
    { user: "admin", detail: expect.stringContaining(admin.userName) },
  ]);
  await admin.refused(401, "GET", "/v2/admin/audit");
});

const inWords = (entries) => entries.flatMap(({ changes }) => describeChanges(changes));

test("a task, a victim and a group tell what changed from what, in their history and in the trail", async () => {
  const admin = await server.org();
  const other = await server.user(admin.owner, "editor");
  const { task } = await admin.post("/v2/tasks", { name: "Call", assignee: [{ userName: admin.userName }] });
  const changes = { status: "Completed", dueDate: "2999-01-02", assignee: [{ userName: other.userName }] };
  await admin.put(`/v2/tasks/${task.id}`, changes);
  const ofTask = [
    `removed assignee: ${admin.userName}`,
    `added assignee: ${other.userName}`,
    "status: Not Started → Completed",
    "added due date: 2999-01-02 00:00 UTC",
  ];
  expect(inWords((await history(admin, task.id)).slice(0, 1))).toEqual(ofTask);
  expect(inWords(await trail(admin, "?resultLimit=1"))).toEqual(ofTask);

  const { victim } = await admin.post("/v2/victims", { name: "Ann", suborg: "Sales" });
  const sites = `/v2/victims/${victim.id}/victimAssets/webSites`;
  const [asset] = Object.values(await admin.post(sites, { webSite: "old.example" }));
  await admin.put(`/v2/victims/${victim.id}`, { name: "Ann", suborg: "Legal" });
  await admin.put(`${sites}/${asset.id}`, { webSite: "new.example" });
  await admin.delete(`${sites}/${asset.id}`);
  const ofVictim = await history(admin, victim.id);
  expect(ofVictim[0]).toMatchObject({ items: [{ name: "new.example", deleted: true }, { name: "Ann" }] });
  expect(inWords(ofVictim)).toEqual(["department: Sales → Legal"]);

  const { threat } = await admin.post("/v2/groups/threats", { name: "Heron" });
  await admin.put(`/v2/groups/threats/${threat.id}`, { name: "Paper Heron" });
  await admin.post("/v2/tags", { name: "old" });
  await admin.put("/v2/tags/old", { name: "new" });
  expect(inWords(await trail(admin, "?resultLimit=3"))).toEqual([
    "the tag new, name: old → new",
    "name: Heron → Paper Heron",
  ]);
});

test("administration tells old and new values, and a removed user is still found", async () => {
  const admin = await server.org();
  const { userName } = await server.user(admin.owner, "reader");
  const leaver = await server.user(admin.owner, "editor", { userName: `Leaver-${userName}` });
  await leaver.host("left.example");
  await server.cli("member", "add", userName, "--owner", admin.owner, "--role", "editor", "--clearance", "amber");
  await server.admin.put(`/v2/admin/users/${enc(userName)}`, { disabled: true });
  await server.admin.delete(`/v2/admin/users/${enc(leaver.userName)}`);
  await server.set("maxLookupValues", 700);
  await server.set("maxLookupValues", 800);

  const { audit } = server.admin.client;
  expect(inWords(await audit.administration({ words: "maxlookup 700 800" }))).toEqual([
    "maxLookupValues, value: 700 → 800",
  ]);
  expect(inWords((await audit.administration({ words: userName })).slice(1, 3))).toEqual([
    `${userName}, disabled: no → yes`,
    `${userName}, role in ${admin.owner}: reader → editor`,
    `clearance in ${admin.owner}: red → amber`,
  ]);
  expect(await trail(admin, `?user=${leaver.userName.toLowerCase()}`)).toMatchObject([{ user: leaver.userName }]);
  const { stdout } = await server.runHere("audit", "--owner", admin.owner, "--words", "leaver left[.]example");
  expect(stdout).toMatch(/Create an indicator +Host left.example/);
});

test("a search by words finds old values, and confirms no hidden text or name", async () => {
  const [analyst, partner] = [await server.org(), await server.org()];
  const owner = await server.community([analyst, "admin"], [partner, "admin", "amber"]);
  await server.set("anonymousMembers", true, owner);
  const there = `?owner=${enc(owner)}`;
  const host = await analyst.host("lure.example", { description: "Ünusual payload" }, there);
  const id = await idOf(analyst, host + there);
  await analyst.put(host + there, { description: "a dropper" });
  await analyst.batch(
    ["lure", "b", "c"].map((name) => record(`${name}.example`, { source: "our informant" })),
    { owner },
  );
  const { attribute } = await analyst.get(`${host}/attributes${there}`);
  const source = attribute.find(({ type }) => type === "Source");
  const found = async ({ client: { audit } }, words) => [
    (await audit.trail({ owner, words })).length,
    (await audit.trail({ owner, words, itemId: id })).length,
    (await audit.history(id, { owner, words })).length,
  ];
  expect(await found(partner, "ünusual DROPPER")).toEqual([1, 1, 1]);
  expect(await found(partner, "informant")).toEqual([0, 1, 1]);

  await analyst.post(`${host}/attributes/${source.id}/${RED}${there}`);
  expect(await found(analyst, "informant")).toEqual([1, 2, 2]);
  expect(await found(partner, "informant")).toEqual([0, 0, 0]);
  expect(await found(partner, analyst.userName)).toEqual([0, 0, 0]);
  expect(await found(partner, (await analyst.get("/v2/whoami")).user.pseudonym)).toEqual([3, 3, 3]);
  expect(await partner.get(`/v2/audit${there}&words=lure&resultLimit=1`)).toMatchObject({
    resultCount: 2,
    audit: [{}],
  });
});
