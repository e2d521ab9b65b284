// Two servers hold the same open data, and one holds secrets as well: in another owner, above the
// outsiders' clearance, and as private. On every route, an outsider must not be able to tell them apart.
import { dirname } from "node:path/posix";
import { pino } from "pino";
import { expect, test } from "vitest";
import { createApp } from "../../../src/api/app.ts";
import { enc, filters } from "../../support/helpers.ts";
import { readTables } from "../../support/inside/tables.ts";
import { textOfPdf } from "../../support/pdf.ts";
import { startFeedHost } from "../../support/peers/feed-host.ts";
import { MispClient } from "../../support/peers/misp-client.ts";
import { TaxiiClient } from "../../support/peers/taxii.ts";
import { isFullRun, sampled } from "../../support/run/full-run.ts";
import {
  EVERY_INCLUSION,
  mispBodyFor,
  mispFiltersFor,
  mispPathsOf,
  mispRoutes,
  plantEvent,
} from "../../support/seeding/misp-sweep.ts";
import { writeMmdb } from "../../support/seeding/mmdb.ts";
import {
  associate,
  plant,
  plantFeed,
  plantIndicators,
  plantInstance,
  RED,
  within,
} from "../../support/seeding/plant.ts";
import { newServer, startServer, tempFile, tempPath } from "../../support/server.ts";
import { importObjects, RED as MARKED_RED, stix, stixHost, stixRelationship } from "../../support/stix.ts";
import { apiRoutes, bodyFor, inParallel, pathsOf, queryFor } from "../../support/sweep.ts";

const SAME_LINKS = ["--public-url", "https://intel.example"];
const [server, feedHost] = [await startServer(...SAME_LINKS), await startFeedHost()];
await plantInstance(server);
const [insider, partner] = [await server.org(), await server.org()];
const outsiders = {};
for (const role of ["reader", "editor", "admin"]) outsiders[role] = await server.user(partner.owner, "reader");
const taxii = await TaxiiClient.add(server, partner.owner);
const [mispInsider, misp] = [await MispClient.add(server, insider.owner), await MispClient.add(server, partner.owner)];
const circle = await server.community(
  [insider, "admin"],
  [partner, "admin", "red"],
  [taxii, "reader", "amber"],
  [mispInsider, "editor", "red"],
  [misp, "editor", "amber"],
  ...Object.entries(outsiders).map(([role, user]) => [user, role, "amber"]),
);
const [actor, lure] = [stix("intrusion-set", 1, { name: "Heron" }), stixHost(1, "lure.example")];
await importObjects(insider, [actor, lure, stixRelationship(1, lure, "indicates", actor)], { owner: circle });
const MISP_RED = { Tag: [{ name: "tlp:red" }] };
const openEvent = await plantEvent(insider, mispInsider, circle, "open", {
  Attribute: [{ type: "text", value: "hushed remark", ...MISP_RED }],
});
const open = await plant(insider, circle, "open", { feedHost });
const feed = await plantFeed(insider, circle, "hushedfed", { label: RED, feedHost });

const [twin, backup] = [await newServer(), tempPath("backup")];
await server.cli("backup", backup);
await twin.cli("restore", backup);
await twin.start(...SAME_LINKS);

