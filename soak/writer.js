// A person who creates, changes and deletes hosts, one request at a time.
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { newRecord, recordOf } from "./model.js";
import { NO_ANSWER } from "./nodes.js";

const HOSTS = "/v2/indicators/hosts";
const MOST_HOSTS = 40;

/** The request, and the record that it leads to. */
function chooseWrite(random, host, record, word) {
  const [path, rating] = [`${HOSTS}/${host}`, random.between(1, 5)];
  if (!record) return ["POST", HOSTS, { hostName: host, rating }, newRecord({ rating })];
  const { tags, notes, observations } = record;
  const attribute = { type: "Description", value: word, displayed: false };
  return random.pick([
    ["PUT", path, { rating }, { ...record, rating }],
    ["POST", `${path}/tags/${word}`, undefined, { ...record, tags: [...tags, word].sort() }],
    ["POST", `${path}/attributes`, attribute, { ...record, notes: [...notes, word].sort() }],
    ["POST", `${path}/observations`, { count: rating }, { ...record, observations: observations + rating }],
    ["DELETE", path, undefined, undefined],
  ]);
}

async function read(owner, host) {
  const query = { includes: "additional,tags,attributes" };
  try {
    return recordOf((await owner.call("GET", `${HOSTS}/${host}`, { query })).host);
  } catch (error) {
    if (error.status !== 404) throw error;
  }
}

export function writer(owner, random, name) {
  const { written, deleted } = owner.model;
  let count = 0;
  return async () => {
    const word = `${name}-${++count}`;
    const own = [...written.keys()].filter((host) => host.startsWith(`${name}-`));
    const host = own.length <= random.between(0, MOST_HOSTS) ? `${word}.example` : random.pick(own);
    const before = written.get(host);
    const [method, path, body, after] = chooseWrite(random, host, before, word);
    const isAnswered = (await owner.write(method, path, { body })) !== NO_ANSWER;
    // On PostgreSQL, this read often goes to the other node.
    const found = isAnswered && !random.oneIn(4) ? after : await read(owner, host);
    if (isAnswered || !isDeepStrictEqual(found, before))
      assert.deepEqual(found, after, `After ${method} ${path}, ${host} is ${JSON.stringify(found)}.`);
    if (isAnswered) owner.tally("acknowledged writes");
    if (found) written.set(host, found);
    else if (written.delete(host)) deleted.add(host);
  };
}
