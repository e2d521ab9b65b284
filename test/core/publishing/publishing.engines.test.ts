import { expect, test } from "vitest";
import { enc, pluck, record } from "../../support/helpers.ts";
import { addGroup, idOf, link } from "../../support/items.ts";
import { within } from "../../support/seeding/plant.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
await server.set("privateIndicatorsEnabled", true);

/** An incident with a document, and with hosts that are open, red and private. */
async function investigation() {
  const user = await server.org();
  const [incident, document] = [
    await addGroup(user, "incidents", { name: "Case" }),
    await addGroup(user, "documents", { name: "Notes" }),
  ];
  await user.post(`${document}/upload`, Buffer.from("findings"));
  await user.post(link(incident, document));
  await user.post(link(document, await addGroup(user, "threats", { name: "Two steps away" })));
  const linked = { associatedGroup: [idOf(incident)] };
  const attribute = [{ type: "Source", value: "informant", securityLabel: [{ name: "TLP:RED" }] }];
  await user.batch([
    record("open.example", { ...linked, tag: [{ name: "lure" }], attribute }),
    record("red.example", { ...linked, securityLabel: [{ name: "TLP:RED" }] }),
    record("private.example", { ...linked, privateFlag: true }),
    record("http://open.example/a", { ...linked, type: "URL" }),
  ]);
  await user.post(
    `/v2/indicators/hosts/open.example/associations/urlHost/indicators/urls/${enc("http://open.example/a")}`,
  );
  return { user, incident };
}

test("a group and its neighbours are copied to a community, and publishing again updates the copies", async () => {
  const { user, incident } = await investigation();
  const partner = await server.org();
  const targetOwner = await server.community([user, "editor"], [partner, "reader"]);
  const there = `?owner=${enc(targetOwner)}`;
  const publish = async () =>
    (await user.post(`${incident}/publish`, { targetOwner, securityLabelList: ["TLP:RED"] })).publication;
  expect(await publish()).toMatchObject({ groupCount: 2, indicatorCount: 2, targetOwner });

  await user.put(incident, { name: "Case, revised" });
  await user.put("/v2/indicators/hosts/open.example", { rating: 5, description: "revised" });
  await publish();

  const [copy, notes] = await partner.all(`/v2/groups${there}`);
  expect(await partner.names(`/v2/groups${there}`)).toEqual(["Case, revised", "Notes"]);
  expect(await partner.summaries(`/v2/groups/incidents/${copy.id}/indicators${there}`)).toEqual([
    "http://open.example/a",
    "open.example",
  ]);
  const host = "/v2/indicators/hosts/open.example";
  expect((await partner.get(`${host}${there}&includes=tags,attributes`)).host).toMatchObject({
    rating: 5,
    tag: [{ name: "lure" }],
    attribute: [{ value: "revised" }],
  });
  expect(await partner.count(`${host}/associations/urlHost/indicators${there}`)).toBe(1);
  expect((await partner.call("GET", `/v2/groups/documents/${notes.id}/download${there}`)).text).toBe("findings");
  expect(await user.count(`${incident}/publish`)).toBe(2);
});