const elsewhere = await plant(insider, insider.owner, "hushedfar", { feedHost });
const red = await plant(insider, circle, "hushedred", { label: RED, feed });
const personal = { ...red, ...(await plantIndicators(insider, circle, "hushedown", { privateFlag: true })) };
const api = within(insider, circle);
for (const hidden of [red, personal]) {
  await associate(insider, circle, open, hidden);
  await associate(insider, circle, hidden, open);
}
// Hidden steps between open groups: a namesake, a relationship with a label of its own, and hidden malware.
const openActor = `/v2/groups/adversaries/${open.groups.adversaries}`;
const { adversary: namesake } = await api.post("/v2/groups/adversaries", { name: "open name", aliases: ["hushed"] });
await api.post(`/v2/groups/adversaries/${namesake.id}/${RED}`);
for (const [from, id, securityLabel] of [
  [`/v2/groups/adversaries/${namesake.id}`, open.groups.infrastructure],
  [openActor, open.groups.tools, "TLP:RED"],
  [openActor, red.groups.malware],
  [`/v2/groups/malware/${red.groups.malware}`, open.groups.attackPatterns],
]) {
  await api.post(`${from}/relationships`, { type: "uses", target: { id }, securityLabel });
}
for (const path of open.paths) {
  const { attribute } = await api.post(`${path}/attributes`, { type: "Source", value: "hushed", displayed: true });
  await api.post(`${path}/attributes/${attribute.id}/${RED}`);
  red.attributes[path.slice(3)] = attribute.id;
}
for (const hidden of [red, personal]) {
  const addresses = [{ ip: open.indicators.addresses }];
  await api.post(`/v2/indicators/hosts/${hidden.indicators.hosts}/dnsResolutions`, {
    resolutionDate: "2025-01-01",
    addresses,
  });
}
const implant = stix("malware", 1, { name: "hushed implant", is_family: true, ...MARKED_RED });
const secretObjects = [
  implant,
  stixRelationship(2, actor, "uses", implant, { description: "hushed" }),
  stixRelationship(3, lure, "hushed-by", actor, MARKED_RED),
  stix("note", 1, { content: "hushed", object_refs: [actor.id, implant.id] }),
  stix("x-hushed", 1, MARKED_RED),
];
await importObjects(insider, secretObjects, { owner: circle });
const secretEvents = [
  await plantEvent(insider, mispInsider, insider.owner, "hushedfar"),
  await plantEvent(insider, mispInsider, circle, "hushedred", MISP_RED),
];
for (const node of [server, twin]) await within(insider.at(node), circle).get("/v2/indicators/bulk/json?runNow=true");

const SECRETS = [elsewhere, red, personal];
const reads = apiRoutes.filter(({ method }) => method === "GET");
const writes = apiRoutes.filter(({ method }) => method !== "GET");
const isSecret = (path) => /hushed/.test(path);

/** The route's paths that name something of those sets, alone or beside something open. */
function secretPaths(route, sets = SECRETS) {
  const paths = sets.flatMap((set) => [pathsOf(route, set), pathsOf(route, open, set), pathsOf(route, set, open)]);
  return [...new Set(paths.flat())].filter((path) => !pathsOf(route, open).includes(path));
}

/** A quick run shares the routes out among the roles, so that it still reaches each of them once. */
const routesFor = (role, routes) => sampled(routes, 3, Object.keys(outsiders).indexOf(role));

/** What a lower role may do, an admin may too, so only the admin tries every mixture. */
const secretPathsFor = (role, route) =>
  role === "admin" ? secretPaths(route) : pathsOf(route, red).filter((path) => !pathsOf(route, open).includes(path));

