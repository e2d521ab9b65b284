import { expect, test } from "vitest";
import { pluck } from "../../support/helpers.ts";
import { addGroup, addTask, addVictim, entityOf, link } from "../../support/items.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const kindOf = (path) => path.split("/")[2];

test("every association shows from both ends, and can be undone from either", async () => {
  const user = await server.org();
  const [incident, host, task, victim] = [
    await addGroup(user, "incidents"),
    await user.host("one.example"),
    await addTask(user),
    await addVictim(user),
  ];
  const pairs = [
    ...[await addGroup(user, "threats"), host, task, victim].map((other) => [incident, other]),
    [host, await user.host("two.example")],
    ...[host, victim, await addTask(user)].map((other) => [task, other]),
  ];
  for (const [one, other] of pairs) {
    await user.refused(404, "GET", link(one, other));
    for (const path of [link(one, other), link(other, one)])
      expect(await user.post(path)).toEqual({ status: "Success" });
    for (const [from, to] of [
      [one, other],
      [other, one],
    ]) {
      const { id } = entityOf(await user.get(to));
      expect(pluck(await user.all(`${from}/${kindOf(to)}`), "id"), link(from, to)).toEqual([id]);
      expect(entityOf(await user.get(link(from, to))).id).toBe(id);
    }
    await user.delete(link(other, one));
    expect(await user.count(`${one}/${kindOf(other)}`)).toBe(0);
  }
  await user.refused(400, "POST", link(incident, incident));
});

test("a victim needs an asset, and brings its assets along", async () => {
  const user = await server.org();
  const incident = await addGroup(user, "incidents");
  const victim = `/v2/victims/${(await user.post("/v2/victims", { name: "Desk" })).victim.id}`;
  expect(await user.refused(400, "POST", link(victim, incident))).toContain("asset");
  const { victimPhone } = await user.post(`${victim}/victimAssets/phoneNumbers`, { phoneType: "+1 555 0100" });
  await user.post(`${victim}/victimAssets/webSites`, { webSite: "desk.example" });

  await user.post(link(victim, incident));
  expect(await user.names(`${incident}/victimAssets`)).toEqual(["+1 555 0100", "desk.example"]);
  await user.delete(`${incident}/victimAssets/phoneNumbers/${victimPhone.id}`);
  expect([await user.count(`${incident}/victimAssets`), await user.count(`${victim}/victimAssets`)]).toEqual([1, 2]);
  await user.delete(link(incident, victim));
  expect(await user.count(`${incident}/victimAssets`)).toBe(0);
});

test("indicators and victims meet only through a group that the reader can see", async () => {
  const user = await server.org();
  const partner = await server.user(user.owner, "reader", { clearance: "amber" });
  const [threat, host, one, two] = [
    await addGroup(user, "threats"),
    await user.host("lure.example"),
    await addVictim(user, "One"),
    await addVictim(user, "Two"),
  ];
  expect(await user.refused(400, "POST", link(host, one))).toContain("group");
  for (const item of [host, one, two]) await user.post(link(threat, item));
  const seen = async () => [
    await partner.summaries(`${one}/indicators`),
    await partner.names(`${one}/victims`),
    await partner.names(`${host}/victimAssets`),
  ];
  expect(await seen()).toEqual([["lure.example"], ["Two"], ["One@victim.example", "Two@victim.example"]]);

  await user.post(`${two}/securityLabels/TLP:RED`);
  expect(await seen()).toEqual([["lure.example"], [], ["One@victim.example"]]);
  await user.post(`${threat}/securityLabels/TLP:RED`);
  expect(await seen()).toEqual([[], [], []]);
});

test("typed associations keep to their pairs, and an action has a direction", async () => {
  const user = await server.org();
  const [dropper, payload] = [
    await user.indicator("files", { md5: "1".repeat(32) }),
    await user.indicator("files", { md5: "2".repeat(32) }),
  ];
  const [host, address] = [await user.host("lure.example"), await user.indicator("addresses", { ip: "203.0.113.1" })];
  await user.post(link(`${payload}/actions/drop`, dropper));
  expect([
    await user.count(`${payload}/actions/drop/indicators/files`),
    await user.count(`${dropper}/actions/drop/indicators`),
  ]).toEqual([1, 0]);
  expect(await user.refused(400, "POST", link(`${dropper}/actions/mutex`, host))).toContain("Mutex");
  await user.refused(404, "GET", `${host}/actions/drop/indicators`);

  for (const path of [link(`${host}/associations/dnsPtrRecord`, address), link(host, address)]) await user.post(path);
  expect([
    await user.count(`${address}/associations/dnsPtrRecord/indicators`),
    await user.count(`${address}/indicators`),
  ]).toEqual([1, 1]);
  await user.delete(link(address, host));
  expect(await user.count(`${host}/associations/dnsPtrRecord/indicators`)).toBe(0);
});

test.for([
  ["victimAssets/emailAddresses", "victimEmailAddress", "EmailAddress", { address: "a", addressType: "work" }],
  ["victimAssets/networkAccounts", "victimNetworkAccount", "NetworkAccount", { account: "a", network: "LDAP" }],
  ["victimAssets/phoneNumbers", "victimPhone", "Phone", { phoneType: "a" }],
  ["victimAssets/socialNetworks", "victimSocialNetwork", "SocialNetwork", { account: "a", network: "Mastodon" }],
  ["victimAssets/webSites", "victimWebSite", "WebSite", { webSite: "a" }],
  ["adversaryAssets/handles", "adversaryHandle", "Handle", { handle: "a" }],
  ["adversaryAssets/phoneNumbers", "adversaryPhoneNumber", "Phone", { phoneNumber: "a" }],
  ["adversaryAssets/urls", "adversaryUrl", "URL", { url: "a" }],
])("%s belong to one parent, and go with it", async ([branch, entity, type, fields]) => {
  const user = await server.org();
  const addParent = () => (branch.startsWith("victim") ? addVictim(user) : addGroup(user, "adversaries"));
  const [parent, stranger, [main]] = [await addParent(), await addParent(), Object.keys(fields)];
  expect(await user.refused(400, "POST", `${parent}/${branch}`, {})).toContain(main);
  const { id } = (await user.post(`${parent}/${branch}`, fields))[entity];

  await user.put(`${parent}/${branch}/${id}`, { [main]: "b" });
  expect((await user.get(`${parent}/${branch}/${id}`))[entity]).toMatchObject({
    ...fields,
    [main]: "b",
    name: "b",
    type,
  });
  const list = await user.get(`${parent}/${branch}`);
  expect(Object.keys(list)).toEqual(
    branch.startsWith("victim") ? ["resultCount", "victimAsset"] : ["resultCount", "bucketAsset", entity],
  );
  for (const method of ["GET", "DELETE"]) await user.refused(404, method, `${stranger}/${branch}/${id}`);

  await user.get(`/v2/items/${id}`);
  await user.delete(parent);
  await user.refused(404, "GET", `/v2/items/${id}`);
});
