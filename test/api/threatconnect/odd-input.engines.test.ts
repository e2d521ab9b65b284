// No input gives a 500: each parameter, query field and body field of each route gets odd values.
import { stringify } from "node:querystring";
import { expect, test } from "vitest";
import { enc } from "../../support/helpers.ts";
import { startFeedHost } from "../../support/peers/feed-host.ts";
import { MispClient } from "../../support/peers/misp-client.ts";
import { sampled } from "../../support/run/full-run.ts";
import {
  EVERY_INCLUSION,
  mispBodyFor,
  mispFiltersFor,
  mispPathsOf,
  mispRoutes,
  plantEvent,
} from "../../support/seeding/misp-sweep.ts";
import { plant, plantInstance } from "../../support/seeding/plant.ts";
import { startServer } from "../../support/server.ts";
import { apiRoutes, bodyFor, inParallel, pathsOf, queryFor } from "../../support/sweep.ts";

const [server, feedHost] = [await startServer(), await startFeedHost()];
await plantInstance(server);
const [team, { admin }] = [await server.org(), server];
const set = await plant(team, team.owner, "planted", { feedHost });
const inOwner = queryFor(team.owner, "planted.example");

const TEXTS = [
  "",
  "\0",
  "-1",
  "1.5",
  "9".repeat(25),
  "9007199254740991",
  "constructor",
  "9999-12-31T23:59:59Z",
  "語".repeat(1000),
];
const VALUES = [...TEXTS, "\ud800", null, true, 1e308, [], [null], [[{}]], { toString: 1 }, [{ toString: 1 }]];

const fieldsOf = (schema) => Object.keys((schema?.in ?? schema)?.shape ?? {});

/** The families repeat one handler at many paths. One path for each summary and schema is enough for its fields. */
const distinct = (routes, schemaOf) => [
  ...new Map(
    routes.filter(schemaOf).map((route) => [`${route.summary.split(" ", 3)} ${fieldsOf(schemaOf(route))}`, route]),
  ).values(),
];

/** A schema's refusals all take one way out, so only a first is sent. Trying the others here shows that none throws. */
const worthSending = (schema, inputs) =>
  inputs.filter((input, index) => schema.safeParse(input).success || index === 0);

async function faultsOf(calls) {
  const faults = [];
  expect(calls.length).toBeGreaterThan(100);
  // A quick run sends every seventh call. FULL_TESTS sends them all.
  const sample = sampled(calls, 7);
  await inParallel(sample, async ([method, target, body, user = admin]) => {
    const { status, headers, text } = await user.call(method, target, body);
    if (status < 500 && (status < 400 || JSON.parse(text).message)) return;
    const cause = server.log.split("\n").find((line) => line.includes(`"${headers["x-request-id"]}"`));
    faults.push([method, target.replace(inOwner, "").slice(0, 200), cause?.slice(0, 500) ?? text]);
  });
  return faults;
}

test("in a query", async () => {
  const calls = distinct(apiRoutes, (route) => route.query).flatMap((route) => {
    const [path] = pathsOf(route, set);
    const oddly = (field) => [["a", "b"], ...TEXTS].map((value) => ({ value: "a", [field]: value }));
    const queries = fieldsOf(route.query)
      .flatMap((field) => worthSending(route.query, oddly(field)))
      .map((query) => stringify(query));
    return queries.map((query) => [
      route.method,
      `${path}?owner=${enc(team.owner)}&${query}`,
      bodyFor(route, feedHost),
    ]);
  });
  expect(await faultsOf(calls)).toEqual([]);
});

test("in each filter that a list names", async () => {
  const calls = [];
  const lists = [
    "indicators",
    "indicators/hosts",
    "indicators/addresses",
    "indicators/files",
    "groups",
    "groups/emails",
    "groups/documents",
    "groups/incidents",
    "tasks",
    "victims",
    "tags",
    "securityLabels",
  ];
  for (const list of lists) {
    const ask = (filter) => `/v2/${list}?owner=${enc(team.owner)}&filters=${enc(filter)}`;
    const names = (await admin.refused(400, "GET", ask("unknown=1"))).match(/are: (.*)\./)[1].split(", ");
    const filters = names.flatMap((name) =>
      ["=", "=1.5", ">1e15", "^\u{10ffff}", "=%_\\'", "<0001-01-01"].map((rest) => name + rest),
    );
    calls.push(...filters.map((filter) => ["GET", ask(filter)]));
  }
  expect(await faultsOf(calls)).toEqual([]);
});

test("in a path", async () => {
  const odd = ["%00", "%E0%A4%A", "9".repeat(15), "constructor", enc("語".repeat(1000))];
  const calls = apiRoutes.flatMap((route, number) => {
    const segments = pathsOf(route, set)[0].split("/");
    const places = route.path.split("/").flatMap((word, index) => (/^[:*]/.test(word) ? index + 1 : []));
    // Each route takes its turn with the values, since the same few readers serve them all.
    const values = places.length > 2 ? [odd[number % odd.length]] : odd;
    return places.flatMap((place) =>
      values.map((value) => [route.method, segments.with(place, value).join("/") + inOwner, bodyFor(route, feedHost)]),
    );
  });
  expect(await faultsOf(calls)).toEqual([]);
});

