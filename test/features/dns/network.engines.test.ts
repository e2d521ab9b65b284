import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { enc, filters, pluck, until } from "../../support/helpers.ts";
import { restartTomorrow } from "../../support/inside/tomorrow.ts";
import { addList } from "../../support/lists.ts";
import { startResolver } from "../../support/peers/resolver.ts";
import { writeMmdb } from "../../support/seeding/mmdb.ts";
import { sharedServer, startServer, tempFile } from "../../support/server.ts";

const server = await sharedServer();
const history = async (user, host) =>
  (await user.all(`${host}/dnsResolutions`)).map(({ addresses }) => pluck(addresses, "ip"));

test("passive DNS shows from both ends, newest first", async () => {
  const api = await server.org();
  const [host, address] = [
    await api.host("moving.com"),
    await api.indicator("addresses", { ip: "192.0.2.1", rating: 4 }),
  ];
  const post = (resolutionDate, ...ips) =>
    api.post(`${host}/dnsResolutions`, { resolutionDate, addresses: ips.map((ip) => ({ ip })) });
  for (const _twice of [1, 2]) await post("2025-01-01", "192.0.2.1", "2001:DB8:0::1");
  await post("2025-02-01", "192.0.2.2");

  expect(await history(api, host)).toEqual([["192.0.2.2"], ["192.0.2.1", "2001:db8::1"]]);
  const { resultCount, dnsResolution } = await api.get(`${host}/dnsResolution?resultLimit=2`);
  expect([resultCount, dnsResolution[1].addresses[0].rating]).toEqual([2, 4]);
  expect(await api.summaries(`${address}/dnsResolutions`)).toEqual(["moving.com"]);
  for (const addresses of [[], [{ ip: "192.0.2.3" }, { ip: "999.1.1.1" }]]) {
    await api.refused(400, "POST", `${host}/dnsResolutions`, { addresses });
  }
  await api.delete(`${host}/dnsResolutions?resolutionDate=2025-01-01`);
  expect(await history(api, host)).toEqual([["192.0.2.2"]]);
});

test("a resolution reveals neither a hidden Host nor that an address is a hidden indicator", async () => {
  const api = await server.org();
  const partner = await server.user(api.owner, "reader", { clearance: "green" });
  const [open, secret] = [await api.host("open.com"), await api.host("secret.com")];
  const [known, hidden] = [
    await api.indicator("addresses", { ip: "192.0.2.1" }),
    await api.indicator("addresses", { ip: "192.0.2.2" }),
  ];
  for (const host of [open, secret])
    await api.post(`${host}/dnsResolutions`, { addresses: [{ ip: "192.0.2.1" }, { ip: "192.0.2.2" }] });
  for (const item of [secret, hidden]) await api.post(`${item}/securityLabels/${enc("TLP:RED")}`);

  expect(await partner.summaries(`${known}/dnsResolutions`)).toEqual(["open.com"]);
  const [{ addresses }] = await partner.all(`${open}/dnsResolutions`);
  expect(Object.keys(addresses[1])).toEqual(["ip", "ownerName", "webLink"]);
});

test("hosts with dnsActive are resolved once a resolver is set, and again each day", async () => {
  const own = await startServer();
  const zone = { "live.test": ["192.0.2.7", "2001:db8::7"], "steady.test": ["192.0.2.9"], "broken.test": "fails" };
  const resolver = await startResolver(zone);
  const api = own.admin;
  const watch = (name) => api.host(name, { dnsActive: true });
  const [broken, absent, live, steady] = [
    await watch("broken.test"),
    await watch("absent.test"),
    await watch("live.test"),
    await watch("steady.test"),
  ];
  await api.host("passive.test");
  expect(await history(api, live)).toEqual([]);

  await own.set("dnsResolver", resolver.address);
  await until(
    "the answers",
    async () => (await history(api, steady)).length > 0 && (await history(api, live)).length > 0,
  );
  expect(await history(api, live)).toEqual([["192.0.2.7", "2001:db8::7"]]);
  expect([await history(api, broken), await history(api, absent)]).toEqual([[], []]);
  expect([...resolver.asked].sort()).toEqual(["absent.test", "broken.test", "live.test", "steady.test"]);

  await api.put(absent, { dnsActive: false });
  const later = await watch("later.test");
  await until("a Host that was added later", () => resolver.asked.has("later.test"));
  // Two answers within one second would be one resolution.
  await until(
    "the next second",
    async () => Date.now() > Date.parse((await api.all(`${live}/dnsResolutions`))[0].resolutionDate) + 1000,
  );
  Object.assign(zone, { "live.test": ["192.0.2.8"], "later.test": ["192.0.2.10"] });
  await own.stop();
  resolver.asked.clear();
  await restartTomorrow(own);
  await until(
    "the next day's round",
    async () => (await history(api, later)).length > 0 && (await history(api, live)).length > 1,
  );
  expect((await history(api, live))[0]).toEqual(["192.0.2.8"]);
  expect(await history(api, steady)).toEqual([["192.0.2.9"]]);
  expect(resolver.asked).not.toContain("absent.test");
});

