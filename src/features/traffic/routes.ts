import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { note, write } from "../../core/access/index.ts";
import {
  bodyBytes,
  type Call,
  INDICATOR_PATH,
  indicatorIn,
  listed,
  pageFrom,
  pageQuery,
  route,
} from "../../core/routes/index.ts";
import {
  forgetAll,
  forgetClient,
  markLog,
  marksOfLog,
  type Network,
  networkOwner,
  recall,
  recordedHits,
  remember,
  requireNetwork,
} from "../../core/traffic/index.ts";
import { collect, gunzip, isGzip, limited } from "../../io/bytes.ts";
import { invalid } from "../../values/errors.ts";
import { allOptional, flag, integer, line, listOf, object, optional, text, time } from "../../values/fields.ts";
import { quote } from "../../values/text.ts";
import { formatSeconds } from "../../values/time.ts";
import { canonicalClient, LONGEST_CLIENT, type Seen } from "../../values/traffic/contacts.ts";
import { exactRange, rangeOfIndicator } from "../../values/traffic/keys.ts";
import { MOST_SUM_BYTES, unpackSum } from "../../values/traffic/sum.ts";
import { toQuestion } from "../lookup/index.ts";
import { followFromNow } from "./following.ts";
import { recordHunt } from "./record.ts";
import * as schema from "./schema.ts";

const LISTED = 100;
const SUMMARY = "The summary of traffic";

/** A question may be asked from any owner. Whatever changes the memory must name the organization itself. */
const askedNetwork = ({ scope }: Call) => requireNetwork(scope, networkOwner(scope));
const ownNetwork = ({ scope }: Call) => requireNetwork(scope, scope.owner);

const seenView = ({ first, last, count }: Seen) => ({
  firstSeen: formatSeconds(first * 1000),
  lastSeen: formatSeconds(last * 1000),
  count,
});

/** A URL stands for its host. */
function rangeOf(asked: string, isExact?: boolean) {
  const { recognised, host, block } = toQuestion(asked);
  const [type, value] =
    recognised?.type.name === "URL" && host
      ? [block ? "Address" : "Host", host]
      : [recognised?.type.name ?? "", recognised?.value.summary ?? ""];
  const range = isExact && type === "Host" ? exactRange(value) : rangeOfIndicator(type, value);
  if (range) return { value, range };
  throw invalid(`Traffic is remembered by host name and by address. ${quote(asked)} is neither of these, nor a block.`);
}

async function trafficView(network: Network, asked: string, isExact?: boolean): Promise<schema.Traffic> {
  const { value, range } = rangeOf(asked, isExact);
  const [found] = await recall(network, [{ ranges: [range] }], LISTED);
  const { clientCount = 0, valueCount = 0, clients = [], values = [] } = found ?? {};
  return {
    value,
    ...(found ? seenView(found) : { count: 0 }),
    clientCount,
    clients: clients.map(({ client }) => client),
    byClient: clients.map((one) => ({ client: one.client, ...seenView(one) })),
    valueCount,
    byValue: values.map((one) => ({ value: one.value, ...seenView(one), clientCount: one.clientCount })),
  };
}

async function addTraffic(call: Call): Promise<schema.TrafficAdded> {
  const network = ownNetwork(call);
  const sent = await collect(bodyBytes(call.request, MOST_SUM_BYTES, SUMMARY));
  const packed = isGzip(sent) ? await collect(limited(gunzip(Readable.from([sent])), MOST_SUM_BYTES, SUMMARY)) : sent;
  const { run = randomUUID(), log, values } = unpackSum(packed);
  return write(network, async (tx) => {
    if (log) await markLog(tx, log);
    await followFromNow(tx);
    const added = await remember(tx, run, values);
    note(tx, `${added.values} values`, tx.clearance);
    return added;
  });
}

const hit = object({
  indicatorId: integer(1),
  line: line(64),
  ...allOptional({ time, client: text(LONGEST_CLIENT), ownerName: line(), sameAs: line(64) }),
});

export const trafficRoutes = [
  route({
    method: "GET",
    path: "/traffic",
    summary: "Say who has contacted a name, an address or a block, and when",
    query: object({ value: text(), exact: optional(flag) }),
    returns: schema.Traffic,
    handle: async (call) => ({ traffic: await trafficView(askedNetwork(call), call.query.value, call.query.exact) }),
  }),
  route({
    method: "POST",
    path: "/traffic",
    action: "Add traffic",
    summary: "Add a summary of traffic, as the client's TrafficSum packs it",
    upload: "application/octet-stream",
    cost: () => MOST_SUM_BYTES,
    returns: schema.TrafficAdded,
    handle: async (call) => ({ added: await addTraffic(call) }),
  }),
  route({
    method: "GET",
    path: "/traffic/logs",
    summary: "Say how much of the logs with this head has been counted",
    query: object({ head: optional(line(64)) }),
    returns: schema.TrafficLog,
    handle: async (call) => ({ log: { marks: await marksOfLog(ownNetwork(call), call.query.head ?? "") } }),
  }),
  route({
    method: "POST",
    path: "/traffic/forget",
    action: "Forget a client's traffic",
    // The client is in the body, since the logs of proxies keep paths and queries.
    body: object({ client: line(LONGEST_CLIENT) }),
    returns: schema.TrafficForgotten,
    async handle(call) {
      const [network, client] = [ownNetwork(call), canonicalClient(call.body.client)];
      if (!client || client.includes("/")) throw invalid("client must be the address or the name of one client.");
      return { forgotten: { client, values: await forgetClient(network, client) } };
    },
  }),
  route({
    method: "DELETE",
    path: "/traffic",
    action: "Forget all traffic",
    handle: (call) => forgetAll(ownNetwork(call)),
  }),
  route({
    method: "POST",
    path: "/hits",
    action: "Record the hits of a hunt",
    body: object({ sensor: optional(line(200)), hits: listOf(hit, 2500) }),
    returns: schema.HitsRecorded,
    handle: async ({ scope, body }) => ({ hits: await recordHunt(scope, body.sensor, body.hits) }),
  }),
  route({
    method: "GET",
    path: `${INDICATOR_PATH}/hits`,
    summary: "List the clients and sensors of the hits that hunts have recorded",
    query: pageQuery,
    returns: schema.RecordedHit.list,
    async handle(call) {
      const page = await recordedHits(call.scope, askedNetwork(call), indicatorIn(call), pageFrom(call.query));
      return listed("hit", page, ({ client, sensor, first, last, count }) => ({
        client: client ?? undefined,
        sensor: sensor ?? undefined,
        ...seenView({ first: first / 1000, last: last / 1000, count: Number(count) }),
      }));
    },
  }),
];
