import { describe, expect, test } from "vitest";
import { enc, filters, pluck, record } from "../../support/helpers.ts";
import { addGroup, addTask, addVictim, entityOf } from "../../support/items.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const bases = {
  groups: (user) => addGroup(user, "threats"),
  indicators: (user) => user.host("lure.example"),
  tasks: addTask,
  victims: addVictim,
};

describe.for(Object.entries(bases))("on %s", ([kind, make]) => {
  test("attributes, labels and tags come and go", async () => {
    const user = await server.org();
    const item = await make(user);
    const { attribute } = await user.post(`${item}/attributes`, {
      type: "description",
      value: "one",
      displayed: "true",
      source: "mail",
    });
    const one = `${item}/attributes/${attribute.id}`;
    expect((await user.put(one, { value: "two" })).attribute).toMatchObject({
      type: "Description",
      value: "two",
      displayed: true,
      source: "mail",
    });
    for (const holder of [item, one]) await user.post(`${holder}/securityLabels/tlp:green`);
    await user.post(`${item}/tags/Lure`);

    const read = entityOf(await user.get(`${item}?includes=tags&includes=attributes,labels`));
    const green = [{ name: "TLP:GREEN" }];
    expect(read).toMatchObject({
      tag: [{ name: "Lure" }],
      securityLabel: green,
      attribute: [{ value: "two", securityLabel: green }],
    });
    for (const holder of ["/v2/tags/lure", "/v2/securityLabels/TLP:GREEN"])
      expect(await user.count(`${holder}/${kind}`)).toBe(1);

    for (const path of [
      `${one}/securityLabels/TLP:GREEN`,
      one,
      `${item}/securityLabels/TLP:GREEN`,
      `${item}/tags/LURE`,
    ]) {
      await user.get(path);
      await user.delete(path);
      await user.refused(404, "GET", path);
    }
  });

  test("an attribute above the reader's clearance is left out", async () => {
    const user = await server.org();
    const partner = await server.user(user.owner, "editor", { clearance: "green" });
    const item = await make(user);
    const { attribute } = await user.post(`${item}/attributes`, {
      type: "Description",
      value: "secret",
      displayed: true,
    });
    const one = `${item}/attributes/${attribute.id}`;
    await user.post(`${one}/securityLabels/TLP:AMBER`);

    expect((await partner.call("GET", `${item}?includeAttributes=true`)).text).not.toContain("secret");
    await partner.refused(404, "DELETE", one);
    await partner.post(`${item}/attributes`, { type: "Description", value: "open", displayed: true });
    expect((await user.get(one)).attribute).toMatchObject({ value: "secret", displayed: true });
  });
});

test("an attribute must have a known type, keep its rule, and belong to the item in the path", async () => {
  const user = await server.org();
  const [host, other] = [await user.host("one.example"), await user.host("two.example")];
  expect(await user.refused(400, "POST", `${host}/attributes`, { type: "Mood", value: "x" })).toContain(
    "Description, Source",
  );
  expect(
    await user.refused(400, "POST", `${host}/attributes`, { type: "Detection Percentage", value: "140" }),
  ).toContain("Percentage");
  const { attribute } = await user.post(`${host}/attributes`, { type: "Aliases", value: "x", displayed: true });
  expect(attribute.displayed).toBe(false);
  await user.refused(404, "PUT", `${other}/attributes/${attribute.id}`, { value: "y" });
  await user.refused(404, "POST", `${host}/securityLabels/Invented`);
});

test("the displayed description is the newest that was marked so", async () => {
  const user = await server.org();
  const host = await user.host("lure.example", { description: "old" });
  await user.post(`${host}/attributes`, { type: "Description", value: "new", displayed: true });
  expect((await user.get(host)).host.description).toBe("new");
  expect((await user.all(`${host}/attributes`)).map(({ displayed }) => displayed)).toEqual([false, true]);
});

test("a plus in a path is a plus, and a bare slash is part of the name", async () => {
  const user = await server.org();
  const host = await user.host("lure.example");
  for (const name of ["c2+loader", "c2%2Bloader", "c2%20loader", "see/http://x/", "a%252Fb", enc("İ😀".repeat(64))])
    await user.post(`${host}/tags/${name}`);
  await user.post(`${host}/securityLabels/TLP:AMBER+STRICT`);
  expect(await user.names(`${host}/tags`)).toEqual([
    "a%2Fb",
    "c2 loader",
    "c2+loader",
    "see/http://x",
    "İ😀".repeat(64),
  ]);
  expect(await user.names(`${host}/securityLabels`)).toEqual(["TLP:AMBER+STRICT"]);
  expect(await user.refused(400, "POST", `${host}/tags/${"x".repeat(129)}`)).toContain("128");
});

