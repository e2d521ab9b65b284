import { expect, test } from "vitest";
import { enc, filters, pluck, range, record, sleep } from "../../support/helpers.ts";
import { engine, Server, sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const [M, S, T, X] = ["A".repeat(32), "B".repeat(40), "C".repeat(40), "D".repeat(64)];

test.for([
  ["addresses", "address", "Address", { ip: "2001:db8::5" }],
  ["hosts", "host", "Host", { hostName: "lure.example" }],
  ["urls", "url", "URL", { text: `https://lure.example/a%2Fb/../İ+ü;x?q=${"é".repeat(8000)}#top` }],
  ["emailAddresses", "emailAddress", "EmailAddress", { address: "a+b@lure.example" }],
  ["files", "file", "File", { md5: M, sha256: X }],
  ["ASNs", "asn", "ASN", { "AS Number": "ASN64510" }],
  ["CIDRs", "cidrBlock", "CIDR", { Block: "203.0.113.0/25" }],
  ["mutexes", "mutex", "Mutex", { Mutex: "100% a/b" }],
  ["userAgents", "userAgent", "User Agent", { "User Agent String": "Lure/1.0 (a : b)" }],
  [
    "registryKeys",
    "registryKey",
    "Registry Key",
    { "Key Name": "HKEY_USERS\\a : b", "Value Name": "c", "Value Type": "REG_SZ" },
  ],
])("%s are created, read, listed, changed and deleted", async ([branch, entity, type, value]) => {
  const user = await server.org();
  const summary = Object.values(value).join(" : ");
  const path = `/v2/indicators/${branch}/${enc(summary)}`;
  const created = await user.call("POST", `/v2/indicators/${branch}`, {
    ...value,
    rating: "2.5",
    confidence: 60,
    description: "first",
  });
  expect(created.status).toBe(201);

  const read = (await user.get(path))[entity];
  expect(read).toEqual(created.body.data[entity]);
  expect(read).toMatchObject({
    ...value,
    type,
    rating: 2.5,
    confidence: 60,
    description: "first",
    owner: { name: user.owner },
  });
  expect((await user.get(`/v2/indicators/${branch}`))[entity]).toMatchObject([{ ...value, ownerName: user.owner }]);
  expect((await user.get("/v2/indicators")).indicator).toMatchObject([{ id: read.id, type, summary }]);

  expect((await user.put(path, { ...read, rating: 5, description: "second" }))[entity]).toMatchObject({
    ...value,
    rating: 5,
    confidence: 60,
  });
  expect(pluck(await user.all(`${path}/attributes`), "value")).toEqual(["second"]);

  const again = await user.call("POST", `/v2/indicators/${branch}`, value);
  expect([again.status, again.body.data[entity].id, again.body.data[entity].rating]).toEqual([200, read.id, 5]);

  expect(await user.delete(path)).toEqual({ apiCalls: 1, resultCount: 0, status: "Success" });
  await user.refused(404, "GET", path);
  expect((await user.post(`/v2/indicators/${branch}`, value))[entity].id).toBeGreaterThan(read.id);
});

test("an address is found by its long form, in a path and in a filter", async () => {
  const user = await server.org();
  const long = "2001:0DB8:0007:0000:0000:0000:0000:0042";
  await user.post("/v2/indicators/addresses", { ip: long });
  expect((await user.get(`/v2/indicators/addresses/${long}`)).address.ip).toBe("2001:db8:7::42");
  expect(await user.summaries(`/v2/indicators?${filters(`summary=${long}`)}`)).toEqual(["2001:db8:7::42"]);
});

test("letter case makes no second host, but a second URL path", async () => {
  const user = await server.org();
  for (const hostName of ["Bad-Host.com", "bad-host.com"]) await user.host(hostName);
  for (const text of ["http://Bad-Host.com/aB3", "http://bad-host.com/aB3", "http://bad-host.com/Ab3"])
    await user.indicator("urls", { text });
  expect(await user.summaries()).toEqual(["bad-host.com", "http://bad-host.com/Ab3", "http://bad-host.com/aB3"]);
  expect(await user.summaries(`/v2/indicators?${filters("summary=http://bad-host.com/aB3")}`)).toEqual([
    "http://bad-host.com/aB3",
  ]);
});

test.for([
  [{ hostName: "no spaces.example" }, /hostName must be a host name/],
  [{ hostName: ["a.example"] }, /hostName must be text/],
  [{ rating: 5.5 }, /rating must be a number from 0 to 5; got 5.5/],
  [{ rating: true }, /rating must be a number/],
  [{ confidence: "high" }, /confidence must be a number from 0 to 100; got "high"/],
  [{ dnsActive: "maybe" }, /dnsActive must be true or false/],
  [{ description: "a\u0000b" }, /description must be text .* without NUL/],
  [{ hostName: `${"a".repeat(8192)}.example` }, /limit of 8192/],
])("a create with %j names the field and stores nothing", async ([fields, message]) => {
  const user = await server.org();
  expect(await user.refused(400, "POST", "/v2/indicators/hosts", { hostName: "lure.example", ...fields })).toMatch(
    message,
  );
  expect(await user.count()).toBe(0);
});

test("a file gains a hash, but never swaps one or swallows another file", async () => {
  const user = await server.org();
  const file = await user.indicator("files", { md5: M, sha1: null, size: "2048" });
  await user.post("/v2/indicators/files", { sha256: X });
  expect((await user.put(file, { sha1: S.toLowerCase() })).file).toMatchObject({ md5: M, sha1: S, size: 2048 });
  expect(await user.refused(400, "PUT", file, { sha1: T })).toContain(S);
  expect(await user.refused(400, "POST", "/v2/indicators/files", { md5: M, sha1: T })).toContain(S);
  expect(await user.refused(400, "PUT", file, { sha256: X })).toMatch(new RegExp(`${S}.*${X}`));
  expect((await user.sdk.put(`/v2/indicators/files/${S}`, { size: 0 })).file.size).toBe(2048);
  expect(await user.summaries()).toEqual([`${M} : ${S}`, X]);
});

test("pages keep their order while rows change", async () => {
  const user = await server.org();
  const names = range(250).map((index) => `h${index + 1}.bad-host.com`);
  await user.batch(names.map((name) => record(name, { dateAdded: "2024-01-01" })));
  for (const rating of [1, 5]) {
    const seen = [];
    for (let start = 0; start < 250; start += 7) {
      const page = await user.get(`/v2/indicators?resultLimit=7&resultStart=${start}`);
      expect(page.resultCount).toBe(start === 0 ? 250 : undefined);
      seen.push(...page.indicator.map(({ summary }) => summary));
      if (start === 14) await user.put(`/v2/indicators/hosts/${names[2]}`, { rating });
    }
    expect(seen).toEqual(names);
  }
  expect((await user.get("/v2/indicators")).indicator).toHaveLength(100);
  expect((await user.get("/v2/indicators?order=newest")).indicator[0].summary).toBe(names.at(-1));
  expect(await user.refused(400, "GET", "/v2/indicators?resultLimit=10001")).toContain("10000");
});

test("filters", async () => {
  const user = await server.org();
  const long = `http://lure.example/${"a".repeat(300)}`;
  await user.host("a_b.example", { rating: 1, confidence: 10, dnsActive: 1 });
  await user.host("axb.example", { rating: 3.5, confidence: 50 });
  await user.host("off.example", { rating: 5, active: 0 });
  for (const Mutex of ["Äther,1", "50%", "a,b=c"]) await user.indicator("mutexes", { Mutex });
  for (const end of ["X1", "Y1"]) await user.indicator("urls", { text: long + end });
  const found = async (text, more = "") =>
    (await user.summaries(`/v2/indicators?${filters(text)}${more}`)).map((name) => name.replace(long, ""));

  expect(await found("summary^A_")).toEqual(["a_b.example"]);
  expect(await found("summary^axb[.]ex")).toEqual(["axb.example"]);
  expect(await found("summary^%")).toEqual([]);
  expect(await found("summary^äther,1")).toEqual(["Äther,1"]);
  expect(await found("summary=a\\,b=c")).toEqual(["a,b=c"]);
  expect(await found(`summary^${long}x`)).toEqual(["X1"]);
  expect(await found("rating>1,confidence<51")).toEqual(["axb.example"]);
  expect(await found("rating>3.25,confidence=10", "&orParams=True")).toEqual(["a_b.example", "axb.example"]);
  expect(await found("threatAssessRating>3,threatAssessConfidence>49.5")).toEqual(["axb.example"]);
  expect(await found("confidence<99999999999,dateAdded>2020-01-01")).toEqual(["a_b.example", "axb.example"]);
  expect(await found("active=false")).toEqual(["off.example"]);
  expect(await user.count(`/v2/indicators/hosts?${filters("dnsActive=false")}`)).toBe(1);

  const refusal = (text) => user.refused(400, "GET", `/v2/indicators?${filters(text)}`);
  expect(await refusal("colour=red")).toContain("The filters are: active, summary");
  expect(await refusal("rating^3")).toContain("operators < >");
  expect(await refusal("dateAdded>yesterday")).toContain("ISO 8601");
  expect(await refusal(Array(101).fill("rating>1").join())).toContain("limit of 100");
});

test("lastModified follows creation, import and scores, and no other change", async () => {
  const user = await server.org();
  const [rated, same, tagged] = [
    await user.host("rated.example"),
    await user.host("same.example", { rating: 2 }),
    await user.host("tagged.example"),
  ];
  await user.host("imported.example");
  await sleep(5);
  const since = new Date().toISOString();
  await user.put(rated, { confidence: 1 });
  await user.put(same, { rating: 2, dnsActive: true });
  await user.post(`${tagged}/tags/later`);
  await user.batch([record("imported.example"), record("new.example", { dateAdded: "2001-01-01" })]);
  for (const query of [`modifiedSince=${since}`, filters(`modifiedSince^${since}`)]) {
    expect(await user.summaries(`/v2/indicators?${query}`)).toEqual([
      "imported.example",
      "new.example",
      "rated.example",
    ]);
  }
});

test("an indicator that a user set inactive stays so when it is sent again", async () => {
  const user = await server.org();
  const host = await user.host("retired.example", { active: false });
  await user.batch([record("retired.example")]);
  expect([await user.count(), (await user.get(`${host}?includes=additional`)).host.active]).toEqual([0, false]);
  await user.put(host, { active: true });
  expect(await user.count()).toBe(1);
});

test("the exclusion list holds for any spelling, and for what a block contains", async () => {
  const user = await server.org();
  const stored = await user.indicator("addresses", { ip: "198.51.100.3" });
  await server.admin.post("/v2/admin/exclusions", { type: "CIDR", value: "198.51.100.0/28" });
  await server.admin.post("/v2/admin/exclusions", { type: "File", value: "e".repeat(32) });
  expect(await user.refused(403, "POST", "/v2/indicators/addresses", { ip: "::ffff:198.51.100.15" })).toContain(
    "198.51.100.0/28",
  );
  await user.refused(403, "POST", "/v2/indicators/cidrBlocks", { Block: "198.51.100.8/29" });
  await user.refused(403, "POST", "/v2/indicators/files", { md5: "E".repeat(32), sha1: S });
  await user.post("/v2/indicators/addresses", { ip: "198.51.100.16" });
  await user.put(stored, { active: false });

  await server.admin.delete(`/v2/admin/exclusions/CIDR/${enc("198.51.100.0/28")}`);
  await user.post("/v2/indicators/addresses", { ip: "198.51.100.15" });
});

test("twenty writers and a batch racing for one value make one indicator", async () => {
  const user = await server.org();
  const other = engine === "postgres" ? user.at(await new Server(server).start()) : user;
  const create = (index) =>
    (index % 2 ? user : other).call("POST", "/v2/indicators/hosts", { hostName: "race.bad-host.com" });
  const [batch, ...answers] = await Promise.all([user.batch([record("RACE.bad-host.com")]), ...range(20).map(create)]);
  expect(batch.successCount).toBe(1);
  expect(new Set(answers.map(({ body }) => body.data.host.id)).size).toBe(1);
  expect(await user.count("/v2/indicators?resultLimit=1")).toBe(1);
  await user.post("/v2/indicators/hosts/race.bad-host.com/tags/won");
  expect(await other.names("/v2/indicators/hosts/race.bad-host.com/tags")).toEqual(["won"]);
});
