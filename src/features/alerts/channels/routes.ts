import type { Scope } from "../../../core/access/index.ts";
import { created, pageFrom, pageQuery, param, route } from "../../../core/routes/index.ts";
import type { ChannelRow } from "../../../db/tables.ts";
import { CLEARANCES, clearanceAt, isFullAdmin } from "../../../values/access.ts";
import { allOptional, flag, line, object, oneOf, repeated } from "../../../values/fields.ts";
import { pageOf } from "../../../values/items.ts";
import { ALERT_KINDS, CHANNEL_FORMATS } from "../../../values/terms/alerts.ts";
import { formatSeconds, secondsIfSet } from "../../../values/time.ts";
import { shownUrl } from "../../downloads/index.ts";
import * as schema from "../schema.ts";
import { addChannel, changeChannel, channelsIn, findChannel, removeChannel, testChannel } from "./channels.ts";
import { countWaiting, kindsOf } from "./delivery.ts";
import { destinationField, destinationOf, newSecret } from "./destination.ts";

const ONE = "/channels/:name";

const settings = allOptional({
  name: line(200),
  url: destinationField,
  format: oneOf(CHANNEL_FORMATS),
  kinds: repeated(oneOf(ALERT_KINDS)).meta({ description: "With none, the channel gets every kind." }),
  clearance: oneOf(CLEARANCES).meta({ description: "The default is amber. Only a red channel is told of clients." }),
  paused: flag,
});

function healthOf({ paused, failures, last_success_at }: ChannelRow): schema.Channel["health"] {
  if (paused) return "paused";
  if (failures > 0) return "failing";
  return last_success_at === null ? "new" : "healthy";
}

async function channelView(scope: Scope, channel: ChannelRow, { withSecret = false } = {}): Promise<schema.Channel> {
  const { id, name, format, paused, failures } = channel;
  const [{ url, secret }, waiting] = [destinationOf(scope.store, channel), await countWaiting(scope, channel)];
  const managed = isFullAdmin(scope) && {
    url: format === "mail" ? url : shownUrl(url, false),
    lastFailure: channel.last_failure ?? undefined,
    secret: withSecret && format !== "mail" ? secret : undefined,
  };
  return {
    id,
    name,
    ownerName: scope.owner.name,
    format,
    clearance: clearanceAt(channel.level),
    kinds: kindsOf(channel),
    paused: paused === 1,
    health: healthOf(channel),
    failures,
    waiting,
    lastSuccess: secondsIfSet(channel.last_success_at),
    nextTry: waiting > 0 && !paused && channel.next_try_at > 0 ? formatSeconds(channel.next_try_at) : undefined,
    ...managed,
  };
}

export const channelRoutes = [
  route({
    method: "GET",
    path: "/channels",
    summary: "List the channels with their state",
    query: pageQuery,
    returns: schema.Channel.list,
    async handle({ scope, query }) {
      const { total, rows } = pageOf(await channelsIn(scope).orderBy("name_key").execute(), pageFrom(query));
      return { resultCount: total, channel: await Promise.all(rows.map((one) => channelView(scope, one))) };
    },
  }),
  route({
    method: "POST",
    path: "/channels",
    action: "Add a channel",
    body: object({ ...settings, name: line(200), url: destinationField }),
    returns: schema.Channel,
    handle: async ({ scope, body }) =>
      created({ channel: await channelView(scope, await addChannel(scope, body), { withSecret: true }) }),
  }),
  route({
    method: "GET",
    path: ONE,
    summary: "Read a channel",
    returns: schema.Channel,
    handle: async ({ scope, params }) => ({
      channel: await channelView(scope, await findChannel(scope, param(params, "name"))),
    }),
  }),
  route({
    method: "PUT",
    path: ONE,
    action: "Change a channel",
    body: object(settings).meta({ description: "A field that is left out stays as it is." }),
    returns: schema.Channel,
    handle: async ({ scope, params, body }) => ({
      channel: await channelView(scope, await changeChannel(scope, param(params, "name"), body)),
    }),
  }),
  route({
    method: "DELETE",
    path: ONE,
    action: "Remove a channel",
    handle: ({ scope, params }) => removeChannel(scope, param(params, "name")),
  }),
  route({
    method: "POST",
    path: `${ONE}/rotate`,
    action: "Give a channel a new secret",
    returns: schema.Channel,
    async handle({ scope, params }) {
      const channel = await changeChannel(scope, param(params, "name"), {}, newSecret());
      return { channel: await channelView(scope, channel, { withSecret: true }) };
    },
  }),
  route({
    method: "POST",
    path: `${ONE}/test`,
    action: "Send a test to a channel",
    returns: schema.Channel,
    handle: async ({ scope, params }) => ({
      channel: await channelView(scope, await testChannel(scope, param(params, "name"))),
    }),
  }),
];
