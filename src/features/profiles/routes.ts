import { type CallerScope, findItem, readableScopes, type VisibleItem } from "../../core/access/index.ts";
import { COSTS } from "../../core/admission/index.ts";
import { groupsCalled, profileOf, tracer } from "../../core/profiles/index.ts";
import {
  GROUP_PATH,
  groupIn,
  INDICATOR_PATH,
  indicatorIn,
  type PageQuery,
  pageFields,
  pageFrom,
  pageQuery,
  route,
} from "../../core/routes/index.ts";
import { notFound } from "../../values/errors.ts";
import { line, object, optional } from "../../values/fields.ts";
import { quote } from "../../values/text.ts";
import * as schema from "./schema.ts";
import { behindView, namedView, profileView } from "./views.ts";

const [MOST_OTHERS, MOST_BEHIND] = [20, 100];

interface Candidate {
  scope: CallerScope;
  group: VisibleItem;
}

/** The groups of that name in every owner that the caller can read, with those of the request's own owner first. */
async function candidatesFor(own: CallerScope, name: string): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  for (const scope of [own, ...readableScopes(own).filter(({ owner }) => owner.id !== own.owner.id)]) {
    for (const group of await groupsCalled(scope, name)) candidates.push({ scope, group });
  }
  return candidates;
}

async function answer({ scope, group }: Candidate, candidates: readonly Candidate[], query: PageQuery) {
  const profile = await profileOf(scope, group, pageFrom(query));
  const gathered = new Set(profile.subjects.map(({ id }) => id));
  const others = candidates
    .filter(({ group }) => !gathered.has(group.id))
    .slice(0, MOST_OTHERS)
    .map(({ scope, group }) => ({ ...namedView(group), ownerName: scope.owner.name }));
  return { profile: profileView(profile, scope.owner.name, others) };
}

const cost = (query: PageQuery) => COSTS.walk + pageFrom(query).limit * COSTS.row;

export const profileRoutes = [
  route({
    method: "GET",
    path: "/profile",
    summary: "Gather all that is known of the group with a name, an alias or an external id",
    query: object({ ...pageFields, name: line(500), owner: optional(line()) }),
    returns: schema.Profile,
    cost,
    async handle({ scope, query }) {
      const candidates = await candidatesFor(scope, query.name);
      const chosen = candidates.find((one) => !query.owner || one.scope === scope);
      if (chosen) return answer(chosen, candidates, query);
      const place = query.owner ? ` in ${quote(scope.owner.name)}` : "";
      throw notFound(`no group${place} has the name, alias or external id ${quote(query.name)}.`);
    },
  }),
  route({
    method: "GET",
    path: `${GROUP_PATH}/profile`,
    summary: "Gather all that is known of the group",
    query: pageQuery,
    returns: schema.Profile,
    cost,
    async handle(call) {
      const [{ scope, query }, group] = [call, await findItem(call.scope, groupIn(call))];
      return answer({ scope, group }, await candidatesFor(scope, group.name), query);
    },
  }),
  route({
    method: "GET",
    path: `${INDICATOR_PATH}/behind`,
    summary: "Name the actors and reports behind the indicator",
    returns: schema.Behind,
    async handle(call) {
      const indicator = await findItem(call.scope, indicatorIn(call));
      const found = await tracer(call.scope, MOST_BEHIND)([indicator]);
      return { behind: behindView(found.get(indicator.id) ?? { actors: [], reports: [] }) };
    },
  }),
];
