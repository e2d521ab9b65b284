// Every method and path of the specification, written out apart from the route table, and called in
// an order in which each must succeed. {a|b} stands for each of its choices, and $name for a fixture.

import { expect, test } from "vitest";
import { enc, record } from "../../support/helpers.ts";
import { addGroup, addTask, addVictim, DATE, entityOf, GROUP_TYPES, idOf } from "../../support/items.ts";
import { sampled } from "../../support/run/full-run.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

const INDICATORS = {
  addresses: { ip: "203.0.113.1" },
  ASNs: { "AS Number": "ASN64496" },
  CIDRs: { Block: "203.0.113.0/24" },
  emailAddresses: { address: "a@lure.example" },
  files: { md5: "A".repeat(32) },
  hosts: { hostName: "lure.example" },
  mutexes: { Mutex: "Lock" },
  registryKeys: { "Key Name": "HKLM\\Run" },
  urls: { text: "http://lure.example/a" },
  userAgents: { "User Agent String": "Lure/1" },
};
const VICTIM_ASSETS = {
  emailAddresses: "address",
  networkAccounts: "account",
  phoneNumbers: "phoneType",
  socialNetworks: "account",
  webSites: "webSite",
};
const ADVERSARY_ASSETS = { handles: "handle", phoneNumbers: "phoneNumber", urls: "url" };

/** In the order in which the choices are written. */
function expand(pattern) {
  const open = pattern.indexOf("{");
  if (open < 0) return [pattern];
  const choices = [""];
  let at = open + 1;
  for (let depth = 0; depth > 0 || pattern[at] !== "}"; at++) {
    depth += { "{": 1, "}": -1 }[pattern[at]] ?? 0;
    if (depth === 0 && pattern[at] === "|") choices.push("");
    else choices[choices.length - 1] += pattern[at];
  }
  return choices.flatMap((choice) => expand(pattern.slice(0, open) + choice + pattern.slice(at + 1)));
}

/** A new owner with one of everything, and `call`, which runs a line and gives its last answer. */
async function fixtures() {
  const user = await server.org();
  const [threat, task, victim] = [await addGroup(user, "threats"), await addTask(user), await addVictim(user)];
  await user.host("other.example");
  const names = {
    threat: idOf(threat),
    task: idOf(task),
    victim: idOf(victim),
    asset: (await user.all(`${victim}/victimAssets`))[0].id,
    me: user.userName,
  };
  async function call(line, body) {
    const [methods, paths] = line.split(" ");
    let answer = null;
    for (const method of methods.split(",")) {
      for (const path of expand(paths.replace(/\$(\w+)/g, (_, name) => names[name]))) {
        answer = await user.call(method, path, ["POST", "PUT"].includes(method) ? body : undefined);
        expect(answer.status, `${method} ${path}: ${answer.text.slice(0, 200)}`).toBeLessThan(300);
      }
    }
    return answer;
  }
  const create = async (line, body) => entityOf((await call(line, body)).body.data).id;
  return { user, names, call, create };
}

const GROUP = "groups{|/threats|/threats/$threat}";
const HOST = "indicators{|/hosts|/hosts/other.example}";
const TASK = "tasks{|/$task}";
const VICTIM = "victims{|/$victim}";
const ASSET = "victimAssets{|/emailAddresses|/emailAddresses/$asset}";

/** The metadata pattern on `base`, and the listings from the tag's and the label's side. */
async function metadata({ call, create }, base) {
  const attribute = `${base}/attributes/${await create(`POST ${base}/attributes`, { type: "Source", value: "a" })}`;
  await call(`POST {${base}|${attribute}}/securityLabels/TLP%3AGREEN`);
  await call(`POST ${base}/tags/lure`);
  await call(`GET {${base}/{attributes|securityLabels|tags}|${attribute}{|/securityLabels}}`);
  const segments = base.split("/").slice(2);
  for (const depth of segments.keys())
    await call(`GET /v2/{tags/lure|securityLabels/TLP%3AGREEN}/${segments.slice(0, depth + 1).join("/")}`);
  await call(`PUT ${attribute}`, { value: "b" });
  await call(`DELETE {{${base}|${attribute}}/securityLabels/TLP%3AGREEN|${base}/tags/lure|${attribute}}`);
}

test.for(sampled(Object.entries(GROUP_TYPES), 3))("groups: %s", async ([branch, [, required]]) => {
  const world = await fixtures();
  const { call, create } = world;
  const body = { name: "x", ...required };
  const group = `/v2/groups/${branch}/${await create(`POST /v2/groups/${branch}`, body)}`;
  await call(`GET {/v2/groups{|/${branch}}|${group}{|/pdf}}`);
  await call(`PUT ${group}`, body);
  await metadata(world, group);
  const others = "{groups/threats/$threat|indicators/hosts/other.example|tasks/$task|victims/$victim}";
  await call(`POST ${group}/${others}`);
  await call(`GET ${group}/{${GROUP}|${HOST}|${TASK}|${VICTIM}|${ASSET}}`);
  await call(`POST,GET ${group}/publish`);
  if (required.fileName) await call(`PUT ${group}/upload`, Buffer.from("content"));
  if (required.fileName) await call(`POST ${group}/upload?updateIfExists=true`, Buffer.from("content"));
  if (required.fileName) await call(`GET ${group}/download`);
  await call(`DELETE ${group}{/${others}|}`);
});

