// Readers that keep a copy of an owner's live hosts. Each gives a function that catches up, and returns the copy.
import assert from "node:assert/strict";

function followChanges(owner) {
  const copy = new Map();
  let cursor;
  return async () => {
    for (let more = true; more; ) {
      const page = await owner.call("GET", "/v2/changes", { query: { cursor, resultLimit: 200 } });
      for (const { action, id, summary } of page.change) {
        if (action === "delete") copy.delete(id);
        else copy.set(id, summary);
      }
      ({ cursor, more } = page);
    }
    return [...copy.values()];
  };
}

function pullList(owner) {
  return async () => {
    const { body } = await owner.insist((_client, node) => node.fetch(owner.list.url));
    return body.split("\n").filter((line) => line && !line.startsWith("#"));
  };
}

function followTaxii(owner) {
  const { userName, password } = owner.taxiiUser;
  const options = { auth: `${userName}:${password}`, headers: { accept: "application/taxii+json;version=2.1" } };
  const get = (path) => owner.insist((_client, node) => node.fetch(`/taxii2/main/collections/${path}`, options));
  const copy = new Map();
  let [collection, after] = [];
  return async () => {
    collection ??= JSON.parse((await get("")).body).collections[0].id;
    for (let more = true; more; ) {
      const { body, headers } = await get(`${collection}/objects/?limit=200${after ? `&added_after=${after}` : ""}`);
      const page = JSON.parse(body);
      for (const { id, pattern, revoked, valid_until } of (page.objects ?? []).filter(isIndicator)) {
        // Nothing in the soak expires by itself, so any end is one that has come.
        if (revoked || valid_until) copy.delete(id);
        else copy.set(id, /'(.*)'/.exec(pattern)[1]);
      }
      [after, more] = [headers["x-taxii-date-added-last"] ?? after, page.more];
    }
    return [...copy.values()];
  };
}

const isIndicator = ({ type }) => type === "indicator";

const BLOCK_LIST = "The block list";

export const readersOf = (owner) => ({
  "The copy from /v2/changes": followChanges(owner),
  [BLOCK_LIST]: pullList(owner),
  "The copy from TAXII": followTaxii(owner),
});

/** While others write, a reader must still know what was acknowledged before it asked and cannot have changed. */
export function reader(owner, random) {
  return async () => {
    const [place, catchUp] = random.pick(Object.entries(owner.readers));
    // A host that changes during a follower's request moves on to the next request, so only a list must have them all.
    const present = place === BLOCK_LIST ? [...owner.model.batched.keys()] : [];
    const absent = [...owner.model.deleted];
    const copy = new Set(await catchUp());
    for (const host of present) assert(copy.has(host), `${place} lacks ${host}, which a batch job had stored.`);
    for (const host of absent) assert(!copy.has(host), `${place} has ${host}, which had been deleted.`);
    owner.tally("reads");
  };
}
