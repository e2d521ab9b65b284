// Observations, false positives and the list of deleted indicators.

import type { Scope } from "../../../core/access/index.ts";
import { findItem, shownName } from "../../../core/access/index.ts";
import { listDeleted } from "../../../core/query/index.ts";
import {
  addObservation,
  countObservations,
  countOwnVotes,
  listObservations,
  mostObserved,
  reportFalsePositive,
  withdrawFalsePositives,
  withdrawObservations,
} from "../../../core/records/index.ts";
import {
  type Call,
  idParam,
  listed,
  listedFrom,
  pageFields,
  pageFrom,
  plainSuccess,
  route,
} from "../../../core/routes/index.ts";
import type { ItemRow } from "../../../db/tables.ts";
import { invalid } from "../../../values/errors.ts";
import { allOptional, flag, integer, object, optional, time } from "../../../values/fields.ts";
import {
  DAY,
  dateOfStamp,
  formatSeconds,
  formatTime,
  MINUTE,
  type Millis,
  secondsIfSet,
  timeIfSet,
} from "../../../values/time.ts";
import { isFromSdk } from "../dialect.ts";
import { placeOf } from "../families/family.ts";
import { indicators } from "../families/indicators.ts";
import * as schema from "../schema/index.ts";

const { paths, ref, type: branchIn } = placeOf(indicators);

const votesOn = (item: ItemRow) => ({
  falsePositive: { count: item.false_positives, lastReported: secondsIfSet(item.last_false_positive) },
});

const additional = allOptional({ includeAdditional: flag });

/**
 * A clock may be a little fast. A time without a zone is read as UTC, so from a client east of it that time is hours
 * ahead. The SDKs send the local time even with a zone.
 */
function checkNotInFuture({ sent, request }: Call, time: Millis = 0): void {
  const hasZone = /T.*(Z|[+-]\d\d:?(\d\d)?)$/i.test(String(sent.dateObserved)) && !isFromSdk(request);
  if (time > Date.now() + (hasZone ? 15 * MINUTE : DAY))
    throw invalid(`dateObserved must not be in the future; got ${formatSeconds(time)}.`);
}

function observerName(scope: Scope, accountId: number): string {
  const account = scope.directory.userEver(accountId);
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
    query: object({ ...pageFields, ...additional }),
    returns: schema.Observation.list,
    async handle(call) {
      const page = await listObservations(call.scope, ref(call), pageFrom(call.query));
      return listed("observation", page, ({ id, account_id, count, observed_at }) => ({
        count,
        dateObserved: formatTime(observed_at),
        ...(call.query.includeAdditional && { id, isYours: account_id === call.scope.account.id }),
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
      checkNotInFuture(call, call.body.dateObserved);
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
    method: "DELETE",
    path: `${paths.one}/observations/:observationId`,
    action: "Withdraw one observation",
    handle: (call) => withdrawObservations(call.scope, ref(call), idParam(call.params, "observationId")),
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
    query: object(additional),
    returns: schema.FalsePositive,
    async handle(call) {
      const item = await findItem(call.scope, ref(call));
      const yourCount = call.query.includeAdditional ? await countOwnVotes(call.scope, item) : undefined;
      return { falsePositive: { ...votesOn(item).falsePositive, yourCount } };
    },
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
