// Plants one of every kind of record, through the API, each marked with one word.

import { createHash } from "node:crypto";
import { assetTypesOf } from "../../../src/values/types/asset-types.ts";
import { groupTypes } from "../../../src/values/types/group-types.ts";
import { enc, record, unique } from "../helpers.ts";
import { startProvider } from "../peers/identity-provider.ts";
import { apiRoutes, pathsOf } from "../sweep.ts";

export const RED = `securityLabels/${enc("TLP:RED")}`;
const WHEN = "2025-03-01T10:00:00Z";

const entityIn = (data) => Object.values(data).find((value) => value?.id);

/** The user's calls, all in one owner. */
export function within(user, owner) {
  const call = (method) => (path, body) =>
    user.ok(method, `${path}${path.includes("?") ? "&" : "?"}owner=${enc(owner)}`, body);
  return { get: call("GET"), post: call("POST"), put: call("PUT"), delete: call("DELETE") };
}

/** Indicators alone can be private. `label` is put on each before anything else is. */
export async function plantIndicators(user, owner, word, { label, privateFlag } = {}) {
  const api = within(user, owner);
  const digest = createHash("md5").update(word).digest();
  const values = {
    hosts: ["hostName", `${word}.example`, { dnsActive: true }],
    addresses: ["ip", `45.${digest[0]}.${digest[1]}.9`],
    files: ["md5", digest.toString("hex"), { size: 1234 }],
    urls: ["text", `https://${word}.example/a?b=c`],
    emailAddresses: ["address", `mail@${word}.example`],
    ...(!privateFlag && {
      cidrBlocks: ["Block", `45.${digest[0]}.0.0/16`],
      mutexes: ["Mutex", `Global\\${word} ünï 😀`],
    }),
  };
  const set = { name: word, indicators: {}, attributes: {}, paths: [] };
  async function add(branch, field, value, more) {
    const body = { [field]: value, rating: 2.3, confidence: 70, privateFlag, ...more };
    set.itemId = entityIn(await api.post(`/v2/indicators/${branch}`, body)).id;
    const path = `/v2/indicators/${branch}/${enc(value)}`;
    if (label) await api.post(`${path}/${label}`);
    return path;
  }
  await api.delete(await add("hosts", "hostName", `deleted.${word}.example`));
  for (const [branch, [field, value, more]] of Object.entries(values)) {
    const path = await add(branch, field, value, more);
    set.indicators[branch] = value;
    await describe(api, set, path);
    await api.post(`${path}/observations`, { count: 3, dateObserved: new Date(Date.now() - 1000).toISOString() });
    await api.post(`${path}/falsePositive`);
  }
  const { hosts, files, addresses } = set.indicators;
  set.observationId = (
    await api.get(`/v2/indicators/hosts/${hosts}/observations?includeAdditional=true`)
  ).observation[0].id;
  const occurrence = { fileName: `${word}.exe`, path: `C:\\${word}`, date: WHEN };
  set.occurrenceId = entityIn(await api.post(`/v2/indicators/files/${files}/fileOccurrences`, occurrence)).id;
  const resolution = { resolutionDate: WHEN, addresses: [{ ip: addresses }] };
  await api.post(`/v2/indicators/hosts/${hosts}/dnsResolutions`, resolution);
  return set;
}

async function describe(api, set, path) {
  const attribute = { type: "Description", value: `${set.name}\n"described"`, displayed: true };
  set.attributes[path.slice(3)] = entityIn(await api.post(`${path}/attributes`, attribute)).id;
  for (const tag of [set.name, "everywhere"]) await api.post(`${path}/tags/${tag}`);
  set.paths.push(path);
}

async function plantNamedItems(user, owner, set, label) {
  const [api, word] = [within(user, owner), set.name];
  async function add(list, body) {
    const { id } = entityIn(await api.post(list, { name: `${word} name`, ...body }));
    if (label) await api.post(`${list}/${id}/${label}`);
    await describe(api, set, `${list}/${id}`);
    return id;
  }
  const texts = Object.fromEntries(["subject", "header", "body", "fileText", "password"].map((name) => [name, word]));
  const fields = { ...texts, fileName: `${word}.bin`, fileType: "YARA", eventDate: WHEN, firstSeen: WHEN };
  const otherNames = { aliases: [`${word} alias`], externalId: `${word}-1` };
  Object.assign(set, { groups: {}, assets: {}, tasks: [], victims: [] });
  for (const { branch } of groupTypes) {
    set.groups[branch] = await add(`/v2/groups/${branch}`, { ...fields, ...otherNames, xid: `${word}-${branch}` });
  }
  const uses = { type: "uses", target: { id: set.groups.malware } };
  set.relationshipId = entityIn(await api.post(`/v2/groups/documents/${set.groups.documents}/relationships`, uses)).id;
  for (const branch of ["documents", "reports"]) {
    await api.post(`/v2/groups/${branch}/${set.groups[branch]}/upload`, Buffer.from(`${word}\0\xff`, "latin1"));
  }
  const people = [{ userName: user.userName }];
  for (const status of ["In Progress", "Deferred"]) {
    set.tasks.push(await add("/v2/tasks", { status, dueDate: "2999-01-01", assignee: people, escalatee: people }));
    set.victims.push(await add("/v2/victims", { org: word, nationality: word }));
  }
  // A victim without an asset cannot be associated.
  await api.post(`/v2/victims/${set.victims[1]}/victimAssets/webSites`, { webSite: word });
  const parents = {
    victimAsset: `/v2/victims/${set.victims[0]}`,
    adversaryAsset: `/v2/groups/adversaries/${set.groups.adversaries}`,
  };
  for (const [kind, parent] of Object.entries(parents)) {
    for (const { branch, fields } of assetTypesOf(kind)) {
      const made = await api.post(`${parent}/${kind}s/${branch}`, { [fields[0]]: `${word} asset` });
      set.assets[`${kind}s/${branch}`] = entityIn(made).id;
    }
  }
}

