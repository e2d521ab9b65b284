// The command line, and the client that the package exports.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ApiError, Client } from "../../src/client/index.ts";
import { pluck } from "../support/helpers.ts";
import { newServer, Server, startServer, tempFile } from "../support/server.ts";
import { User } from "../support/user.ts";

const server = await startServer();

function oneLine({ code, stderr }) {
  expect([code, stderr.trimEnd().split("\n").length], stderr).toEqual([1, 1]);
  return stderr;
}
const failure = async (...args) => oneLine(await server.runHere(...args));

test("owners, users and members are added, listed, changed and removed", async () => {
  expect(await server.cli("owner", "add", "Blue")).toEqual({
    id: expect.any(Number),
    name: "Blue",
    type: "Organization",
  });
  await server.cli("owner", "add", "A/B circle", "--community");
  const credentials = await server.cli(
    "user",
    "add",
    "ana",
    "--org",
    "blue",
    "--role",
    "editor",
    "--clearance",
    "amber+strict",
    "--no-observations",
  );
  expect(Object.keys(credentials)).toEqual(["url", "owner", "userName", "accessId", "secretKey", "caFile"]);
  await server.cli("member", "add", "ana", "--owner", "A/B circle", "--role", "reader");
  await server.cli("owner", "rename", "A/B circle", "Circle");
  const asAna = ["--credentials", tempFile("ana.json", JSON.stringify(credentials))];
  expect(pluck((await server.cli("api", "GET", "/v2/owners", ...asAna)).data.owner, "name")).toEqual([
    "Blue",
    "Circle",
  ]);
  expect((await server.runHere("user", "list")).stdout).toMatch(
    /ana +Blue +api +editor of Blue \(amber\+strict\), reader of Circle \(red\)/,
  );
  expect(await failure("owner", "add", "Mine", ...asAna)).toContain("instance administrator");

  await server.cli("api", "POST", "/v2/indicators/hosts?owner=Circle", "--body", '{"hostName": "lure.example"}');
  expect(await failure("owner", "remove", "Circle")).toContain("Delete them first");
  expect(await failure("owner", "remove", "Blue")).toContain("ana");
  await server.cli("user", "remove", "ana");
  await server.cli("owner", "remove", "Blue");
  expect(pluck(await server.cli("owner", "list"), "name")).toEqual(["Circle", server.admin.owner]);
});

test("a rotated or disabled key stops at the next request", async () => {
  const old = await server.org();
  const fresh = new User(await server.cli("user", "rotate", old.userName));
  await old.refused(403, "GET", "/v2/whoami");
  await fresh.get("/v2/whoami");
  await server.cli("user", "disable", old.userName);
  await fresh.refused(403, "GET", "/v2/whoami");
  await server.cli("user", "enable", old.userName);
  await fresh.get("/v2/whoami");
  expect(await failure("user", "disable", "admin")).toContain("last instance administrator");
});

test("settings and exclusions are set, listed and taken back", async () => {
  await server.cli("setting", "set", "maxLookupValues", "50");
  expect((await server.cli("setting", "list")).find(({ key }) => key === "maxLookupValues")).toMatchObject({
    value: 50,
    default: 10_000,
  });
  expect((await server.cli("setting", "unset", "maxLookupValues")).value).toBe(10_000);
  expect(await failure("setting", "set", "apiEnabled", "perhaps")).toContain("true or false");
  expect(await failure("setting", "set", "apiEnabled", "true", "--owner", server.admin.owner)).toContain(
    "whole instance",
  );

  await server.cli("exclusion", "add", "host", "Good[.]Example");
  expect(await server.cli("exclusion", "list")).toMatchObject([{ type: "Host", value: "good.example" }]);
  await server.cli("exclusion", "remove", "Host", "good.example");
  expect(await server.cli("exclusion", "list")).toEqual([]);
});

