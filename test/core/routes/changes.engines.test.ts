import { expect, test } from "vitest";
import { pluck, unique } from "../../support/helpers.ts";
import { serveFeed } from "../../support/peers/feed.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const create = async (user, path, body) => `${path}/${Object.values(await user.post(path, body))[0].id}`;

test("an update may leave out the required fields only if it says that it is partial", async () => {
  const user = await server.org();
  const victim = await create(user, "/v2/victims", { name: "Ana" });
  const account = { account: "ana", network: "corp" };
  const rule = { name: "Rule", fileName: "a.yar", fileType: "YARA", fileText: "rule a {}" };
  for (const [path, changes, kept] of [
    [victim, { suborg: "Finance" }, { name: "Ana" }],
    [await create(user, `${victim}/victimAssets/networkAccounts`, account), { network: "lab" }, { account: "ana" }],
    [
      await create(user, `${victim}/attributes`, { type: "Description", value: "A" }),
      { displayed: true },
      { value: "A" },
    ],
    [await create(user, "/v2/groups/signatures", rule), { fileType: "Snort" }, { name: "Rule", fileName: "a.yar" }],
  ]) {
    expect(await user.refused(400, "PUT", path, changes)).toContain("is required");
    expect(Object.values(await user.put(`${path}?partial=true`, changes))[0]).toMatchObject({ ...changes, ...kept });
  }
  const handle = user.client.victims().item(victim.split("/").at(-1));
  expect(await handle.update({ org: "Bank" })).toMatchObject({ name: "Ana", org: "Bank" });
});

test('"" clears a field, and null leaves it', async () => {
  const user = await server.org();
  const file = await user.indicator("files", { md5: "a".repeat(32), rating: 3, confidence: 50, size: 9 });
  await user.post("/v2/securityLabels", { name: "Legal", color: "112233" });
  for (const [path, ...names] of [
    [file, "rating", "confidence", "size"],
    [await create(user, `${file}/fileOccurrences`, { path: "C:", date: "2024-01-01" }), "date"],
    [await create(user, "/v2/groups/campaigns", { name: "C", firstSeen: "2024-01-01" }), "firstSeen"],
    ["/v2/securityLabels/Legal", "color"],
  ]) {
    for (const name of names) {
      await user.put(path, { [name]: null, path: "C:" });
      expect(Object.values(await user.get(path))[0]).toHaveProperty(name);
      await user.put(path, { [name]: "" });
      expect(Object.values(await user.get(path))[0]).not.toHaveProperty(name);
    }
  }
  const incident = await create(user, "/v2/groups/incidents", { name: "I", eventDate: "2024-01-01" });
  await user.refused(400, "PUT", incident, { eventDate: "" });
  expect((await user.put(file, { rating: 1 })).file.rating).toBe(1);
});

test("a cleared rating stays cleared until the feed gives another", async () => {
  const user = await server.org();
  await server.set("feedsAllowPrivate", true);
  await user.post("/v2/feeds", { name: "f", url: (await serveFeed("203.0.113.7\n")).url, rating: 4 });
  const address = "/v2/indicators/addresses/203.0.113.7";
  async function ratingAfterRun(options) {
    await user.put("/v2/feeds/f", options);
    await user.client.intake.runFeed("f");
    return (await user.get(address)).address.rating;
  }
  expect(await ratingAfterRun({})).toBe(4);
  expect((await user.put(address, { rating: "" })).address.rating).toBeUndefined();
  expect(await ratingAfterRun({ confidence: 70 })).toBeUndefined();
  expect(await ratingAfterRun({ rating: 5 })).toBe(5);
});

test("a new item and its link are saved together or not at all", async () => {
  const [user, stranger] = [await server.org(), await server.org()];
  const { threat } = await user.post("/v2/groups/threats", { name: "Heron" });
  for (const [path, body] of [
    ["/indicators/hosts", { hostName: "lure.example" }],
    ["/tasks", { name: "Look" }],
    ["/groups/adversaries", { name: "Crane" }],
  ]) {
    await stranger.refused(404, "POST", `/v2${path}?linkTo=${threat.id}`, body);
    expect(await stranger.count(`/v2${path}`)).toBe(0);
    await user.post(`/v2${path}?linkTo=${threat.id}`, body);
    expect(await user.count(`/v2/groups/threats/${threat.id}${path}`)).toBe(1);
  }
  const { host } = await user.get("/v2/indicators/hosts/lure.example");
  await user.refused(400, "POST", `/v2/indicators/hosts?linkTo=${host.id}`, { hostName: "lure.example", rating: 5 });
  expect((await user.get("/v2/indicators/hosts/lure.example")).host.rating).toBeUndefined();
});