test.for([
  ["Dropper", "DROPPER"],
  ["Äther", "äther"],
])("%s and %s are one tag, with its first spelling", async ([first, second]) => {
  const user = await server.org();
  const [one, two] = [await user.host("one.example"), await user.host("two.example")];
  await user.post(`${one}/tags/${enc(first)}`);
  await user.post(`${two}/tags/${enc(second)}`);
  expect(await user.names("/v2/tags")).toEqual([first]);
  for (const name of [first, second]) expect(await user.count(`/v2/tags/${enc(name)}/indicators`)).toBe(2);
  await user.delete(`${two}/tags/${enc(second)}`);
  expect([await user.names(`${one}/tags`), await user.names(`${two}/tags`)]).toEqual([[first], []]);
});

test("tags are described, weighed, renamed and deleted", async () => {
  const user = await server.org();
  expect((await user.call("POST", "/api/v2/tags", { name: "phish", description: "mail" })).status).toBe(201);
  await user.batch([
    record("a.example", { tag: [{ name: "phish" }, { name: "rare" }] }),
    record("b.example", { tag: [{ name: "phish" }] }),
  ]);
  expect(await user.names(`/v2/tags?${filters("weight>1")}`)).toEqual(["phish"]);
  expect(await user.names(`/v2/tags?${filters("weight=1")}`)).not.toContain("phish");
  await user.refused(400, "PUT", "/api/v2/tags/phish", { name: "RARE" });

  await user.put("/api/v2/tags/phish", { name: "phishing" });
  expect((await user.get(`/api/v2/tags?detailed=true&${filters("name^PH")}`)).tag).toMatchObject([
    { name: "phishing", description: "mail" },
  ]);
  expect((await user.get("/v2/tags/phishing/indicators/hosts")).host).toMatchObject([
    { hostName: "a.example", summary: "a.example" },
    {},
  ]);

  await user.delete("/v2/tags/phishing");
  expect(await user.names("/v2/indicators/hosts/a.example/tags")).toEqual(["rare"]);
  await user.refused(404, "GET", "/v2/tags/phishing/indicators");
});

test("a tag neither shows nor changes the hidden items that carry it", async () => {
  const user = await server.org();
  const partner = await server.user(user.owner, "editor", { clearance: "amber" });
  const red = { securityLabel: [{ name: "TLP:RED" }], tag: [{ name: "both" }, { name: "operation-x" }] };
  await user.batch([record("open.example", { tag: [{ name: "both" }] }), record("red.example", red)]);
  expect(await partner.names(`/v2/tags?${filters("weight<2")}`)).toEqual(["both"]);
  await partner.refused(404, "GET", "/v2/tags/operation-x");

  await partner.put("/v2/tags/both", { name: "mine" });
  expect(await partner.names("/v2/tags")).toEqual(["mine"]);
  await partner.delete("/v2/tags/mine");
  expect(await user.names("/v2/indicators/hosts/red.example/tags")).toEqual(["both", "operation-x"]);
});

test("labels are made, renamed and deleted, but TLP's stay", async () => {
  const user = await server.org();
  const partner = await server.user(user.owner, "editor", { clearance: "amber" });
  const host = await user.host("lure.example");
  expect((await partner.post("/v2/securityLabels", { name: "Hold", color: "#aabbcc" })).securityLabel).toMatchObject({
    description: "",
    color: "aabbcc",
  });
  await user.refused(400, "POST", "/v2/securityLabels", { name: "HOLD" });
  await user.post(`${host}/securityLabels/hold`);
  await user.put("/v2/securitylabels/Hold", { name: "Legal hold" });
  expect(pluck((await user.get(`/v2/securityLabels?${filters("name^legal")}`)).securityLabel, "name")).toEqual([
    "Legal hold",
  ]);

  await partner.refused(401, "DELETE", "/v2/securityLabels/Legal%20hold");
  await user.delete("/v2/securityLabels/Legal%20hold");
  expect(await user.names(`${host}/securityLabels`)).toEqual([]);
  await user.refused(400, "DELETE", "/v2/securityLabels/TLP:RED");
  await user.refused(400, "PUT", "/v2/securityLabels/TLP:RED", { name: "Pink" });
  expect(await user.count("/v2/securityLabels")).toBe(6);
});
