// The loads of bench/memory.js. Each gives a few words on how it ended.
import { once, setMaxListeners } from "node:events";
import { gzipSync } from "node:zlib";
import { range, valueAt } from "./data.js";
import { taxiiReader, unsigned } from "./work.js";

/** What the loads need besides the stored indicators. */
export async function prepare(client, stored) {
  const { list } = await client.data("POST", "/v2/lists", {
    body: { name: "all", types: ["Address", "Host", "URL", "File"] },
  });
  const { auth, objects } = await taxiiReader(client);
  return { stored, listPath: new URL(list.url).pathname, taxii: { auth, objects } };
}

/** Sends many requests at once, reads each answer, and counts their statuses. */
async function many(count, send) {
  const statuses = await Promise.all(
    range(count).map(async () => {
      const answer = await send();
      await once(answer.resume(), "end");
      return answer.statusCode;
    }),
  );
  const times = (status) => statuses.filter((other) => other === status).length;
  return [...new Set(statuses)].map((status) => `${times(status)} × ${status}`).join(", ");
}

let owners = 0;

const newOwner = async (client) =>
  (await client.data("POST", "/v2/admin/owners", { body: { name: `Load ${++owners}` } })).owner.name;

async function importing(client, file, options) {
  const job = await client.intake.import(file, { ...options, owner: await newOwner(client) });
  return job.failure ?? `${job.created} created`;
}

async function batch(client, file) {
  const { successCount, errorCount } = await client.batch(file, { owner: await newOwner(client) });
  return `${successCount} applied, ${errorCount} refused`;
}

const oneHostOften = (count, fieldsAt) => ({
  indicator: range(count).map((n) => ({ type: "Host", summary: "a.example", ...fieldsAt(n) })),
});

const stixIndicator = (n, pattern, description) => ({
  type: "indicator",
  id: `indicator--${n}`,
  pattern_type: "stix",
  pattern,
  description,
});
const bundle = (objects) => JSON.stringify({ type: "bundle", id: "bundle--1", objects });
const largeBundle = () =>
  bundle(
    range(25_000).map((n) => stixIndicator(n, `[domain-name:value = 'h${n}.example']`, `${n} ${"word ".repeat(380)}`)),
  );

const lines = (count) => range(count).map(valueAt).join("\n");
const emptyObjects = (count) => `[${"{},".repeat(count)}{}]`;
const mispJson = (extra) =>
  `{"Event":{"info":"x","Attribute":[{"type":"domain","value":"a.example","extra":${extra}}]}}`;
const mispXml = (children) =>
  `<response><Event><info>x</info><Attribute><type>domain</type><value>a.example</value>${"<a>1</a>".repeat(children)}</Attribute></Event></response>`;

const PAGE = "/v2/indicators?resultLimit=10000&includeTags=true&includeAttributes=true";

const pulls = (client, { listPath }) => many(20, () => unsigned(client, listPath));
const pages = (client) => many(50, () => client.send("GET", PAGE));
const taxiiPages = (client, { taxii }) =>
  many(50, () => unsigned(client, `${taxii.objects}?limit=10000`, { auth: taxii.auth }));

function lookups(client) {
  const body = Buffer.from(JSON.stringify({ values: range(10_000).map(valueAt) }));
  return many(50, () => client.send("POST", "/v2/lookup", { body }));
}

/** Thirty clients that ask for something long and never read it. */
async function whileStalled(client, { listPath, taxii }, work) {
  const leave = new AbortController();
  const { signal } = leave;
  setMaxListeners(0, signal);
  const requests = range(6).flatMap(() => [
    client.send("GET", "/v2/indicators/bulk/json", { signal }),
    client.send("GET", "/v2/indicators/bulk/csv", { signal }),
    client.send("GET", PAGE, { signal }),
    unsigned(client, `${listPath}?format=csv`, { signal }),
    unsigned(client, `${taxii.objects}?limit=10000`, { auth: taxii.auth, signal }),
  ]);
  for (const request of requests) request.then((answer) => answer.on("error", () => {})).catch(() => {});
  return work().finally(() => leave.abort());
}

