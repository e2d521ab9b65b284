// Observations, false positives and the list of deleted indicators.

import type { Scope } from "../../../core/access/index.ts";
import { findItem, shownName } from "../../../core/access/index.ts";
import { listDeleted } from "../../../core/query/index.ts";
import {
  addObservation,
  countObservations,
  listObservations,
  mostObserved,
  reportFalsePositive,
  withdrawFalsePositives,
  withdrawObservations,
} from "../../../core/records/index.ts";
import {
  listed,
  listedFrom,
  pageFields,
  pageFrom,
  pageQuery,
  plainSuccess,
  route,
} from "../../../core/routes/index.ts";
import type { ItemRow } from "../../../db/tables.ts";
import { allOptional, integer, object, optional, time } from "../../../values/fields.ts";
import { DAY, dateOfStamp, formatSeconds, formatTime, secondsIfSet, timeIfSet } from "../../../values/time.ts";
import { placeOf } from "../families/family.ts";
import { indicators } from "../families/indicators.ts";
import * as schema from "../schema/index.ts";

const { paths, ref, type: branchIn } = placeOf(indicators);

const votesOn = (item: ItemRow) => ({
  falsePositive: { count: item.false_positives, lastReported: secondsIfSet(item.last_false_positive) },
});

function observerName(scope: Scope, accountId: number): string {
  const account = scope.directory.accounts.get(accountId);
  return account ? shownName(scope, account.userName) : "(removed user)";
}

const deletedRoute = (path: string, summary: string, isTyped: boolean) =>
  route({
    method: "GET",
    path: `${path}/deleted`,
    summary,
    query: object({ ...pageFields, deletedSince: optional(time) }),
    returns: schema.DeletedIndicator.list,
    async handle({ scope, params, query }) {
      const type = isTyped ? scope.directory.types.atBranch(branchIn(params) ?? "") : undefined;
      return listed("indicator", await listDeleted(scope, type, query.deletedSince, pageFrom(query)), (row) => ({
        ownerName: scope.owner.name,
        type: row.type,
        summary: row.name,
        dateAdded: formatSeconds(dateOfStamp(row.changed_at, Date.now())),
      }));
    },
  });

export const deletedRoutes = [
  deletedRoute(paths.all, "List the deleted indicators", false),
  deletedRoute(`${paths.typed}`, "List the deleted indicators of one type", true),
];

export const sightingRoutes = [
  route({
    method: "GET",
    path: `${paths.all}/observed`,
    summary: "List the ten indicators observed most",
    query: object({ ...pageFields, ...allOptional({ dateObserved: time }) }),
    returns: schema.ObservedIndicator.list,
    async handle({ scope, query }) {
      const top = await mostObserved(scope, query.dateObserved ?? Date.now() - DAY);
      return listedFrom("indicator", top, query, ({ item, observers }) => ({
        id: item.id,
        type: item.type,
        summary: item.name,
        userObservedList: observers.map(({ account_id, count }) => ({
          userName: observerName(scope, account_id),
          count,
        })),
      }));
    },
  }),
  route({
    method: "GET",
    path: `${paths.one}/observations`,
    summary: "List the indicator's observations",
    query: pageQuery,
    returns: schema.Observation.list,
    async handle(call) {
      const page = await listObservations(call.scope, ref(call), pageFrom(call.query));
      return listed("observation", page, ({ count, observed_at }) => ({
        count,
        dateObserved: formatTime(observed_at),
      }));
    },
  }),
  route({
    method: "POST",
    path: `${paths.one}/observations`,
    action: "Report an observation",
    body: object({ count: integer(1, 2 ** 31 - 1), dateObserved: optional(time) }),
    // tcex sends this one body as a form.
    takesForm: true,
    returns: plainSuccess,
    async handle(call) {
      await addObservation(call.scope, ref(call), call.body.count, call.body.dateObserved);
    },
  }),
  route({
    method: "DELETE",
    path: `${paths.one}/observations`,
    action: "Withdraw one's own observations",
    handle: (call) => withdrawObservations(call.scope, ref(call)),
  }),
  route({
    method: "GET",
    path: `${paths.one}/observationCount`,
    summary: "Count the indicator's observations",
    returns: schema.ObservationCount,
    async handle(call) {
      const { all, yours } = await countObservations(call.scope, ref(call));
      const observationCount = {
        count: all.observations,
        lastObserved: timeIfSet(all.last_observed),
        yourCount: yours.observations,
        yourLastObserved: timeIfSet(yours.last_observed),
      };
      return { observationCount };
    },
  }),
  route({
    method: "GET",
    path: `${paths.one}/falsePositive`,
    summary: "Count the indicator's false-positive votes",
    returns: schema.FalsePositive,
    handle: (call) => findItem(call.scope, ref(call)).then(votesOn),
  }),
  route({
    method: "POST",
    path: `${paths.one}/falsePositive`,
    action: "Report a false positive",
    returns: schema.FalsePositive,
    handle: (call) => reportFalsePositive(call.scope, ref(call)).then(votesOn),
  }),
  route({
    method: "DELETE",
    path: `${paths.one}/falsePositive`,
    action: "Withdraw one's own false-positive votes",
    handle: (call) => withdrawFalsePositives(call.scope, ref(call)),
  }),
];