/** What an answer says, without the moment at which it was made. */
async function said({ status, headers, bytes, text }) {
  const { date: _date, "x-request-id": _id, ...others } = headers;
  const isPdf = headers["content-type"] === "application/pdf";
  const body = isPdf ? await textOfPdf(bytes) : text;
  return `${status} ${body} ${JSON.stringify(others)}`
    .replace(/\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*/g, "TIME")
    .replace(/\b\d{10}\b/g, (number) => (Math.abs(number - Date.now() / 1000) < 3600 ? "SECONDS" : number))
    .replace(/bundle--[\w-]+/, "BUNDLE")
    .replace(/"(cursor|etag)":"(\\"|[^"])*"/g, "$1");
}

function firstDifference(one, other) {
  const at = [...one].findIndex((character, index) => character !== other[index]);
  return [one, other].map((text) => text.slice(Math.max(0, at - 80), at + 160));
}

/** Makes each call to both servers, and gives the ones whose answers differ or, if `status` is given, have another. */
async function differences(user, calls, status = "") {
  const [there, found] = [user.at(twin), []];
  await inParallel(calls, async ([method, target, body]) => {
    const answers = await Promise.all([user, there].map(async (one) => said(await one.call(method, target, body))));
    const asksForIt =
      isSecret(target.split("?")[0] + JSON.stringify(body)) || /explain|filters=|v2\/profile.*name=hushed/.test(target);
    const hasFailed = answers[0].startsWith("5") || !answers[0].startsWith(status);
    if (answers[0] !== answers[1] || hasFailed || (!asksForIt && isSecret(answers[0]))) {
      found.push([method, target.replace(/&include.*/, ""), ...firstDifference(...answers)]);
    }
  });
  return found;
}

test("the sweep reaches the secrets: their owner gets an answer on every route", async () => {
  const unanswered = [];
  await inParallel(reads, async (route) => {
    const user = route.path.startsWith("/admin/") ? server.admin : insider;
    for (const set of [red, elsewhere]) {
      for (const path of pathsOf(route, set)) {
        if ((await user.call("GET", path + queryFor(set.owner, set.indicators.hosts))).status === 200) return;
      }
    }
    unanswered.push(route.path);
  });
  expect(unanswered).toEqual([]);
  const linked = await insider.summaries(
    `/v2/indicators/hosts/${open.indicators.hosts}/indicators?owner=${enc(circle)}`,
  );
  expect(linked).toEqual(expect.arrayContaining([red.indicators.addresses, personal.indicators.addresses]));
});

test.for(Object.keys(outsiders))("no body, count or header tells the %s that there are secrets", async (role) => {
  const query = queryFor(circle, red.indicators.hosts);
  const calls = routesFor(role, reads).flatMap((route) =>
    [...pathsOf(route, open), ...secretPathsFor(role, route)].map((path) => path + query),
  );
  const values = SECRETS.flatMap((set) => Object.values(set.indicators));
  const lookups = [{ values }, { values, includeInactive: true }].map((body) => ["POST", "/v2/lookup", body]);
  expect(await differences(outsiders[role], [...calls.map((target) => ["GET", target]), ...lookups])).toEqual([]);
});

test("nor does a search, by its results, their order, their number or their snippets", async () => {
  const words = ["hushed", "hushed*", "hushedred", "open", "name", "described", '"open name"', "open hushed", "bin"];
  const calls = words.flatMap((q) =>
    ["", `&owner=${enc(circle)}`].map((more) => ["GET", `/v2/search?q=${enc(q)}${more}`]),
  );
  expect(await differences(insider, calls)).toHaveLength(calls.length);
  for (const user of Object.values(outsiders)) expect(await differences(user, calls, "200")).toEqual([]);
  // The twin was restored from a backup, which holds no index.
  expect(await outsiders.reader.at(twin).count("/v2/search?q=open")).toBeGreaterThan(10);
});

test("nor does a profile, by its namesakes, by what it reaches or by what it counts", async () => {
  const calls = [
    ...["open name", "open alias", "hushed", "hushedred-1"].map((name) => `/v2/profile?name=${enc(name)}`),
    `${openActor}/profile?owner=${enc(circle)}`,
    `/v2/indicators?owner=${enc(circle)}&filters=${enc(`profile=${red.groups.threats}`)}`,
    `/v2/indicators/hosts/${open.indicators.hosts}/behind?owner=${enc(circle)}`,
  ].map((target) => ["GET", target]);
  expect(await differences(insider, calls)).toHaveLength(calls.length);
  for (const user of Object.values(outsiders)) expect(await differences(user, calls)).toEqual([]);
});

test("nor does an export, whether it is of everything, of a group or of a filter's matches", async () => {
  const groups = [
    open.groups.threats,
    (await insider.all(`/v2/groups/intrusionSets?owner=${enc(circle)}&${filters("name=Heron")}`))[0].id,
  ];
  const choices = ["", filters("rating>0"), ...groups.map((id) => `group=${id}`)];
  const calls = choices.map((choice) => ["GET", `/v2/export?owner=${enc(circle)}&${choice}`]);
  expect(await differences(insider, calls)).toHaveLength(calls.length);
  expect(await differences(outsiders.reader, calls, "200")).toEqual([]);
  const lowered = calls.map(([method, target]) => [method, `${target}&clearance=amber`]);
  expect(await differences(insider, lowered, "200")).toEqual([]);
});

test("a PDF is compared by its text, which tells the servers apart for one who may see the secrets", async () => {
  const pdf = `/v2/groups/threats/${open.groups.threats}/pdf?owner=${enc(circle)}`;
  expect(await said(await insider.call("GET", pdf))).toContain("hushedred");
  expect(await said(await insider.at(twin).call("GET", pdf))).toContain("open name");
  expect(await differences(insider, [["GET", pdf]])).toHaveLength(1);
});

const each = (names, rest) => Object.fromEntries(names.split(" ").map((name) => [name, rest]));
const place = {
  country_code: "CH",
  city: "hushed",
  subdivisions: [{ iso_code: "hushed" }],
  location: { time_zone: "hushed" },
};
const network = { autonomous_system_number: 64500, autonomous_system_organization: "hushed" };
const geoDatabase = tempFile("geo.mmdb", writeMmdb({ [`${red.indicators.addresses}/32`]: { ...place, ...network } }));

/** For each filter, an operator and a value that select some of the secrets. */
const SELECTING = {
  ...each("name summary", "^hushed"),
  ...each("dateAdded dueDate eventDate firstSeen lastSeen", ">2000-01-01"),
  ...each(
    "rating confidence threatAssessRating threatAssessConfidence threatAssessScore falsePositive sourceCount",
    ">0",
  ),
  ...each("active dnsActive", "=true"),
  ...each("whoisActive overdue escalated reminded", "=false"),
  ...each("assignee escalatee", `=${insider.userName}`),
  modifiedSince: "=2000-01-01",
  status: "=In Progress",
  fileType: "=bin",
  verdict: "=malicious",
  ...each("tag source", "=hushedred"),
  ...each("group profile", `=${red.groups.threats}`),
  within: `=${red.indicators.hosts}`,
  // Only the secrets lift the tag "everywhere" above this.
  weight: `>${open.paths.length}`,
  ...each("state city organization timezone", "=hushed"),
  countryCode: "=CH",
  countryName: "=Switzerland",
  asn: "=64500",
};
/** These select attribute types, which are not secret. */
const WITHOUT_SECRETS = {
  ...each("system allowMarkdown", "=false"),
  maxLength: ">0",
  owner: `=${circle}`,
};

test("nor does any filter, on any list that takes it", async () => {
  for (const node of [server, twin]) await node.set("geoDatabase", geoDatabase);
  const swept = reads.filter(({ query }) => query?.shape?.filters).flatMap((route) => pathsOf(route, open));
  const lists = [
    // Only a File has actions, and only those with the highest clearance see an import.
    ...swept.filter((path) => !/hosts\/[^/]+\/actions|\/imports\//.test(path)),
    // These types have filters of their own, and the sweep leaves them out.
    "/v2/indicators/addresses",
    "/v2/groups/incidents",
    "/v2/groups/campaigns",
  ];
  const filtered = (path, expression) => ["GET", `${path}?owner=${enc(circle)}&${filters(expression)}`];
  const listsTaking = new Map();
  await inParallel(lists, async (path) => {
    const { body } = await insider.call(...filtered(path, "unknown=1"));
    const names = /The filters are: (.*)\./.exec(body.message)[1].split(", ");
    for (const name of names) listsTaking.set(name, [...(listsTaking.get(name) ?? []), path]);
  });
  const cases = { ...SELECTING, ...WITHOUT_SECRETS };
  expect([...listsTaking.keys()].sort(), "Give each filter a case in SELECTING.").toEqual(Object.keys(cases).sort());

  const callsFor = (name) => listsTaking.get(name).map((path) => filtered(path, name + cases[name]));
  const isTopLevel = ([, target]) => target.split("?")[0].split("/").length <= 4;
  for (const name of Object.keys(SELECTING)) {
    const telling = await differences(insider, callsFor(name).filter(isTopLevel));
    expect(telling, `${name} selects no secret, so it could not leak one`).not.toEqual([]);
  }
  // The lists of an item's associations repeat the same filters, so a quick run takes every fifth of those calls.
  const calls = Object.keys(cases).flatMap(callsFor);
  const sample = calls.filter((call, index) => isFullRun || isTopLevel(call) || index % 5 === 0);
  expect(await differences(outsiders.admin.sdk, sample, "200")).toEqual([]);
});

test("nor does the SDKs' dialect, or naming the other owner", async () => {
  const farPaths = reads.flatMap((route) => pathsOf(route, elsewhere));
  const far = farPaths.flatMap((path) => [path, path + queryFor(insider.owner, elsewhere.indicators.hosts)]);
  const located = reads.flatMap((route) => (route.locate ? pathsOf(route, red) : []));
  const calls = [...far, ...located].map((target) => ["GET", target]);
  expect(await differences(outsiders.admin.sdk, sampled(calls, 3))).toEqual([]);
});

test("the highest clearance shows nothing of another organization's private indicators", async () => {
  const found = [];
  await inParallel(reads, async (route) => {
    for (const path of [...pathsOf(route, open), ...pathsOf(route, red), ...secretPaths(route, [personal])]) {
      const answer = await partner.call("GET", path + queryFor(circle, open.indicators.hosts));
      const namesIt = path.includes("hushedown");
      if (namesIt ? answer.status === 200 : (await said(answer)).includes("hushedown")) found.push(path);
    }
  });
  expect(found).toEqual([]);
});

test("TAXII and block lists, the ways out beside the route table, hold no secret", async () => {
  const app = createApp({ store: {}, log: pino({ level: "silent" }), tls: {}, clientTimeout: 1000 });
  await app.ready();
  const mounted = new Set();
  for (const [, word] of app.printRoutes({ commonPrefix: false }).matchAll(/^ {4}[├└]── ([\w.-]+)/gm)) {
    // The console's pages are one fixed file, and its data comes from the route table.
    if (!(await server.fetch(`/${word}`)).headers["content-type"].startsWith("text/html")) mounted.add(word);
  }
  const known = ["api", "console", "events", "healthz", "metrics", "misp", "openapi.json", "pull", "taxii", "v2"];
  expect([...mounted].sort()).toEqual(known);

  const reader = new TaxiiClient(server, taxii, circle);
  const outputs = [
    JSON.stringify((await reader.pollAll()).map((part) => part.texts("Title"))),
    JSON.stringify(await reader.objects()),
    (await server.fetch(`${open.listUrl}?format=csv`)).text,
  ];
  for (const text of outputs) expect([text.includes("open.example"), isSecret(text)]).toEqual([true, false]);
  const [here, there] = [await server.fetch(open.listUrl), await twin.fetch(open.listUrl)];
  expect(await said(here)).toBe(await said(there));
});

/** A MISP client in the form that `differences` takes. */
const asUser = (client) => ({
  call: (method, target, body) => client.call(target, body, method),
  at: (node) => asUser(client.at(node)),
});
const mispCalls = (routes, sets) =>
  routes.flatMap((route) =>
    sets.flatMap((set) => mispPathsOf(route, set).map((path) => ["POST", path, mispBodyFor(route, set)])),
  );

test("nor does any read of MISP's API, with any filter or in any format", async () => {
  const routes = mispRoutes.filter(({ action }) => !action);
  const reached = await Promise.all(
    mispCalls(routes, secretEvents).map(([, path, body]) => mispInsider.call(path, body)),
  );
  expect(reached.filter(({ status }) => status !== 200).map(({ text }) => text)).toEqual([]);
  expect(await differences(asUser(misp), mispCalls(routes, [openEvent, ...secretEvents]))).toEqual([]);

  const queries = [
    ...Object.entries(mispFiltersFor(secretEvents[1])).map(([name, value]) => ({ [name]: value })),
    ...["text", "csv", "hashes", "bro"].map((returnFormat) => ({ returnFormat })),
    ...SECRETS.map(({ indicators }) => ({ value: Object.values(indicators) })).slice(0, 2),
    EVERY_INCLUSION,
  ];
  const searches = ["attributes", "events"].flatMap((subject) =>
    queries.map((query) => ["POST", `/${subject}/restSearch`, query]),
  );
  expect(await differences(asUser(mispInsider), searches)).toHaveLength(searches.length);
  const privately = ["POST", "/attributes/restSearch", { value: Object.values(personal.indicators) }];
  expect(await differences(asUser(misp), [...searches, privately], "200")).toEqual([]);
});

const BOOKKEEPING = { except: ["job", "owner", "audit", "bulk_report", "arrival_cursor", "list_state"] };
const writeCalls = (routes, pathsFor) =>
  routes.flatMap((route) =>
    pathsFor(route).map((path) => [route.method, path + queryFor(circle, "x"), bodyFor(route, feedHost)]),
  );

test("a write that names a secret is refused as if it did not exist, and a reader changes nothing", async () => {
  const before = await readTables(server, BOOKKEEPING);
  // An editor may put a tag or label of any name on an open item.
  const isAllowed = (route, path) =>
    route.path.endsWith("*") && pathsOf(route, open).some((one) => dirname(one) === dirname(path));
  for (const [role, user] of Object.entries(outsiders)) {
    const calls = writeCalls(routesFor(role, writes), (route) =>
      secretPathsFor(role, route).filter((path) => !isAllowed(route, path) && !path.includes(feed.feedName)),
    );
    expect(await differences(user, calls)).toEqual([]);
  }
  expect(
    await differences(
      outsiders.reader,
      writeCalls(writes, (route) => pathsOf(route, open)),
    ),
  ).toEqual([]);
  // These make something new in the caller's own organization, and name nothing that is there.
  const mispWrites = mispRoutes.filter(({ action, path }) => action && !["/events/add", "/tags/add"].includes(path));
  expect(await differences(asUser(misp), mispCalls(mispWrites, secretEvents))).toEqual([]);
  expect(await readTables(server, BOOKKEEPING)).toEqual(before);
});

test("an administrator who changes and deletes all that they can see leaves the secrets whole", async () => {
  const hiddenIds = `select id from item where level > 2 or private_to <> 0 or owner_id = ${elsewhere.ownerId}`;
  const secrets = async () => ({
    items: await server.sql(
      `select id, name, fields, level, private_to, active, rating from item where id in (${hiddenIds}) order by id`,
    ),
    attributes: await server.sql(`select * from attribute where item_id in (${hiddenIds}) order by id`),
    labels: await server.sql(`select * from item_label where item_id in (${hiddenIds}) order by 1, 2`),
    tags: await server.sql(
      `select item_id, name from item_tag join tag on id = tag_id where item_id in (${hiddenIds}) order by 1, 2`,
    ),
  });
  const before = await secrets();
  const order = (route) => (route.method === "DELETE" ? 1000 - route.path.split("/").length : 0);
  const sorted = writes.toSorted((one, other) => order(one) - order(other));
  const sharedTag = ["PUT", "DELETE"].map((method) => [
    method,
    `/v2/tags/everywhere?owner=${enc(circle)}`,
    { name: "renamed" },
  ]);
  const texts = [];
  async function attempt(calls) {
    for (const call of calls) {
      const { status, text } = await outsiders.admin.call(...call);
      if (status >= 500 || isSecret(text)) texts.push([...call.slice(0, 2), text]);
    }
  }
  const calls = writeCalls(sorted, (route) => pathsOf(route, open));
  await attempt([...sharedTag, ...calls]);
  // An item cannot be deleted while it has an attribute above one's clearance, so those go before a second try.
  for (const path of open.paths) await api.delete(`${path}/attributes/${red.attributes[path.slice(3)]}`);
  await attempt(calls.filter(([method]) => method === "DELETE"));
  expect(texts).toEqual([]);
  await outsiders.admin.refused(404, "GET", `/v2/indicators/hosts/open.example?owner=${enc(circle)}`);
  expect(await secrets()).toEqual(before);
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
});