test.for(sampled(Object.entries(INDICATORS), 3))("indicators: %s", async ([branch, body]) => {
  const world = await fixtures();
  const { call } = world;
  const indicator = `/v2/indicators/${branch}/${enc(Object.values(body)[0])}`;
  await call(`POST /v2/indicators/${branch}`, body);
  await call(`PUT ${indicator}`, { rating: 1 });
  await metadata(world, indicator);
  await call(`POST ${indicator}/{observations|falsePositive}`, { count: 1 });
  const others = "{groups/threats/$threat|indicators/hosts/other.example|tasks/$task}";
  await call(`POST {${indicator}/${others}|/v2/groups/threats/$threat/victims/$victim}`);
  await call(`GET ${indicator}{|/{owners|observations|observationCount|${GROUP}|${HOST}|${TASK}|${VICTIM}|${ASSET}}}`);
  await call(`DELETE ${indicator}{/${others}|}`);
  await call(`GET /v2/indicators{|/observed|/deleted|/${branch}{|/deleted}}`);
});

test("what only files, hosts and addresses have", async () => {
  const { call, create } = await fixtures();
  for (const branch of ["files", "addresses", "mutexes"])
    await call(`POST /v2/indicators/${branch}`, INDICATORS[branch]);
  const [file, host] = [`/v2/indicators/files/${INDICATORS.files.md5}`, "/v2/indicators/hosts/other.example"];
  const occurrence = await create(`POST ${file}/fileOccurrences`, { fileName: "a.exe" });
  await call(`GET ${file}/fileOccurrences`);
  await call(`GET,PUT,DELETE ${file}/fileOccurrences/${occurrence}`, { path: "C:\\" });
  for (const [list, one] of [
    [`${file}/actions/mutex/indicators`, "mutexes/Lock"],
    [`${host}/associations/dnsPtrRecord/indicators`, "addresses/203.0.113.1"],
  ]) {
    await call(`POST,GET,DELETE ${list}/${one}`);
    await call(`GET ${list}{|/${one.split("/")[0]}}`);
  }
  await call(`GET {${host}|/v2/indicators/addresses/203.0.113.1}/dnsResolutions`);
});

test("tasks", async () => {
  const world = await fixtures();
  const { call, create } = world;
  const task = `/v2/tasks/${await create("POST /v2/tasks/", { name: "x" })}`;
  await call(`PUT ${task}`, { status: "Deferred" });
  await metadata(world, task);
  const others =
    "{groups/threats/$threat|indicators/hosts/other.example|tasks/$task|victims/$victim|{assignees|escalatees}/$me}";
  await call(`POST ${task}/${others}`);
  await call(`GET {/v2/tasks|${task}{|/{${GROUP}|${HOST}|${TASK}|${VICTIM}|${ASSET}|{assignees|escalatees}{|/$me}}}}`);
  await call(`DELETE ${task}{/victimAssets/emailAddresses/$asset|/${others}|}`);
});

test("victims, and the assets of victims and adversaries", async () => {
  const world = await fixtures();
  const { user, call, create } = world;
  const victim = `/v2/victims/${await create("POST /v2/victims/", { name: "x" })}`;
  await call(`PUT ${victim}`, { name: "y" });
  await metadata(world, victim);
  for (const [base, types] of [
    [`${victim}/victimAssets`, VICTIM_ASSETS],
    [`${await addGroup(user, "adversaries")}/adversaryAssets`, ADVERSARY_ASSETS],
  ]) {
    for (const [branch, field] of Object.entries(types)) {
      const id = await create(`POST ${base}/${branch}`, { [field]: "a" });
      await call(`GET ${base}{|/${branch}}`);
      await call(`GET,PUT,DELETE ${base}/${branch}/${id}`, { [field]: "b" });
    }
  }
  await call(`POST ${victim}/victimAssets/webSites`, { webSite: "a" });
  await call(
    `POST {${victim}/{groups/threats/$threat|tasks/$task}|/v2/groups/threats/$threat/{victims/$victim|indicators/hosts/other.example}}`,
  );
  await call(`GET {/v2/victims/|${victim}{|/{${GROUP}|${HOST}|${TASK}|${VICTIM}}}}`);
  await call(`DELETE ${victim}{/groups/threats/$threat|/tasks/$task|}`);
});

test("owners, tags, labels, catalogs, metrics, reports and batch", async () => {
  const { user, call, create } = await fixtures();
  const ownerId = await create("GET /v2/owners/mine");
  await call(`GET /v2/{whoami|owners{|/metrics|/mine/members|/${ownerId}{|/metrics}}}`);

  await call("POST /api/v2/tags", { name: "a", description: "b" });
  await call("PUT /api/v2/tags/a", { name: "c", description: "d" });
  await call("POST /v2/securityLabels", { name: "c" });
  await call("GET {/api/v2/tags?detailed=true|/v2/{tags|securityLabels}/}");
  await call("GET,DELETE /v2/{tags|securityLabels}/c");

  await call("GET /v2/types/{attributeTypes/{|Description/}|indicatorTypes{|/Host}|associationTypes/{|Adversary/}}");
  for (const byId of [false, true]) {
    const id = await create("POST /v2/customMetrics", {
      name: "hits",
      dataType: "Sum",
      interval: "Daily",
      keyedValues: false,
      description: "d",
    });
    await call(`POST /v2/customMetrics/${byId ? id : "hits"}/data`, { value: "1", date: DATE });
    await call("GET /v2/customMetrics/");
    await call(`GET,DELETE /v2/customMetrics/${byId ? id : "hits"}`);
  }
  await call(`GET /v2/indicators/bulk{/json|/csv|}?owner=${enc(user.owner)}{|&runNow=true}`);

  const { batchId } = (
    await call("POST /v2/batch/", { action: "Create", attributeWriteType: "Append", owner: user.owner })
  ).body;
  await call(`POST /v2/batch/${batchId}`, Buffer.from(JSON.stringify([record("batch.example")])));
  await user.client.finishBatch(batchId);
  await call(`GET /v2/batch/${batchId}{|/errors}`);
});
