import { claimedBy } from "../../core/claims/index.ts";
import {
  accepted,
  created,
  idParam,
  listed,
  narrowedList,
  pageFrom,
  pageQuery,
  param,
  route,
} from "../../core/routes/index.ts";
import { allOptional, flag, object } from "../../values/fields.ts";
import { pageOf } from "../../values/items.ts";
import { Deletion, deletionReport, forecastRemovals, ListForecast } from "../block-lists/index.ts";
import { requestFields, urlField } from "../downloads/index.ts";
import { rejectionsOf } from "../imports/index.ts";
import { addFeed, changeFeed, findFeed, listFeeds, removeFeed, sourceNameOf } from "./feeds.ts";
import { browse } from "./peers/browse.ts";
import { findRun, listRuns, startRun } from "./run-records.ts";
import * as schema from "./schema.ts";
import { feedChanges, newFeed } from "./settings.ts";
import { feedView, runView } from "./views.ts";

const ONE = "/feeds/:feedName";

export const feedRoutes = [
  route({
    method: "GET",
    path: "/feeds",
    summary: "List the feeds with their health",
    query: pageQuery,
    returns: schema.Feed.list,
    async handle({ scope, query }) {
      const { total, rows } = pageOf(await listFeeds(scope), pageFrom(query));
      return { resultCount: total, feed: await Promise.all(rows.map((feed) => feedView(scope, feed))) };
    },
  }),
  route({
    method: "POST",
    path: "/feeds",
    action: "Add a feed",
    body: newFeed,
    returns: schema.Feed,
    handle: async ({ scope, body }) => created({ feed: await feedView(scope, await addFeed(scope, body)) }),
  }),
  route({
    method: "GET",
    path: ONE,
    summary: "Read a feed",
    returns: schema.Feed,
    handle: async ({ scope, params }) => ({
      feed: await feedView(scope, await findFeed(scope, param(params, "feedName"))),
    }),
  }),
  route({
    method: "PUT",
    path: ONE,
    action: "Change a feed",
    body: feedChanges.meta({
      description: "A field that is left out stays as it is. An import option that is null is removed.",
    }),
    returns: schema.Feed,
    async handle({ scope, params, body, sent }) {
      const unset = Object.keys(sent).filter((field) => sent[field] === null);
      return { feed: await feedView(scope, await changeFeed(scope, param(params, "feedName"), body, unset)) };
    },
  }),
  route({
    method: "DELETE",
    path: ONE,
    action: "Remove a feed and withdraw its values",
    query: object(allOptional({ undo: flag })),
    returns: Deletion,
    handle: ({ scope, params, query }) =>
      deletionReport(scope, scope.owner, () => removeFeed(scope, param(params, "feedName"), query.undo)),
  }),
  route({
    method: "GET",
    path: `${ONE}/removalForecast`,
    summary: "Say what removing the feed would take off the block lists",
    returns: ListForecast,
    async handle({ scope, params }) {
      const feed = await findFeed(scope, param(params, "feedName"));
      const withdrawnSource = { id: feed.id, name: sourceNameOf(feed) };
      return { removedFromLists: await forecastRemovals(scope, scope.owner, { withdrawnSource }) };
    },
  }),
  route({
    method: "POST",
    path: `${ONE}/runs`,
    action: "Run a feed now",
    query: object(allOptional({ force: flag })),
    returns: schema.FeedRun,
    handle: async ({ scope, params, query }) =>
      accepted({ run: runView(scope, await startRun(scope, param(params, "feedName"), query.force), []) }),
  }),
  route({
    method: "GET",
    path: `${ONE}/runs`,
    summary: "List a feed's runs, newest first",
    query: pageQuery,
    returns: schema.FeedRun.list,
    handle: async ({ scope, params, query }) =>
      listed("run", await listRuns(scope, param(params, "feedName"), pageFrom(query)), (job) => runView(scope, job)),
  }),
  route({
    method: "GET",
    path: `${ONE}/runs/:runId`,
    summary: "Read a run's progress and result",
    returns: schema.FeedRun,
    async handle({ scope, params }) {
      const job = await findRun(scope, param(params, "feedName"), idParam(params, "runId"));
      return { run: runView(scope, job, await rejectionsOf(scope, job)) };
    },
  }),
  route({
    method: "POST",
    path: "/taxiiCollections",
    action: "Browse a TAXII server",
    body: object({ url: urlField, header: requestFields.header }),
    returns: schema.TaxiiCollection.list,
    async handle({ scope, body }) {
      const collection = await browse(scope, body.url, body.header);
      return { resultCount: collection.length, collection };
    },
  }),
  narrowedList({
    lists: "indicator",
    path: ONE,
    words: "that the feed has listed",
    within: async ({ scope, params }) => claimedBy((await findFeed(scope, param(params, "feedName"))).id),
  }),
];
