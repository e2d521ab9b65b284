// Turns each row of the route table into requests about planted data. A route that it cannot
// fill in is an error, so that no new route escapes the tests that use it.
import { apiRoutes } from "../../src/api/threatconnect/route-table.ts";
import { enc } from "./helpers.ts";

export { apiRoutes };

/** The words of a path that name no data. `before` is the path so far. */
const WORDS = {
  indicatorType: () => ["hosts", "files"],
  associatedIndicatorType: () => ["addresses"],
  groupType: () => ["documents"],
  associatedGroupType: () => ["threats"],
  assetType: () => ["phoneNumbers"],
  associatedAssetType: () => ["webSites"],
  associationType: () => ["dnsPtrRecord"],
  fileAction: () => ["traffic"],
  typeName: (before) => [
    { ageing: "Host", indicatorTypes: "Host", attributeTypes: "Source", associationTypes: "File Drop" }[before.at(-1)],
  ],
  hashName: () => ["sha1"],
  providerName: () => ["Company"],
  key: () => ["maxLookupValues"],
  type: () => ["Host"],
  value: () => ["excluded.example"],
};

const byType = (field) => (set, before) => set[field][before.at(-1)];
const asset = (set, before) => set.assets[`${before.at(-2)}/${before.at(-1)}`];

/** The parameters that name something in a planted set. */
const NAMES = {
  indicator: byType("indicators"),
  associatedIndicator: byType("indicators"),
  groupId: byType("groups"),
  associatedGroupId: byType("groups"),
  assetId: asset,
  associatedAssetId: asset,
  taskId: (set) => set.tasks[0],
  associatedTaskId: (set) => set.tasks[1],
  victimId: (set) => set.victims[0],
  associatedVictimId: (set) => set.victims[1],
  attributeId: (set, before) => set.attributes[before.slice(0, -1).join("/")] ?? Object.values(set.attributes)[0],
  itemId: (set) => set.itemId,
  relationshipId: (set) => set.relationshipId,
  fileOccurrenceId: (set) => set.occurrenceId,
  observationId: (set) => set.observationId,
  publicationId: (set) => set.publicationId,
  actionId: (set) => set.actionId,
  alertId: (set) => set.alertId,
  batchId: (set) => set.batchId,
  importId: (set) => set.importId,
  runId: (set) => set.runId,
  ownerId: (set) => set.ownerId,
  ownerName: (set) => set.owner,
  userName: (set) => set.userName,
  feedName: (set) => set.feedName,
  metric: (set) => set.name,
  tagName: (set) => set.name,
  securityLabel: (set) => set.label,
  name: (set, before) => (before.at(-1) === "warningLists" ? "Known good" : set.name),
  "*": (set, before) => (before.at(-1) === "tags" ? set.name : set.label),
};

/** The route's paths. Its first name comes from the set `first`, and any further one from `second`. */
export function pathsOf(route, first, second = first) {
  let [paths, set] = [[[]], first];
  for (const segment of route.path.split("/")) {
    const name = segment === "*" ? segment : /^:(\w+)$/.exec(segment)?.[1];
    paths = paths.flatMap((before) => {
      if (name === undefined) return [[...before, segment]];
      const values = WORDS[name]?.(before) ?? [NAMES[name]?.(set, before)];
      if (values.includes(undefined)) throw new Error(`${route.path}: say in sweep.ts what ${segment} stands for.`);
      return values.map((value) => [...before, enc(value)]);
    });
    if (NAMES[name]) set = second;
  }
  return paths.map((segments) => `/v2${segments.join("/")}`);
}

/** One body that every route's schema takes, since each ignores what it does not know. */
const BODY = {
  ...Object.fromEntries(
    `name description value fileName fileText subject header body handle phoneNumber address account phoneType
    webSite userName organization branch entity clientId provider client`
      .split(/\s+/)
      .map((field) => [field, "swept"]),
  ),
  id: 1,
  paused: true,
  lifetime: "30d",
  hostName: "swept.example",
  md5: "5".repeat(32),
  rating: 1,
  count: 1,
  eventDate: "2025-01-01",
  dateObserved: "2025-01-01",
  resolutionDate: "2025-01-01",
  addresses: [{ ip: "192.0.2.200" }],
  fileType: "YARA",
  dataType: "Sum",
  interval: "Daily",
  types: ["Host"],
  labels: ["Swept"],
  role: "reader",
  values: [],
  hits: [],
  entries: ["swept.example"],
};
const BULK_ACTION = { action: "tag", tags: ["swept"], selection: { kind: "indicator", all: true } };
const VARIANTS = [
  {},
  { type: "Source" },
  { value: 1 },
  { type: "Community" },
  { header: [] },
  { group: "swept" },
  BULK_ACTION,
];

/** A body that the route accepts, so that a refusal is about something else. A feed's address is `feedHost`'s. */
export function bodyFor(route, feedHost, fields = {}) {
  if (route.upload) return Buffer.from("swept.example\n");
  if (!route.body) return undefined;
  const url = feedHost.serve("swept", "swept.example");
  const bodies = VARIANTS.map((variant) => ({ ...BODY, url, issuer: url, ...fields, ...variant }));
  const body = bodies.find((one) => route.body.safeParse(one).success);
  if (!body) throw new Error(`${route.method} ${route.path}: add the fields of its body to sweep.ts.`);
  return body;
}

const EVERYTHING = "includeAdditional=true&includeAttributes=true&includeTags=true&includeLabels=true&includeSize=true";

/** A query that asks for all that a route can show. `value` is a set's host, for the routes that take a value or a name. */
export const queryFor = (owner, value) =>
  `?owner=${enc(owner)}&${EVERYTHING}&detailed=true&value=${enc(value)}&name=${enc(value.replace(".example", " name"))}`;

/** Works through `values` a few at a time, in order of starting. */
export async function inParallel(values, work, width = 6) {
  const queue = values.values();
  const worker = async () => {
    for (const value of queue) await work(value);
  };
  await Promise.all(Array.from({ length: width }, worker));
}
