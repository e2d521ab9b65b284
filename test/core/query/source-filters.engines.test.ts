import { expect, test } from "vitest";
import { enc } from "../../support/helpers.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const found = async (user, filters, owner = user.owner) =>
  (await user.all(`/v2/indicators?filters=${enc(filters)}&owner=${enc(owner)}`)).map(({ summary }) => summary).sort();

test("indicators are found by what their sources say", async () => {
  const analyst = await server.org();
  const load = (content, options) => analyst.client.intake.import(content, options);
  const { threat } = await analyst.post("/v2/groups/threats", { name: "Lure" });
  await load("domain,last_seen\nold.example,2022-03-01\nboth.example,2022-03-01\n", { source: "One", tag: ["c2"] });
  await load("domain,last_seen\nold.example,2022-04-01\n", { source: "one" });
  await load("both.example\ngood.example\n", { source: "Two", verdict: "benign", group: threat.id });
  const expected = {
    "verdict=disputed": ["both.example"],
    "verdict=Malicious": ["old.example"],
    "verdict!malicious": ["both.example", "good.example"],
    "verdict!=benign": ["both.example", "old.example"],
    "tag=C2": ["both.example", "old.example"],
    "tag!c2": ["good.example"],
    "tag=nowhere": [],
    "source=ONE,source=two": ["both.example"],
    "source!two": ["old.example"],
    "sourceCount>1": ["both.example"],
    "sourceCount=1": ["good.example", "old.example"],
    "lastSeen>-30d": ["both.example", "good.example"],
    "lastSeen<2022-04-02,dateAdded>-1h": ["old.example"],
    [`group=${threat.id}`]: ["both.example", "good.example"],
  };
  for (const [filters, summaries] of Object.entries(expected))
    expect(await found(analyst, filters), filters).toEqual(summaries);
  expect(await analyst.refused(400, "GET", "/v2/indicators?filters=verdict%3Devil")).toMatch(
    /malicious, benign, context, disputed/,
  );
  expect(await analyst.refused(400, "GET", "/v2/indicators?filters=lastSeen%3E30d")).toMatch(/an age such as -30d/);
});

test("within takes a block or a domain, and matches whole parts only", async () => {
  const analyst = await server.org();
  const inside = ["198.51.100.128/25", "198.51.100.200", "http://198.51.100.130/a"];
  const below = ["a.corp.example", "corp.example", "https://b.corp.example/x", "me@corp.example"];
  const others = [
    "198.51.100.5",
    "198.51.0.0/16",
    "2001:db8::1",
    "notcorp.example",
    "corp.example.net",
    "http://x.example/corp.example",
  ];
  await analyst.client.intake.import([...inside, ...below, ...others].join("\n"));
  expect(await found(analyst, "within=198.51.100.128/25")).toEqual(inside);
  expect(await found(analyst, "within=Corp[.]example")).toEqual(below);
  expect(await found(analyst, "within=2001:db8::/32")).toEqual(["2001:db8::1"]);
  expect(await analyst.refused(400, "GET", "/v2/indicators?filters=within%3Da%20b")).toMatch(/a block such as/);
});

test("a hidden group and an anonymous member's real name find nothing", async () => {
  const [author, partner] = [await server.org(), await server.org()];
  const circle = await server.community([author, "editor"], [partner, "reader", "green"]);
  await server.set("anonymousMembers", true, circle);
  const there = `?owner=${enc(circle)}`;
  await author.post(`/v2/indicators/hosts${there}`, { hostName: "a.example" });
  const { threat } = await author.post(`/v2/groups/threats${there}`, { name: "Secret" });
  for (const path of ["indicators/hosts/a.example", `securityLabels/${enc("TLP:RED")}`])
    await author.post(`/v2/groups/threats/${threat.id}/${path}${there}`);
  const { pseudonym } = (await author.get("/v2/whoami")).user;
  expect(await found(author, `group=${threat.id}`, circle)).toEqual(["a.example"]);
  expect(await found(partner, `group=${threat.id}`, circle)).toEqual([]);
  expect(await found(partner, `source=${author.userName}`, circle)).toEqual([]);
  expect(await found(partner, `source=${pseudonym}`, circle)).toEqual(["a.example"]);
});
