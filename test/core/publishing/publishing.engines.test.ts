import { expect, test } from "vitest";
import { enc, pluck, record } from "../../support/helpers.ts";
import { addGroup, idOf, link } from "../../support/items.ts";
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

  const targetOwner = await server.community([user, "editor", "green"]);
  await server.admin.batch([record("open.example", { securityLabel: [{ name: "TLP:RED" }] })], { owner: targetOwner });
  await publish(401, { targetOwner });
  expect([await user.count(`${incident}/publish`), await user.count(`/v2/groups?owner=${enc(targetOwner)}`)]).toEqual([
    0, 0,
  ]);
});
