import { expect, test } from "vitest";
import { enc } from "../../support/helpers.ts";
import { addGroup, addTask, idOf, link } from "../../support/items.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const RED = `securityLabels/${enc("TLP:RED")}`;

const relate = async (user, source, type, target, more) =>
  (await user.post(`${source}/relationships`, { type, target: { id: idOf(target) }, ...more })).relationship;

const sentences = async (user, group, query = "") =>
  (await user.all(`${group}/relationships${query}`)).map(
    ({ source, type, target }) => `${source.name} ${type} ${target.name}`,
  );

async function cast() {
  const user = await server.org();
  const actor = await addGroup(user, "intrusionSets", { name: "Heron" });
  return { user, actor, malware: await addGroup(user, "malware", { name: "Quill" }) };
}

test("a group has aliases and an external id, which an edit replaces", async () => {
  const user = await server.org();
  const group = await addGroup(user, "tools", { name: "Pick", aliases: ["Rake", "rake", "pick"], externalId: "S0001" });
  expect((await user.get(group)).tool).toMatchObject({ aliases: ["Rake"], externalId: "S0001" });
  expect((await user.put(group, { name: "Lockpick" })).tool.aliases).toEqual(["Rake", "pick"]);
  const { tool } = await user.put(group, { aliases: ["Shim"], externalId: "" });
  expect([tool.aliases, tool.externalId]).toEqual([["Shim"], undefined]);
  expect(await user.refused(400, "PUT", group, { aliases: [""] })).toContain("aliases[0]");
  await user.batch({
    group: [{ type: "Attack Pattern", xid: "a", name: "Phishing", externalId: "T1566", aliases: ["Lure"] }],
  });
  expect(await user.all("/v2/groups")).toMatchObject([
    { aliases: ["Shim"] },
    { externalId: "T1566", aliases: ["Lure"] },
  ]);
});

test("a relationship is listed from both ends, is a plain association too, and can be changed and removed", async () => {
  const { user, actor, malware } = await cast();
  const { id } = await relate(user, actor, "Uses", malware);
  expect((await relate(user, actor, "uses", malware)).id).toBe(id);
  const { host } = await user.post("/v2/indicators/hosts", { hostName: "quill.example" });
  await user.client.relationships.add(
    { branch: "malware", id: idOf(malware) },
    { type: "indicates", source: { id: host.id } },
  );
  expect(await sentences(user, actor)).toEqual(["Heron uses Quill"]);
  expect(await sentences(user, malware)).toEqual(["Heron uses Quill", "quill.example indicates Quill"]);
  expect(await sentences(user, malware, "?kind=group&direction=to&type=uses")).toEqual(["Heron uses Quill"]);
  expect(await sentences(user, malware, "?direction=from")).toEqual([]);
  expect((await user.get(`${malware}/relationships?resultLimit=1`)).resultCount).toBe(2);
  expect([await user.names(`${malware}/groups`), await user.summaries(`${malware}/indicators`)]).toEqual([
    ["Heron"],
    ["quill.example"],
  ]);

  expect((await user.put(`${actor}/relationships/${id}`, { type: "owns" })).relationship).toMatchObject({
    id,
    type: "owns",
  });
  await user.delete(`${malware}/relationships/${id}`);
  await user.refused(404, "DELETE", `${malware}/relationships/${id}`);
  await user.delete(link(malware, "/v2/indicators/hosts/quill.example"));
  expect(await sentences(user, malware)).toEqual([]);
});

test("a relationship needs a type, and one other end that is a group or an indicator", async () => {
  const { user, actor, malware } = await cast();
  const refusal = (status, body) => user.refused(status, "POST", `${actor}/relationships`, { type: "uses", ...body });
  expect(await refusal(400, {})).toContain("target or source");
  expect(await refusal(400, { targetId: idOf(actor) })).toContain("itself");
  expect(await refusal(400, { targetId: idOf(await addTask(user)) })).toContain("Only groups and indicators");
  expect(await refusal(400, { type: "<b>", targetId: idOf(malware) })).toContain("hyphens");
  await refusal(404, { targetId: idOf((await cast()).malware) });
});

test("a relationship is hidden by its own label or by a hidden end, and so is its association", async () => {
  const { user, actor, malware } = await cast();
  const [outsider, tool] = [
    await server.user(user.owner, "editor", { clearance: "green" }),
    await addGroup(user, "tools", { name: "Pick" }),
  ];
  const marked = await relate(user, actor, "uses", malware, { securityLabel: "TLP:AMBER" });
  await relate(user, actor, "uses", tool);
  await user.post(`${tool}/${RED}`);
  expect([await sentences(outsider, actor), await outsider.names(`${actor}/groups`)]).toEqual([[], []]);
  await outsider.refused(404, "DELETE", `${actor}/relationships/${marked.id}`);
  await outsider.delete(link(actor, malware));
  expect(await user.all(`${actor}/relationships`)).toMatchObject([
    { securityLabel: "TLP:AMBER" },
    { target: { name: "Pick" } },
  ]);
});

test("a publication carries aliases and relationships, but none that is more restricted than its ends", async () => {
  const { user, actor, malware } = await cast();
  await user.put(actor, { aliases: ["Egret"] });
  await relate(user, actor, "uses", malware);
  await relate(user, actor, "uses", await addGroup(user, "tools"), { securityLabel: "TLP:RED" });
  const targetOwner = await server.community([user, "editor", "red"]);
  await user.post(`${actor}/publish`, { targetOwner });
  const query = `?owner=${enc(targetOwner)}`;
  const copies = await user.all(`/v2/groups${query}`);
  expect(copies).toMatchObject([{ name: "Heron", aliases: ["Egret"] }, { name: "Quill" }]);
  expect(await sentences(user, `/v2/groups/malware/${copies[1].id}`, query)).toEqual(["Heron uses Quill"]);
});
