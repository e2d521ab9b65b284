// What one owner must hold, going only by what the server has acknowledged. It shares no code with the server.
import { isDeepStrictEqual } from "node:util";

export const newRecord = (fields) => ({ active: true, rating: 0, tags: [], notes: [], observations: 0, ...fields });

/** An indicator of the API in the model's terms. */
export const recordOf = (indicator) =>
  newRecord({
    active: indicator.active,
    rating: indicator.rating ?? 0,
    tags: (indicator.tag ?? []).map(({ name }) => name).sort(),
    notes: (indicator.attribute ?? []).map(({ value }) => value).sort(),
    observations: indicator.observationCount ?? 0,
  });

export class Model {
  /** By host: the record that people have made of it. No job names these hosts. */
  written = new Map();
  /** Hosts that people have deleted. They are never used again. */
  deleted = new Set();
  /** Each is `{ id, name, rating, hosts, isUndone }`. */
  imports = [];
  /** Each is `{ name, listed, everListed }`. */
  feeds = [];
  /** By host: the attributes that batch jobs have added. */
  batched = new Map();

  /** By host: its record. Imports, feeds and batch jobs name the same hosts, but their order makes no difference. */
  expected() {
    const records = new Map();
    function claim(host, { isLive = true, rating = 0, tags = [], notes = [] }) {
      const record = records.get(host) ?? newRecord({ active: false });
      records.set(host, {
        ...record,
        active: record.active || isLive,
        rating: Math.max(record.rating, rating),
        tags: [...record.tags, ...tags].sort(),
        notes: [...record.notes, ...notes].sort(),
      });
    }
    for (const { name, rating, hosts } of this.imports.filter(({ isUndone }) => !isUndone)) {
      for (const host of hosts) claim(host, { rating, tags: [name] });
    }
    for (const { name, listed, everListed } of this.feeds) {
      for (const host of everListed) claim(host, { isLive: listed.includes(host), tags: [name] });
    }
    for (const [host, notes] of this.batched) claim(host, { notes });
    return new Map([...records, ...this.written]);
  }
}

/** A sentence for each way in which `found` differs. Both hold `[key, value]`, and `found` may repeat a key. */
export function differences(place, expected, found) {
  const [wanted, seen, problems] = [new Map(expected), new Set(), []];
  for (const [key, value] of found) {
    if (seen.has(key)) problems.push(`${place} has ${key} twice.`);
    else if (!wanted.has(key)) problems.push(`${place} has ${key}, and should not.`);
    else if (!isDeepStrictEqual(value, wanted.get(key)))
      problems.push(`${place} has ${key} as ${JSON.stringify(value)}, and not ${JSON.stringify(wanted.get(key))}.`);
    seen.add(key);
  }
  for (const key of wanted.keys()) if (!seen.has(key)) problems.push(`${place} lacks ${key}.`);
  return problems;
}