async function orgWith(...ips) {
  const api = await server.org();
  await api.batch({ indicator: ips.map((summary) => ({ type: "Address", summary })) });
  const found = async (text, query = "") =>
    pluck(await api.all(`/v2/indicators/addresses?${filters(text)}${query}`), "ip");
  return { api, found };
}

test("countries are known out of the box, and a filter with no data behind it says so", async () => {
  const { api, found } = await orgWith("8.8.8.8", "2001:4860:4860::8888", "193.0.6.139", "10.0.0.1");
  expect(await found("countryCode=us")).toEqual(["2001:4860:4860::8888", "8.8.8.8"]);
  expect(await found("countryName=Netherlands")).toEqual(["193.0.6.139"]);
  expect(await found("countryCode=FR,countryCode=NL", "&orParams=true")).toEqual(["193.0.6.139"]);
  for (const text of ["city=Paris", "state=Texas", "timezone=UTC", "organization=Acme", "asn=64500"]) {
    expect(await api.refused(400, "GET", `/v2/indicators/addresses?${filters(text)}`)).toContain("geoDatabase");
  }
});

test("the operator's databases add cities and networks, and a replaced file holds at once", async () => {
  const { api, found } = await orgWith("10.1.0.1", "10.2.0.1", "8.8.8.8", "a01::1");
  const zurich = {
    country: { iso_code: "CH" },
    city: { names: { en: "Zürich" } },
    subdivisions: [{ iso_code: "ZH", names: { en: "Zurich" } }],
    location: { time_zone: "Europe/Zurich" },
  };
  const cities = tempFile(
    "cities.mmdb",
    writeMmdb({ "10.1.0.0/16": zurich, "10.2.0.0/16": { city: "Lyon", country_code: "FR" } }),
  );
  const network = { autonomous_system_number: 64500, autonomous_system_organization: "Acme, Inc." };
  const networks = tempFile("networks.mmdb", writeMmdb({ "10.0.0.0/8": network }));
  await server.cli("setting", "set", "geoDatabase", `${cities},${networks}`);
  onTestFinished(() => server.admin.delete("/v2/admin/settings/geoDatabase"));

  for (const text of ["city=ZÜRICH", "state=ZH", "state=Zurich", "timezone=Europe/Zurich", "countryName=Switzerland"]) {
    expect(await found(text), text).toEqual(["10.1.0.1"]);
  }
  expect(await found("asn=64500,organization=Acme, Inc.,city=Lyon")).toEqual(["10.2.0.1"]);
  expect(await found("countryCode=US")).toEqual(["8.8.8.8"]);
  expect((await api.get("/v2/indicators/addresses/10.2.0.1/geography")).geography).toEqual({
    countryCode: "FR",
    countryName: "France",
    city: "Lyon",
    organization: "Acme, Inc.",
    asn: 64500,
  });
  writeFileSync(cities, writeMmdb({ "10.0.0.0/8": { city: "Lyon" } }));
  expect(await found("city=Lyon")).toEqual(["10.1.0.1", "10.2.0.1"]);
});

test("a block list that filters by place changes with the database, for a firewall that holds its ETag", async () => {
  const { api } = await orgWith("192.0.2.1", "198.51.100.1");
  const cities = tempFile("cities.mmdb", writeMmdb({ "192.0.2.0/24": { city: "Lyon" } }));
  await server.set("geoDatabase", cities);
  onTestFinished(() => server.admin.delete("/v2/admin/settings/geoDatabase"));
  const list = await addList(server, api, { types: ["Address"], filters: "city=Lyon" });
  const first = await list.fetch();
  const fetchAgain = () => list.fetch("", { "if-none-match": first.headers.etag });
  expect([first.text, (await fetchAgain()).status]).toEqual(["192.0.2.1\n", 304]);

  writeFileSync(cities, writeMmdb({ "198.51.100.0/25": { city: "Lyon" } }));

  expect((await fetchAgain()).text).toBe("198.51.100.1\n");
});

test("a geoDatabase that cannot be used is refused when it is set", async () => {
  const text = tempFile("notes.mmdb", "no database");
  const causes = {
    "cities.mmdb": "full path",
    [`${text}.absent`]: "no such file",
    [dirname(text)]: "not a file",
    [text]: "not a complete .mmdb",
    [tempFile("other.mmdb", writeMmdb({ "10.0.0.0/8": { is_vpn: "yes" } }))]: "has none of the fields",
  };
  for (const [value, cause] of Object.entries(causes)) {
    expect(await server.admin.refused(400, "PUT", "/v2/admin/settings/geoDatabase", { value })).toContain(cause);
  }
});
