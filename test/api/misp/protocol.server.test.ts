// Keys, paths and errors of MISP's API.
import { expect, test } from "vitest";
import { pluck, unique } from "../../support/helpers.ts";
import { MispClient } from "../../support/peers/misp-client.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const team = await server.org();
const misp = await MispClient.add(server, team.owner);
const JSON_ONLY = { accept: "application/json" };
const statusWith = async (headers, path = "/servers/getVersion") => (await server.fetch(path, { headers })).status;

test("a key opens MISP's API and nothing else, until it is replaced or its user goes", async () => {
  const added = await server.cli("user", "add", unique("wazuh"), "--org", team.owner, "--role", "reader", "--misp");
  const { userName, key } = added;
  expect(added).toEqual({ userName, key: expect.stringMatching(/^[a-z\d]{40}$/) });
  expect([await statusWith({ authorization: key }), await statusWith({ "x-misp-auth": key })]).toEqual([200, 200]);

  await server.set("bearerTokensEnabled", true);
  const { token } = await server.cli("user", "rotate", userName, "--token");
  const crossed = [statusWith({ authorization: `Bearer ${key}` }, "/v2/whoami"), statusWith({ authorization: token })];
  expect(await Promise.all(crossed)).toEqual([403, 403]);

  const next = (await server.cli("user", "rotate", userName, "--misp")).key;
  expect([await statusWith({ authorization: key }), await statusWith({ authorization: next })]).toEqual([403, 200]);
  await server.cli("user", "disable", userName);
  expect(await statusWith({ authorization: next })).toBe(403);
  await server.cli("user", "enable", userName);
  await server.admin.client.users.remove(userName);
  expect(await statusWith({ authorization: next })).toBe(403);
});

test("PyMISP and TheHive find what they read when they connect", async () => {
  expect(await misp.ok("/servers/getVersion")).toMatchObject({ version: "2.5.1", pymisp_recommended_version: "2.5.1" });
  expect(await misp.ok("/servers/getPyMISPVersion.json")).toEqual({ version: "2.5.1" });
  const { User, Role, UserSetting, Organisation } = await misp.ok("/users/view/me");
  expect([User.email, Role.perm_add, UserSetting, Organisation.name]).toEqual([misp.userName, true, [], team.owner]);
  expect(await misp.ok(`/organisations/view/${User.org_id}/`)).toEqual({ Organisation });
  const { result } = await misp.ok("/attributes/describeTypes.json");
  expect(result.sane_defaults["ip-dst"]).toEqual({ default_category: "Network activity", to_ids: 1 });
  expect(result.category_type_mappings["Payload delivery"]).toContain("filename|sha256");
});

test("a path that is also the console's gives the page to a request with no key", async () => {
  const typeOf = async (path, headers) => (await server.fetch(path, { headers })).headers["content-type"].split(";")[0];
  expect(await typeOf("/tags/index", JSON_ONLY)).toBe("text/html");
  expect(await typeOf("/events/view/7", { accept: "text/html" })).toBe("text/html");
  expect(await typeOf("/tags/index", { authorization: "wrong" })).toBe("application/json");
  expect(pluck((await misp.ok("/tags")).Tag, "name")).toContain("tlp:amber");
});

test.for([
  [404, "/events/view/999999999"],
  [404, "/attributes/add/999999999", { type: "domain", value: "x.example" }],
  [405, "/attributes/view/999999999"],
  [405, "/events/delete/1"],
  [404, "/feeds/index"],
  [400, "/attributes/restSearch"],
  [404, "/attributes/restSearch", { returnFormat: "nope" }],
  [400, "/attributes/restSearch", { sharinggroup: 3 }],
  [400, "/events/index", { searchemail: "a@b.example" }],
  [400, "/events/restSearch", Buffer.from("{")],
  [413, "/attributes/restSearch", { value: Array.from({ length: 101 }, (_, n) => `%${n}`) }],
])("%i for %s %j has MISP's shape", async ([status, url, body]) => {
  const answer = await misp.call(url, body);
  expect([answer.status, answer.body]).toEqual([
    status,
    { name: answer.body.message, message: expect.any(String), url },
  ]);
});

test("a stranger gets 403 on any path, and a reader on any write", async () => {
  for (const path of ["/servers/getVersion", "/servers/unknown"]) {
    const { status, body } = await server.fetch(path, { headers: JSON_ONLY });
    expect([status, body.url]).toEqual([403, path]);
  }
  const { id } = await misp.addEvent({ info: "Lure" });
  const reader = await MispClient.add(server, team.owner, "reader");
  const refusal = await reader.call(`/attributes/add/${id}`, { type: "domain", value: "x.example" });
  // At MISP's own words, PyMISP would send the attribute again as a proposal.
  expect([refusal.status, refusal.body.message]).toEqual([403, expect.stringContaining("role editor")]);
});

test("the audit trail, the limit on requests and the switch for the API all apply", async () => {
  const tool = await MispClient.add(server, team.owner);
  await tool.addEvent({ info: "Audited" });
  expect((await team.all("/v2/audit")).find(({ user }) => user === tool.userName).action).toBe("Add a MISP event");
  await server.set("maxRequestsPerMinute", 1);
  await tool.ok("/servers/getVersion");
  const refused = await tool.call("/servers/getVersion");
  await server.set("maxRequestsPerMinute", 0);
  expect([refused.status, Number(refused.headers["retry-after"]) > 0]).toEqual([429, true]);
  await server.set("apiEnabled", false);
  expect((await tool.call("/servers/getVersion")).status).toBe(503);
  await server.set("apiEnabled", true);
});
