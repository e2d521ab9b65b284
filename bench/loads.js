// The loads of bench/memory.js. Each gives a few words on how it ended.
import { once } from "node:events";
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

async function importing(client, file) {
  const { owner } = await client.data("POST", "/v2/admin/owners", {
    body: { name: `Load ${process.pid} ${++owners}` },
  });
  const job = await client.intake.import(file, { owner: owner.name });
  return job.failure ?? `${job.created} created`;
}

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
};
