import { expect, test } from "vitest";
import { enc, pluck } from "../../support/helpers.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

test("a user sees their organization, its members and themselves", async () => {
  const boss = await server.org();
  const ana = await server.user(boss.owner, "reader", { firstName: "Ana", pseudonym: "heron" });
  const { owner } = await ana.get("/v2/owners/mine");
  expect(owner).toEqual({ id: expect.any(Number), name: boss.owner, type: "Organization" });
  expect(await ana.get(`/v2/owners/${owner.id}`)).toEqual({ owner });
  expect((await ana.get("/v2/whoami")).user).toMatchObject({
    userName: ana.userName,
    firstName: "Ana",
    lastName: "",
    pseudonym: "heron",
    role: "reader",
  });
  expect(await ana.get("/v2/owners/mine/members?resultStart=1")).toEqual({
    user: [{ userName: ana.userName, firstName: "Ana", lastName: "" }],
  });

  await server.set("anonymousMembers", true, boss.owner);
  const members = [{ pseudonym: expect.stringMatching(/^member-/) }, { pseudonym: "heron" }];
  expect(await ana.get("/v2/owners/mine/members")).toEqual({
    anonymous: true,
    status: "Success",
    resultCount: 2,
    members,
  });
});

test("an owner out of reach and one that does not exist get the same answer", async () => {
  const [blue, red] = [await server.org(), await server.org()];
  const host = await blue.host("only-blue.example");
  await red.refused(404, "GET", host);
  const real = await red.refused(403, "GET", `${host}?owner=${enc(blue.owner)}`);
  expect(await red.refused(403, "GET", `${host}?owner=Nobody`)).toBe(real.replace(blue.owner, "Nobody"));
  await red.refused(403, "GET", `/v2/owners/${(await blue.get("/v2/owners/mine")).owner.id}`);
});

test("each membership has its own role", async () => {
  const [blue, red] = [await server.org(), await server.org()];
  const circle = await server.community([blue, "editor"], [red, "reader"]);
  const there = `?owner=${enc(circle)}`;
  const host = await blue.host("shared.example", {}, there);
  await blue.host("shared.example");

  expect((await red.get(host + there)).host.owner).toMatchObject({ name: circle, type: "Community" });
  expect(await red.refused(401, "DELETE", host + there)).toContain("editor");
  expect(await blue.names(`${host}/owners`)).toEqual([blue.owner, circle]);
  expect(await red.names(`${host}/owners`)).toEqual([circle]);

  await server.admin.delete(`/v2/admin/owners/${enc(circle)}/members/${red.userName}`);
  await red.refused(403, "GET", host + there);
});

test("an instance administrator acts in any owner without being a member", async () => {
  const blue = await server.org();
  await server.admin.host("from-above.example", {}, `?owner=${enc(blue.owner)}`);
  expect(await blue.summaries()).toEqual(["from-above.example"]);
  expect(pluck((await blue.get("/v2/owners/mine/members")).user, "userName")).toEqual([blue.userName]);
  expect(await server.admin.names("/v2/owners")).toEqual([server.admin.owner]);
  await blue.refused(401, "GET", "/v2/admin/users");
});

test("clearance hides what is labelled higher, from reads, counts and writes", async () => {
  const analyst = await server.org();
  const partner = await server.user(analyst.owner, "editor", { clearance: "amber" });
  for (const level of ["GREEN", "AMBER", "AMBER+STRICT", "RED"]) {
    const host = await analyst.host(`${level.replace("+", "-")}.example`, { rating: 1 });
    await analyst.post(`${host}/securityLabels/TLP:${level}`);
  }
  expect(await partner.summaries()).toEqual(["amber.example", "green.example"]);
  expect(await partner.count("/v2/indicators?resultLimit=1")).toBe(2);

  const hidden = "/v2/indicators/hosts/red.example";
  const absent = await partner.refused(404, "GET", "/v2/indicators/hosts/bed.example");
  expect(await partner.refused(404, "GET", hidden)).toBe(absent.replace("bed", "red"));
  await partner.refused(404, "DELETE", `${hidden}/securityLabels/TLP:RED`);
  await partner.refused(401, "POST", "/v2/indicators/hosts", { hostName: "red.example", rating: 5 });
  expect((await analyst.get(hidden)).host.rating).toBe(1);

  await analyst.delete(`${hidden}/securityLabels/TLP:RED`);
  expect(await partner.count("/v2/indicators?resultLimit=1")).toBe(3);
});

test("a private indicator in a community is its creator's organization's alone", async () => {
  const [blue, red] = [await server.org(), await server.org()];
  const there = `?owner=${enc(await server.community([blue, "editor"], [red, "admin"]))}`;
  const body = { hostName: "hush.example", privateFlag: "true" };
  expect(await blue.refused(400, "POST", `/v2/indicators/hosts${there}`, body)).toContain("privateIndicatorsEnabled");

  await server.set("privateIndicatorsEnabled", true);
  const host = await blue.indicator("hosts", body, there);
  expect((await blue.get(`${host}${there}&includeAdditional=true`)).host.privateFlag).toBe(true);
  await red.refused(404, "GET", host + there);
  expect(await red.count(`/v2/indicators${there}`)).toBe(0);

  await red.host("open.example", {}, there);
  await blue.refused(400, "POST", `/v2/indicators/hosts${there}`, { ...body, hostName: "open.example" });
  await blue.refused(400, "POST", "/v2/indicators/mutexes", { Mutex: "hush", privateFlag: true });
});

test("where members are anonymous, sources and imports name them by pseudonym", async () => {
  const [sender, partner] = [await server.org(), await server.org()];
  const owner = await server.community([sender, "editor"], [partner, "editor"]);
  const inCircle = `?owner=${encodeURIComponent(owner)}`;
  const host = await sender.host("shared.example.com", {}, inCircle);
  await sender.client.intake.import("other.example.com", { owner });
  const namesFor = async (user) => [
    (await user.get(`${host}/sources${inCircle}`)).source[0].name,
    (await user.get(`/v2/imports${inCircle}`)).import[0].userName,
  ];
  expect(await namesFor(partner)).toEqual([sender.userName, sender.userName]);

  await server.set("anonymousMembers", true, owner);

  const { pseudonym } = (await sender.get("/v2/whoami")).user;
  expect(await namesFor(partner)).toEqual([pseudonym, pseudonym]);
  expect(await namesFor(server.admin)).toEqual([sender.userName, sender.userName]);
});

test("a name that HTTP Basic cannot carry gets no TAXII password, not even later", async () => {
  const { owner } = await server.org();
  await server.user(owner, "reader", { userName: "soc:night" });
  expect(await server.admin.refused(400, "POST", "/v2/admin/users/soc:night/rotate", { kind: "taxii" })).toContain(
    "colon",
  );
});