test("a package is a batch file, and each reader gets only what they may see now", async () => {
  const { user, incident } = await investigation();
  const partner = await server.user(user.owner, "reader", { clearance: "amber" });
  const { publication } = await user.post(`${incident}/publish`);
  const download = (reader) => reader.call("GET", `${incident}/publish/${publication.id}/download`);

  const elsewhere = await server.org();
  expect((await elsewhere.batch((await download(user)).body)).errors).toEqual([]);
  expect(await elsewhere.summaries()).toEqual(["http://open.example/a", "open.example", "red.example"]);
  expect(await elsewhere.names("/v2/indicators/hosts/red.example/groups")).toEqual(["Case"]);

  await user.post("/v2/indicators/hosts/open.example/securityLabels/TLP:RED");
  const { body, text } = await download(partner);
  expect(pluck(body.indicator, "summary")).toEqual(["http://open.example/a"]);
  expect(text).not.toMatch(/informant|red\.example|"open\.example/);
  expect(await partner.all(`${incident}/publish`)).toMatchObject([{ groupCount: 2, indicatorCount: 1 }]);
});

test("a publication that cannot be made leaves nothing", async () => {
  const { user, incident } = await investigation();
  const publish = (status, body) => user.refused(status, "POST", `${incident}/publish`, body);
  await publish(400, { securityLabelList: ["TLP:RDE"] });
  await publish(400, { excludeUnlabeled: true });
  await publish(400, { targetOwner: user.owner });
  await publish(403, { targetOwner: await server.community() });
  await publish(401, { targetOwner: await server.community([user, "reader"]) });
  expect(await user.count(`${incident}/publish`)).toBe(0);
});

test("a value that is hidden from the publisher in the community stays behind, but their own copy is renewed", async () => {
  const { user, incident } = await investigation();
  const targetOwner = await server.community([user, "editor", "green"]);
  await server.admin.batch([record("open.example", { securityLabel: [{ name: "TLP:RED" }] })], { owner: targetOwner });
  await user.post(`${incident}/publish`, { targetOwner });
  expect((await user.post(`${incident}/publish`, { targetOwner })).publication).toMatchObject({
    indicatorCount: 2,
    leftBehind: [{ name: "open.example", reason: "hiddenThere" }],
    withdrawn: [],
  });
});

/** The investigation, a community that its owner may write to, and a partner there with amber clearance. */
async function shared() {
  const { user, incident } = await investigation();
  const partner = await server.org();
  const targetOwner = await server.community([user, "editor"], [partner, "admin", "amber"]);
  const there = within(partner, targetOwner);
  const group = { path: incident.slice(3) };
  const { publications } = user.client;
  return {
    ...{ user, incident, partner, targetOwner, there, group, publications },
    publish: (rules = {}) => publications.publish(group, { targetOwner, securityLabelList: ["TLP:RED"], ...rules }),
    preview: (rules = {}) => publications.preview(group, { targetOwner, securityLabelList: ["TLP:RED"], ...rules }),
    values: async () => pluck((await there.get("/v2/indicators")).indicator, "summary"),
    groups: async () => (await there.get("/v2/groups")).group,
  };
}
const OPEN = "/v2/indicators/hosts/open.example";

test("a preview names all that would leave, and what is left out stays out the next time", async () => {
  const { user, incident, there, publish, preview, values, groups } = await shared();
  const internal = await addGroup(user, "incidents", { name: "Internal" });
  await user.post(link(incident, internal));
  await user.post(`${OPEN}/tags/our-client`);
  const { attribute } = await user.post(`${incident}/attributes`, { type: "Source", value: "our sensor" });
  const whole = await preview();
  expect(whole).toMatchObject({ groupCount: 3, indicatorCount: 2, attributeCount: 3, fileCount: 1, leftOutCount: 1 });
  expect(whole.items).toMatchObject([
    { name: "Case", attributes: [{ value: "our sensor" }] },
    { name: "Notes", file: { size: 8, isLeftOut: false } },
    { name: "Internal" },
    {
      name: "open.example",
      tags: ["lure", "our-client"],
      attributes: [{ value: "informant", leftOut: "label" }, { value: "seen" }],
    },
    { name: "red.example", leftOut: "label" },
    { name: "http://open.example/a" },
  ]);
  expect(await values()).toEqual([]);

  const choices = {
    excludeItems: [idOf(internal)],
    excludeAttributes: [attribute.id],
    excludeFiles: [whole.items[1].id],
    excludeTags: ["our-client"],
  };
  await expect(publish({ ...choices, fingerprint: whole.fingerprint })).rejects.toThrow(/changed since the preview/);
  await publish({ ...choices, fingerprint: (await preview(choices)).fingerprint });
  expect(await preview()).toMatchObject(choices);
  await publish();
  const [copy, notes, ...others] = await groups();
  expect(others).toEqual([]);
  expect((await there.get(`/v2/groups/incidents/${copy.id}/attributes`)).attribute).toEqual([]);
  expect(pluck((await there.get("/v2/tags")).tag, "name")).toEqual(["lure"]);
  await expect(there.get(`/v2/groups/documents/${notes.id}/download`)).rejects.toThrow(/404/);
});

test("a tag or a label that was left out stays out when it is renamed", async () => {
  const { user, incident, there, publish, values } = await shared();
  await user.post(`${OPEN}/tags/our-client`);
  await user.post("/v2/securityLabels", { name: "Ours", color: "aa0000", description: "Not for partners" });
  await user.post(`/v2/indicators/urls/${enc("http://open.example/a")}/securityLabels/Ours`);
  await publish({ securityLabelList: ["TLP:RED", "Ours"], excludeTags: ["our-client"] });
  await user.put("/v2/tags/our-client", { name: "A bank" });
  await user.put("/v2/securityLabels/Ours", { name: "Internal" });
  const [{ securityLabelList }] = await user.all(`${incident}/publish`);
  expect(securityLabelList).toEqual(["TLP:RED", "Internal"]);
  await publish({ securityLabelList });
  expect(await values()).toEqual(["open.example"]);
  expect(pluck((await there.get("/v2/tags")).tag, "name")).toEqual(["lure"]);
});

test("a value or a text whose label would hide a partner's own stays behind, and the result says so", async () => {
  const { there, publish, preview, values } = await shared();
  await there.post("/v2/indicators/hosts", { hostName: "red.example" });
  await there.post("/v2/indicators/hosts", { hostName: "open.example", source: "informant" });
  expect((await preview({ securityLabelList: [] })).items.slice(2, 4)).toMatchObject([
    { name: "open.example", attributes: [{ leftOut: "wouldHide" }, { value: "seen" }] },
    { name: "red.example", leftOut: "wouldHide" },
  ]);
  expect(await publish({ securityLabelList: [] })).toMatchObject({
    indicatorCount: 2,
    leftBehind: [
      { name: "open.example", attributeType: "Source", reason: "wouldHide" },
      { name: "red.example", reason: "wouldHide" },
    ],
  });
  expect(await values()).toEqual(["http://open.example/a", "open.example", "red.example"]);
  expect((await there.get(OPEN)).host.source).toBe("informant");
});

test("publishing again withdraws what no longer goes, and leaves no trace of it in History", async () => {
  const { user, incident, there, targetOwner, publish, preview, values, groups } = await shared();
  await user.post(link(incident, await user.host("later.example")));
  const { attribute } = await user.post(`${OPEN}/attributes`, { type: "Source", value: "a secret ally" });
  await publish();
  await user.post(`${OPEN}/attributes/${attribute.id}/securityLabels/TLP:RED`);
  await user.post("/v2/indicators/hosts/later.example/securityLabels/TLP:RED");
  await user.put(`/v2/indicators/urls/${enc("http://open.example/a")}`, { active: false });
  const [, notes] = await groups();

  const withdrawn = [
    { name: "http://open.example/a", fate: "deleted" },
    { name: "later.example", fate: "deleted" },
  ];
  const rules = { excludeTags: ["lure"], excludeFiles: [(await preview()).items[1].id] };
  expect((await preview(rules)).withdrawn).toMatchObject(withdrawn);
  expect((await publish(rules)).withdrawn).toMatchObject(withdrawn);
  expect(await values()).toEqual(["open.example"]);
  const { host } = await there.get(`${OPEN}?includes=attributes,tags`);
  const everywhere = [`/v2/items/${host.id}/history`, "/v2/audit", "/v2/tags", `${OPEN}/sources`];
  const seen = await Promise.all(everywhere.map(within(server.admin, targetOwner).get));
  expect(JSON.stringify([host, seen])).not.toMatch(/secret ally|lure/);
  await expect(there.get(`/v2/groups/documents/${notes.id}/download`)).rejects.toThrow(/404/);
  expect(pluck(await user.all(`${incident}/publish`), "status")).toEqual(["published", "replaced"]);
});

test("a publication is withdrawn whole, and what others rely on stays", async () => {
  const { user, there, targetOwner, group, publications, publish, values, groups } = await shared();
  const other = await addGroup(user, "threats", { name: "Other" });
  await user.post(link(other, OPEN));
  const second = await publications.publish({ path: other.slice(3) }, { targetOwner, excludeTags: ["lure"] });
  const first = await publish();
  const { id } = await publish();
  await there.post("/v2/indicators/urls", { text: "http://open.example/a" });
  const notes = `/v2/groups/documents/${(await groups()).at(-1).id}`;
  await there.post(`${notes}/tags/read`);
  await expect(publications.withdraw(group, first.id)).rejects.toThrow(/Withdraw the newest/);

  const forecast = await publications.forecastWithdrawal(group, id);
  expect(Object.fromEntries(forecast.map(({ name, fate }) => [name, fate]))).toEqual({
    Case: "deleted",
    Notes: "workedOn",
    "open.example": "otherPublication",
    "http://open.example/a": "otherSource",
  });
  expect(await publications.withdraw(group, id)).toMatchObject({ status: "withdrawn", withdrawn: forecast });
  expect(pluck(await groups(), "name")).toEqual(["Notes", "Other"]);
  await expect(there.get(`${notes}/download`)).rejects.toThrow(/404/);
  expect([(await there.get(`${OPEN}/tags`)).tag, (await there.get(`${OPEN}/indicators`)).indicator]).toEqual([[], []]);
  await expect(publications.withdraw(group, id)).rejects.toThrow(/withdrawn already/);

  await publications.withdraw({ path: other.slice(3) }, second.id);
  expect(await values()).toEqual(["http://open.example/a"]);
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
});

test("a copy that a partner has merged with their own group neither hides that group nor takes it along", async () => {
  const { user, incident, there, targetOwner, group, publications, publish, groups } = await shared();
  const { threat: own } = await there.post("/v2/groups/threats", { name: "Theirs" });
  const threat = await addGroup(user, "threats", { name: "Ours" });
  await user.post(link(incident, threat));
  await publish();
  const copy = (await groups()).find(({ name }) => name === "Ours");
  await server.cli("merge", own.id, copy.id, "--owner", targetOwner);
  await user.post(`${threat}/securityLabels/TLP:RED`);
  const { id, leftBehind } = await publish({ securityLabelList: [] });
  expect(leftBehind).toMatchObject([{ name: "Ours", reason: "wouldHide" }]);
  await publications.withdraw(group, id);
  expect(await groups()).toMatchObject([{ name: "Theirs" }]);
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
});

test("the command previews, publishes and withdraws", async () => {
  const { incident, targetOwner, values } = await shared();
  const add = ["publication", "add", idOf(incident), "--to", targetOwner, "--without-tag", "lure"];
  expect((await server.runHere(...add, "--dry-run")).stdout).toMatch(
    /red\.example +TLP:RED +Stays.*Tags that leave: none/s,
  );
  const { id } = await server.cli(...add);
  expect(await values()).toEqual(["http://open.example/a", "open.example"]);
  expect((await server.runHere("publication", "withdraw", idOf(incident), id)).stdout).toMatch(/Case +It is deleted/);
  expect(await server.cli("publication", "list", idOf(incident))).toMatchObject([{ status: "withdrawn" }]);
  expect(await values()).toEqual([]);
});