test("an attribute's text and labels are saved together or not at all", async () => {
  const user = await server.org();
  const amber = await server.user(user.owner, "reader", { clearance: "amber" });
  const host = await user.host("lure.example");
  await user.refused(400, "POST", `${host}/attributes`, { type: "Aliases", value: "x", addLabels: ["None such"] });
  const one = await create(user, `${host}/attributes`, { type: "Aliases", value: "plain", addLabels: ["TLP:GREEN"] });
  await user.refused(400, "PUT", one, { value: "secret", addLabels: ["None such"] });
  expect(pluck(await amber.all(`${host}/attributes`), "value")).toEqual(["plain"]);
  await user.put(one, { value: "secret", addLabels: ["TLP:RED"], removeLabels: ["TLP:GREEN"] });
  expect(await user.names(`${one}/securityLabels`)).toEqual(["TLP:RED"]);
  expect(await amber.count(`${host}/attributes`)).toBe(0);
  await user.put(`${one}?partial=true`, { removeLabels: ["TLP:RED"] });
  expect(pluck(await amber.all(`${host}/attributes`), "value")).toEqual(["secret"]);
});

test("a name that looks like a TLP label is refused as a label, and read as the real one in a batch", async () => {
  const user = await server.org();
  for (const name of ["TLP: RED", "tlp-red", "TLP:AMBER STRICT"])
    await user.refused(400, "POST", "/v2/securityLabels", { name });
  await user.batch({
    indicator: [{ type: "Host", summary: "a.example", securityLabel: [{ name: "TLP: RED", color: "ff0000" }] }],
  });
  expect(await user.names("/v2/indicators/hosts/a.example/securityLabels")).toEqual(["TLP:RED"]);
});

test("a host is found by the start of its name in any script, and inactive ones beside active ones", async () => {
  const user = await server.org();
  for (const name of ["bücher-evil.example.com", "bächer.example", "www.пример.example"]) await user.host(name);
  const found = (filters) => user.summaries(`/v2/indicators?filters=${encodeURIComponent(filters)}`);
  for (const start of ["bü", "BÜCHER", "bücher-evil[.]exa"])
    expect(await found(`summary^${start}`)).toEqual(["xn--bcher-evil-9db.example.com"]);
  expect([await found("summary^www.при"), await found("summary^при")]).toEqual([["www.xn--e1afmkfd.example"], []]);
  await user.host("old.example", { active: false });
  expect([(await found("active=any")).length, await found("active=0")]).toEqual([4, ["old.example"]]);
});

test("a block list follows its type's new name, and keeps the type from being removed", async () => {
  const [user, name] = [await server.org(), unique("Pipe")];
  await server.admin.post("/v2/admin/indicatorTypes", {
    name,
    branch: `${name}s`.replace("-", ""),
    entity: name.replace("-", ""),
    labels: ["Name"],
  });
  await user.post("/v2/lists", { name: "pipes", types: [name] });
  await server.admin.put(`/v2/admin/indicatorTypes/${name}`, { name: `${name}2` });
  expect(Object.values(await user.get("/v2/lists/pipes"))[0].types).toEqual([`${name}2`]);
  expect(await server.admin.refused(400, "DELETE", `/v2/admin/indicatorTypes/${name}2`)).toContain(
    'block list "pipes"',
  );
  await user.delete("/v2/lists/pipes");
  await server.admin.delete(`/v2/admin/indicatorTypes/${name}2`);
});

test("a report above its sender's clearance is refused, whether the label is given or is in the file", async () => {
  const user = await server.org();
  const { intake } = (await server.user(user.owner, "editor", { clearance: "amber" })).client;
  await expect(intake.import("203.0.113.1\n", { label: "TLP:RED", report: true })).rejects.toThrow(
    /above your clearance/,
  );
  const marked = await intake.import("value,tlp\n203.0.113.1,red\n", { report: true });
  expect([marked.status, marked.failure]).toEqual(["failed", expect.stringContaining("above your clearance")]);
  expect([await user.count(), await user.count("/v2/groups")]).toEqual([0, 0]);
});
