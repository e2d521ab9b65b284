// The pieces of work that are timed. Each checks that it got all that it asked for.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { request } from "node:https";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { anyHost, JOB_SIZE, range, valueAt } from "./data.js";

export async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

export async function medianSeconds(work, runs = 9) {
  const times = [];
  while (times.length < runs) times.push(await seconds(work));
  return percentile(times, 0.5);
}

export async function ingest(client, files) {
  const ids = [];
  for (const body of files) {
    const { batchId } = await client.data("POST", "/v2/batch", { body: {} });
    await client.request("POST", `/v2/batch/${batchId}`, { body });
    ids.push(batchId);
  }
  for (const id of ids) assert.equal((await client.finishBatch(id)).successCount, JOB_SIZE);
}

/** Reads hosts by value over some connections until `task` is done, and gives each read's time. */
export const lookUpDuring = (client, stored, connections, task) =>
  repeatDuring(() => client.request("GET", `/v2/indicators/hosts/${anyHost(stored)}`), connections, task);

export async function repeatDuring(read, connections, task) {
  let isDone = false;
  const times = [];
  async function reader() {
    while (!isDone) times.push(await seconds(read));
  }
  const finish = () => {
    isDone = true;
  };
  await Promise.all([task.finally(finish), ...range(connections).map(reader)]);
  return times;
}

const FIRST_PAGES = ["", "/hosts", "?filters=summary%5Ebeef", "?modifiedSince=2999-01-01"];

export async function firstPagesSeconds(client) {
  let sum = 0;
  for (const rest of FIRST_PAGES) sum += await medianSeconds(() => client.request("GET", `/v2/indicators${rest}`));
  return sum;
}

export async function pageThrough(client, expected) {
  let count = 0;
  for await (const _indicator of client.indicators().list()) count++;
  assert.equal(count, expected);
}

export async function countLines(stream) {
  let count = 0;
  for await (const bytes of stream) for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) count++;
  return count;
}

/** Half of the values are stored. */
export function bulkLookup(client, stored) {
  const values = range(10_000).map((n) => (n % 2 ? anyHost(stored) : `mail.harmless-${n}.example`));
  return async () =>
    assert.equal((await client.lookup(values)).filter(({ matches }) => matches.length > 0).length, 5000);
}

/** Gives a function that imports a list with a value on each line, into an owner of its own. */
export async function listImporter(client, count) {
  const parts = range(count / JOB_SIZE).map((job) =>
    Buffer.from(
      `${range(JOB_SIZE, job * JOB_SIZE)
        .map(valueAt)
        .join("\n")}\n`,
    ),
  );
  const { owner } = await client.data("POST", "/v2/admin/owners", { body: { name: "Imported" } });
  return () => client.intake.import(Readable.from(parts), { owner: owner.name });
}

/** A request with no signature, as a firewall or a TAXII client makes. */
export function unsigned({ credentials: { url, caFile } }, link, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    request(new URL(link, url), { ca: readFileSync(caFile), ...options }, resolve)
      .on("error", reject)
      .end(body);
  });
}

export async function taxiiReader(client) {
  const { owner } = client.credentials;
  const body = { userName: "siem", organization: owner, role: "reader", kind: "taxii" };
  const auth = `siem:${(await client.data("POST", "/v2/admin/users", { body })).user.password}`;
  const get = async (link) => JSON.parse(await text(await unsigned(client, link, { auth })));
  async function ask(name, attributes) {
    const body = `<${name} xmlns="http://taxii.mitre.org/messages/taxii_xml_binding-1.1" message_id="1" collection_name="${owner}" ${attributes}/>`;
    return text(await unsigned(client, "/taxii/poll/", { auth, method: "POST", body }));
  }
  const objects = `/taxii2/main/collections/${(await get("/taxii2/main/collections/")).collections[0].id}/objects/`;
  return {
    auth,
    objects,
    firstPage: () => get(objects),
    async pullAll(expected) {
      let count = 0;
      for (let page = { more: true }; page.more; count += page.objects.length)
        page = await get(objects + (page.next ? `?next=${page.next}` : ""));
      assert.equal(count, expected);
    },
    async pollAll(expected) {
      let [part, count] = [await ask("Poll_Request", ""), 0];
      for (let number = 2; ; number++) {
        count += part.split("</stix:Indicator>").length - 1;
        if (!part.includes('more="true"')) break;
        part = await ask(
          "Poll_Fulfillment",
          `result_id="${/result_id="([^"]+)"/.exec(part)[1]}" result_part_number="${number}"`,
        );
      }
      assert.equal(count, expected);
    },
  };
}