async function plantJobs(user, owner, set, label) {
  const [word, marking] = [set.name, label && "TLP:RED"];
  const securityLabel = marking && [{ name: marking }];
  const records = [record(`batch.${word}.example`, { securityLabel }), record(`${word} is not a host`)];
  set.batchId = (await user.batch(records, { owner })).id;
  const options = { label: marking, tag: [word], source: word, rating: 4, expires: "36500d" };
  const file = `description,indicator\n${word},imported.${word}.example\n${word},${word}.example\n${word},not ${word}\n`;
  set.importId = (await user.client.intake.import(file, { owner, fileName: `${word}.csv`, ...options })).id;
}

/** A feed's name and health are shown to all of its owner's members, so they are not marked. */
export async function plantFeed(user, owner, word, { label, feedHost }) {
  const feedName = label ? "labelled" : "plain";
  const url = feedHost.serve(unique("feed"), `fed.${word}.example\n${word}.example\n`);
  const settings = { url, header: [`X-Key: ${word}`], paused: true, label: label && "TLP:RED" };
  await within(user, owner).post("/v2/feeds", { name: feedName, ...settings });
  return { feedName, runId: (await user.client.intake.runFeed(feedName, { owner })).id };
}

/** A task's reminder raises an alert at once. All that is planted later fits the watch, and raises more. */
async function plantAlert(api, set, { label, feedHost }) {
  if (!label) {
    await api.post("/v2/watches", { name: set.name, filters: "tag=everywhere" });
    await api.post("/v2/channels", { name: set.name, url: feedHost.serve(unique("hook"), "ok"), paused: true });
  }
  await api.put(`/v2/tasks/${set.tasks[1]}`, { name: `${set.name} name`, reminderDate: WHEN });
  set.alertId = (await api.get("/v2/alerts?kind=task")).alert[0].id;
}

/** Makes every association that the routes allow, from the items of one set to those of another. */
export async function associate(user, owner, from, to) {
  for (const route of apiRoutes.filter(({ method, path }) => method === "POST" && path.includes(":associated"))) {
    for (const path of pathsOf(route, from, to)) await user.call("POST", `${path}?owner=${enc(owner)}`);
  }
}

/**
 * Gives what `pathsOf` needs to name each record. With `label`, everything that can carry a label
 * has that one, and what belongs to the whole owner (labels, metrics, block lists) is left out.
 */
export async function plant(user, owner, word, { label, feedHost, feed }) {
  const api = within(user, owner);
  const set = await plantIndicators(user, owner, word, { label });
  const ownerId = (await user.all("/v2/owners")).find(({ name }) => name === owner).id;
  Object.assign(set, { owner, ownerId, userName: user.userName, label: "TLP:RED" });
  await plantNamedItems(user, owner, set, label);
  await plantJobs(user, owner, set, label);
  Object.assign(set, feed ?? (await plantFeed(user, owner, word, { label, feedHost })));
  await associate(user, owner, set, set);
  for (const id of set.victims) await api.post(`/v2/victims/${id}/groups/threats/${set.groups.threats}`);
  if (!label) {
    set.label = `${word} label`;
    await api.post("/v2/securityLabels", { name: set.label, description: word, color: "112233" });
    for (const path of set.paths) {
      await api.post(`${path}/securityLabels/${enc(set.label)}`);
      await api.post(`${path}/attributes/${set.attributes[path.slice(3)]}/securityLabels/${enc(set.label)}`);
    }
    await api.post("/v2/customMetrics", { name: word, dataType: "Average", interval: "Daily", description: word });
    await api.post(`/v2/customMetrics/${word}/data`, { value: 0.1 + 0.2, weight: 1e-5, date: WHEN });
    set.listUrl = (await api.post("/v2/lists", { name: word, types: ["Host", "Address"] })).list.url;
  }
  await plantAlert(api, set, { label, feedHost });
  const selection = { kind: "group", ids: [set.groups.documents] };
  set.actionId = entityIn(await api.post("/v2/bulkActions", { action: "tag", tags: [set.name], selection })).id;
  set.publicationId = entityIn(await api.post(`/v2/groups/documents/${set.groups.documents}/publish`, {})).id;
  await api.get("/v2/indicators/bulk/json?runNow=true");
  return set;
}

/** What belongs to the whole installation. */
export async function plantInstance(server) {
  const [{ admin }, provider] = [server, await startProvider(server)];
  await admin.client.identityProviders.add({ name: "Company", ...provider.settings });
  const settings = { feedsAllowPrivate: true, privateIndicatorsEnabled: true };
  for (const [key, value] of Object.entries(settings)) await server.set(key, value);
  await admin.post("/v2/admin/exclusions", { type: "Host", value: "excluded.example" });
  await admin.post("/v2/admin/indicatorTypes", { name: "Pipe", branch: "pipes", entity: "pipe", labels: ["Name"] });
  await admin.post("/v2/admin/attributeTypes", { name: "Ticket", maxLength: 20 });
  await admin.post(`/v2/warningLists?name=${enc("Known good")}`, Buffer.from("good.example\n198.51.100.0/24\n"));
  return { provider };
}