test("a failure is one line with its remedy", async () => {
  expect(oneLine(await server.run("api", "GET", "/v2/nothing"))).toContain("404");
  expect(await failure("user", "add", "bo", "--org", "Nobody", "--role", "reader")).toContain("owner list");
  expect(oneLine(await server.run("user", "add", "bo", "--org", "Nobody"))).toContain("--role");
  expect(oneLine(await server.run("ownr"))).toContain("owner");
  expect((await new Server().runHere("owner", "list")).stderr).toContain("threatkeep serve");
  expect((await (await newServer()).run("serve", "--port", server.port)).stderr).toMatch(/in use.*--port/);
});

test("the first start's administrator outlives a restart, a move to another port and a rotation", async () => {
  const own = await startServer();
  const adminFile = join(own.data, "admin.json");
  expect(statSync(adminFile).mode & 0o777).toBe(0o600);
  await own.admin.host("kept.example");
  await own.cli("user", "rotate", "admin");
  expect(await own.stop()).toBe(0);
  expect((await own.runHere("owner", "list")).stderr).toContain("Cannot reach the server");

  const wrongKey = new Server({
    data: own.data,
    env: { ...own.env, THREATKEEP_SECRET: "not the key it was made with" },
  });
  await expect(wrongKey.start()).rejects.toThrow("encryption key");

  const moved = await new Server(own).start("--public-url", "https://intel.example/");
  expect(JSON.parse(readFileSync(adminFile, "utf8")).url).toBe(moved.url);
  expect((await moved.cli("api", "GET", "/v2/indicators")).data.indicator).toMatchObject([
    { summary: "kept.example", webLink: expect.stringMatching(/^https:\/\/intel\.example\/ind/) },
  ]);
});

test("a script works through the typed client", async () => {
  const { credentials } = await server.org();
  const client = Client.fromFile(tempFile("user.json", JSON.stringify(credentials)));
  const urls = client.indicators("urls");
  const text = "http://lure.example/a/../b?c=%20#d";
  await urls.create({ text, rating: 4 });
  await urls.item(text).addTag("a/b");
  const threat = client.groups("threats").item((await client.groups("threats").create({ name: "Lure" })).id);
  await threat.link(urls.item(text));

  const found = [];
  for await (const indicator of threat.associated(client.indicators(), { filters: "rating>3", includes: ["tags"] }))
    found.push(indicator);
  expect(found).toMatchObject([{ summary: text, tag: [{ name: "a/b" }] }]);
  await urls.item(text).delete();
  await expect(urls.item(text).get()).rejects.toSatisfy((error) => error instanceof ApiError && error.status === 404);
  expect(await urls.count()).toBe(0);
});

test("api fails on a refusal that is not JSON, and on a file that is missing", async () => {
  expect(await failure("api", "GET", "/taxii2/")).toContain("401");
  expect(await failure("api", "POST", "/v2/imports", "--file", "absent.csv")).toContain("There is no file absent.csv");
});

test("credentials that cannot be used name the field to mend", async () => {
  for (const [field, value] of Object.entries({ caFile: "absent.pem", url: "127.0.0.1:8443" })) {
    const file = tempFile("user.json", JSON.stringify({ ...server.admin.credentials, [field]: value }));
    expect(await failure("owner", "list", "--credentials", file)).toContain(`The ${field} in ${file}`);
  }
});

test("a report names flags in text and in JSON, and leaves the file's own text alone", async () => {
  const file = tempFile(
    "dates.csv",
    "indicator,first seen\nbad-host.com,01/02/2026\n`type`,01/02/2026\nother-host.com,01/02/2026\n",
  );
  const { notes, rejected } = await server.cli("import", file, "--dry-run");
  expect(notes[0].text).toContain("--date-order dmy");
  expect(rejected).toMatchObject([{ text: "`type`" }]);
  expect((await server.runHere("import", file, "--dry-run")).stdout).toContain("--date-order dmy");
});
