// Run in a project that has installed the package. It touches each part that needs a file beside the code.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { text } from "node:stream/consumers";
import { Client } from "threatkeep";

const bin = "node_modules/.bin/threatkeep";
const run = (...args) => JSON.parse(execFileSync(bin, [...args, "--json"], { input: "45.33.32.156\n" }));

const server = spawn(bin, ["serve", "--port", "0", "--json"], { stdio: ["ignore", "pipe", "inherit"] });
process.on("exit", () => server.kill("SIGKILL"));
await once(server.stdout, "data");
const client = Client.fromFile("threatkeep-data/admin.json");

async function page(path) {
  const { url, caFile } = client.credentials;
  const [response] = await once(get(url + path, { ca: readFileSync(caFile) }), "response");
  assert.equal(response.statusCode, 200, path);
  return text(response);
}

assert.equal(run("import", "-").created, 1);
assert.match(
  JSON.stringify(await client.request("GET", "/v2/indicators/addresses/45.33.32.156/geography")),
  /"countryCode":"[A-Z]{2}"/,
);
const { threat } = await client.data("POST", "/v2/groups/threats", { body: { name: "Угроза 脅威" } });
assert.match(await text(await client.stream("GET", `/v2/groups/threats/${threat.id}/pdf`)), /^%PDF/);
// A PDF is read in a process of its own, which starts from a file of the package.
const pdf = await client.stream("GET", `/v2/groups/threats/${threat.id}/pdf`);
assert.equal((await client.intake.import(pdf, { report: true })).status, "completed");
assert.ok(JSON.parse(await page("/openapi.json")).paths);

const assets = [...(await page("/")).matchAll(/(?:src|href)="(\/[^"]+\.(?:js|css))"/g)];
assert.ok(assets.length > 0, "the console's page names its script");
for (const [, path] of assets) await page(path);

run("backup", "backup");
run("restore", "backup", "--data", "copy");
assert.ok(run("doctor", "--data", "copy").ok);

client.close();
server.kill();
assert.deepEqual(await once(server, "exit"), [0, null]);
console.log(`The package works in ${process.cwd()}.`);
