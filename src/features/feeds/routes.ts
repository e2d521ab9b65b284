import { placeOf, readRoutes } from "../../api/threatconnect/families/family.ts";
import { indicators } from "../../api/threatconnect/families/indicators.ts";
import { claimedBy } from "../../core/claims/index.ts";
import {
  Answer,
  acknowledged,
  created,
  idParam,
  listed,
  pageFrom,
  pageQuery,
  param,
  route,
  success,
} from "../../core/routes/index.ts";
import { allOptional, flag, object } from "../../values/fields.ts";
import { pageOf } from "../../values/items.ts";
import { rejectionsOf } from "../imports/index.ts";
import { addFeed, changeFeed, findFeed, findRun, listFeeds, listRuns, removeFeed, startRun } from "./feeds.ts";
import { feedChanges, newFeed } from "./settings.ts";
import { feedView, runView } from "./views.ts";

const ONE = "/feeds/:feedName";

export const feedRoutes = [
  route({
    method: "GET",
    path: "/feeds",
    summary: "List the feeds with their health",
    query: pageQuery,
    returns: "Feed[]",
    async handle({ scope, query }) {
      const { total, rows } = pageOf(await listFeeds(scope), pageFrom(query));
      return success({ resultCount: total, feed: await Promise.all(rows.map((feed) => feedView(scope, feed))) });
    },
  }),
  route({
    method: "POST",
    path: "/feeds",
    summary: "Add a feed",
    body: newFeed,
    returns: "Feed",
    handle: async ({ scope, body }) => created({ feed: await feedView(scope, await addFeed(scope, body)) }),
  }),
  route({
    method: "GET",
    path: ONE,
    summary: "Read a feed",
    returns: "Feed",
    handle: async ({ scope, params }) =>
      success({ feed: await feedView(scope, await findFeed(scope, param(params, "feedName"))) }),
  }),
  route({
    method: "PUT",
    path: ONE,
    summary: "Change a feed",
    body: feedChanges.meta({
      description: "A field that is left out stays as it is. An import option that is null is removed.",
    }),
    returns: "Feed",
    async handle({ scope, params, body, sent }) {
      const unset = Object.keys(sent).filter((field) => sent[field] === null);
      return success({ feed: await feedView(scope, await changeFeed(scope, param(params, "feedName"), body, unset)) });
    },
  }),
  route({
    method: "DELETE",
    path: ONE,
    summary: "Remove a feed and withdraw its values",
    async handle({ scope, params }) {
      await removeFeed(scope, param(params, "feedName"));
      return acknowledged();
    },
  }),
  route({
    method: "POST",
    path: `${ONE}/runs`,
    summary: "Run a feed now",
    query: object(allOptional({ force: flag })),
    returns: "FeedRun",
    handle: async ({ scope, params, query }) =>
      new Answer(
        202,
        success({ run: runView(scope, await startRun(scope, param(params, "feedName"), query.force), []) }),
      ),
  }),
  route({
    method: "GET",
    path: `${ONE}/runs`,
    summary: "List a feed's runs, newest first",
    query: pageQuery,
    returns: "FeedRun[]",
    handle: async ({ scope, params, query }) =>
      listed("run", await listRuns(scope, param(params, "feedName"), pageFrom(query)), (job) => runView(scope, job)),
  }),
  route({
    method: "GET",
    path: `${ONE}/runs/:runId`,
    summary: "Read a run's progress and result",
    returns: "FeedRun",
    async handle({ scope, params }) {
      const job = await findRun(scope, param(params, "feedName"), idParam(params, "runId"));
      return success({ run: runView(scope, job, await rejectionsOf(scope, job)) });
    },
  }),
  ...readRoutes(placeOf(indicators), {
    path: ONE,
    words: "that the feed has listed",
    within: async ({ scope, params }) => claimedBy((await findFeed(scope, param(params, "feedName"))).id),
  }),
];