async function batches(client) {
  const { batchId } = await client.data("POST", "/v2/batch", { body: {} });
  const body = gzipSync(`[{"extra":${emptyObjects(3_900_000)}}]`);
  return many(50, () => client.send("POST", `/v2/batch/${batchId}`, { body }));
}

export const LOADS = {
  "20 pulls of a list": pulls,
  "50 lookups of 10,000 values": lookups,
  "50 TAXII pages of 10,000": taxiiPages,
  "50 pages with tags and attributes": pages,
  "All of those at once": async (...given) =>
    (await Promise.all([pulls, lookups, taxiiPages, pages].map((load) => load(...given)))).join("; "),
  "50 bodies of 10 MB of empty objects": (client) => {
    const body = Buffer.from(`{"values":${emptyObjects(3_400_000)}}`);
    return many(50, () => client.send("POST", "/v2/lookup", { body }));
  },
  "50 batch files that inflate to 12 MB": batches,
  "10,000 hosts of 120 labels": (client) => {
    const values = range(10_000).map((n) => `${"a.".repeat(118)}h${n}.example`);
    return many(1, () => client.send("POST", "/v2/lookup", { body: { values } }));
  },
  "30 stalled readers and an import": (client, prepared) =>
    whileStalled(client, prepared, () => importing(client, lines(prepared.stored))),
  "MISP XML with 3.9 million children": (client) => importing(client, mispXml(3_900_000)),
  "A JSON record of 16 MB of empty objects": (client) => importing(client, mispJson(emptyObjects(5_300_000))),
  "Two files just within the limits on nodes": async (client) =>
    (
      await Promise.all([mispXml(990_000), mispJson(emptyObjects(990_000))].map((file) => importing(client, file)))
    ).join("; "),
  "A STIX bundle of 50 MB and 25,000 objects": (client) => importing(client, largeBundle()),
  "40,000 tags on one indicator": (client) =>
    batch(
      client,
      oneHostOften(20_000, (n) => ({ tag: [{ name: `a${n}` }, { name: `b${n}` }] })),
    ),
  "25,000 attributes on one indicator": (client) =>
    batch(
      client,
      oneHostOften(25_000, (n) => ({ description: `About ${n}`, attribute: [{ type: "Source", value: `${n}` }] })),
    ),
  "25,000 rows about one indicator": (client) =>
    importing(
      client,
      `indicator,description\n${range(25_000)
        .map((n) => `a.example,About ${n}\n`)
        .join("")}`,
    ),
  "25,000 STIX objects about one indicator": (client) =>
    importing(client, bundle(range(25_000).map((n) => stixIndicator(n, "[domain-name:value = 'a.example']")))),
  "A STIX pattern with 50,000 spaces": (client) =>
    importing(client, bundle([stixIndicator(1, `[${" ".repeat(50_000)}domain-name:value = 'a.example']`)])),
  "A line of prose with 10,000 addresses": (client) =>
    importing(
      client,
      `It called ${range(10_000)
        .map((n) => `45.1.${n >> 8}.${n & 255}`)
        .join(", ")}.`,
      { format: "prose" },
    ),
  "One record with 100,000 indicators": (client) => {
    const associatedIndicators = range(100_000).map((n) => ({ summary: `h${n}.example`, indicatorType: "Host" }));
    return batch(client, { group: [{ type: "Threat", name: "a", xid: "a", associatedIndicators }] });
  },
  // These come last, since every later lookup would search the new owners too.
  "1,000 owners are filled": async (client) => {
    for (const _ of range(1000)) {
      await client.data("POST", "/v2/indicators/hosts", {
        query: { owner: await newOwner(client) },
        body: { hostName: "a.example" },
      });
    }
    return "done";
  },
  "A lookup of 1,000 URLs in those 1,000 owners": (client) =>
    many(1, () =>
      client.send("POST", "/v2/lookup", { body: { values: range(1000).map((n) => `http://a.example/${n}`) } }),
    ),
};
