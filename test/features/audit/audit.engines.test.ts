import { expect, test } from "vitest";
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