test("in a body", async () => {
  const whole = ["", "null", "[]", "7", '"text"', "{", "\xff\xfe", "\x1f\x8b\x08", "PK\x03\x04"].map((text) =>
    Buffer.from(text, "latin1"),
  );
  const callsTo = (route) => {
    // A new name comes last, since the path no longer holds after it.
    const fields = fieldsOf(route.body).sort((one, other) => (one === "name") - (other === "name"));
    const [path] = pathsOf(route, set);
    const base = bodyFor(
      route,
      feedHost,
      route.method === "PUT" ? { name: decodeURIComponent(path.split("/").pop()) } : {},
    );
    const oddly = (field) => VALUES.map((value) => ({ ...base, [field]: value }));
    const bodies = fields.flatMap((field) => worthSending(route.body, oddly(field)));
    return [...(route.upload || route.path === "/lookup" ? whole : []), ...bodies].map((body) => [
      route.method,
      path + inOwner,
      body,
    ]);
  };
  const routes = apiRoutes.filter(({ body, upload }) => body || upload);
  // The owner is renamed last, for the same reason.
  const last = routes.find(({ method, path }) => method === "PUT" && path === "/admin/owners/:ownerName");
  expect(await faultsOf([...routes.filter((route) => route !== last), last].flatMap(callsTo))).toEqual([]);
});

/** The other fields that MISP's API reads, by the start of the path. */
const MISP_FIELDS = {
  "/events/(add|edit)\\b":
    "uuid timestamp published distribution threat_level_id analysis extends_uuid Orgc Object EventReport",
  "/attributes/(add|edit)\\b":
    "uuid category to_ids timestamp first_seen distribution deleted Tag data object_relation",
  "/objects/(add|edit)": "uuid template_uuid timestamp distribution ObjectReference",
  "/eventReports/(add|edit)": "uuid timestamp distribution deleted",
  "/events/index": "all attribute eventid eventinfo tag org published datefrom timestamp sort limit page minimal",
  "/events/view": "deleted extended to_ids",
  "/sightings/add": "id uuid values type timestamp",
  "/sightings/restSearch": "id type from to last org_id source includeAttribute limit page",
  "/attributes/restSearch": "page returnFormat first_seen object_name requested_attributes",
};

test("in MISP's API", async () => {
  async function plantTarget() {
    const team = await server.org();
    const misp = await MispClient.add(server, team.owner);
    const user = { call: (method, path, body) => misp.call(path, body, method) };
    return { user, planted: await plantEvent(team, misp, team.owner, "planted") };
  }
  const shared = await plantTarget();
  const filters = Object.keys({ ...mispFiltersFor(shared.planted), ...EVERY_INCLUSION });
  const odd = [...VALUES, "%_\\'%", { OR: [null] }, { NOT: "%" }];
  function callsTo(route, planted) {
    const [[path], base] = [mispPathsOf(route, planted), mispBodyFor(route, planted)];
    const fields = [
      ...Object.keys(base),
      ...Object.entries(MISP_FIELDS).flatMap(([start, names]) =>
        new RegExp(`^${start}`).test(path) ? names.split(" ") : [],
      ),
      ...(/(attributes|events)\/restSearch/.test(path) ? filters : []),
    ];
    const bodies = fields.flatMap((field) => odd.map((value) => ({ ...base, [field]: value })));
    const whole = ["null", "[]", "7", "[[1]]", "{", '{"request":[{}]}'].map((text) => Buffer.from(text));
    const stem = route.path.replace(/\/:\w+$/, "");
    const words = ["%00", "%E0%A4%A", "9".repeat(25), "constructor", "limit:-1", "__proto__:1", enc("語".repeat(1000))];
    return [
      ...[...bodies, ...whole].map((body) => ["POST", path, body]),
      ...words.map((word) => ["POST", `${stem}/${word}`, base]),
    ];
  }
  // What is deleted can no longer be sent odd values.
  const routes = mispRoutes.toSorted((one, other) => one.path.includes("/delete") - other.path.includes("/delete"));
  const calls = [];
  for (const route of routes) {
    // An event that they all shared would grow with each write, until every call was slow.
    const { user, planted } = /\/(add|edit)\b/.test(route.path) ? await plantTarget() : shared;
    calls.push(...callsTo(route, planted).map((call) => [...call, user]));
  }
  expect(await faultsOf(sampled(calls, 3))).toEqual([]);
});

test("outside the API", async () => {
  const paths = [
    "/",
    "/%",
    "/%00",
    "//",
    "/..%2f..",
    "/pull/%00",
    "/pull/%E0%A4%A",
    "/taxii2/%00/",
    "/taxii/poll",
    "/metrics",
    "/openapi.json",
  ];
  const headers = { authorization: "Basic AAAA", cookie: "=;%", accept: "*/;q=", range: "bytes=9-1" };
  const faults = [];
  for (const path of paths) {
    for (const method of ["GET", "HEAD", "POST", "OPTIONS", "TRACE", "PROPFIND"]) {
      if ((await server.fetch(path, { method, headers })).status >= 500) faults.push([method, path]);
    }
  }
  expect(faults).toEqual([]);
});

test("nor did any of it break a job or the data", async () => {
  expect(server.log.split("\n").filter((line) => /"level":"(error|fatal)"/.test(line))).toEqual([]);
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
});
