import { z } from "zod";
import { readableScopes, scopeIn } from "../../core/access/index.ts";
import { route, SlicedList } from "../../core/routes/index.ts";
import type { ResultOf } from "../../values/entities.ts";
import { invalid } from "../../values/errors.ts";
import { allOptional, flag, line, object } from "../../values/fields.ts";
import { behindView } from "../profiles/index.ts";
import { type TextResult, withValuesInText } from "./in-text.ts";
import { lookUp, type Match, PAIRS_IN_SLICE } from "./lookup.ts";
import * as schema from "./schema.ts";

const lookupOptions = allOptional({ owner: line(), includeInactive: flag });

/** How much longer than the longest stored value a defanged value may be. */
const DEFANGING_ROOM = 1000;

/** A match as a row, as a view and as text. */
const MATCH_BYTES = 1024;

const textOf = (value: unknown) => (typeof value === "string" || typeof value === "number" ? String(value) : "");

function namesBehind(behind: NonNullable<Match["behind"]>): Pick<schema.LookupMatch, "actors" | "reports"> {
  const { actors, reports } = behindView(behind);
  return { actors: actors.length > 0 ? actors : undefined, reports: reports.length > 0 ? reports : undefined };
}

function matchView({ item, owner, via, behind }: Match, showsActive?: boolean): schema.LookupMatch {
  const view: schema.LookupMatch = {
    id: item.id,
    type: item.type,
    summary: item.name,
    ownerName: owner.name,
    verdict: item.verdict ?? "malicious",
    rating: item.rating ?? undefined,
    confidence: item.confidence ?? undefined,
    active: showsActive ? Boolean(item.active) : undefined,
    via,
  };
  return behind ? Object.assign(view, namesBehind(behind)) : view;
}

const findingView = (
  value: unknown,
  { recognised, matches, warnings, found }: TextResult,
  showsActive?: boolean,
): schema.Lookup => ({
  value,
  type: recognised?.type.name,
  summary: recognised?.value.summary,
  matches: matches.map((match) => matchView(match, showsActive)),
  warnings,
  found: found?.map((one) => ({ ...findingView(one.value, one, showsActive), value: one.value })),
});

export const lookupRoutes = [
  route({
    method: "POST",
    path: "/lookup",
    action: "Look up values in every owner",
    query: object(lookupOptions),
    body: object({ values: z.array(z.unknown().meta({ type: "string" }), "a list of values"), ...lookupOptions }),
    returns: schema.Lookup.list,
    async handle({ scope, query, body, ticket }) {
      const { directory } = scope;
      const { values, includeInactive = query.includeInactive } = body;
      const limit = directory.setting("maxLookupValues");
      if (values.length > limit)
        throw invalid(`values has ${values.length} entries, which is over the limit of ${limit}.`);
      const scopes = body.owner ? [scopeIn(scope, body.owner)] : query.owner ? [scope] : readableScopes(scope);
      const maxLength = directory.setting("maxValueLength");
      const written = values.map(textOf);
      const texts = written.map((text) => (text.length > maxLength + DEFANGING_ROOM ? "" : text));
      // Even a short list of values gives a long answer if many owners hold them.
      await ticket.reserve(Math.min(texts.length * scopes.length, PAIRS_IN_SLICE) * MATCH_BYTES);
      const { slices, isOneSlice } = await lookUp(scope, scopes, texts, includeInactive);
      async function* views() {
        let index = 0;
        const results = withValuesInText(written, slices, (found) => lookUp(scope, scopes, found, includeInactive));
        for await (const slice of results) yield slice.map((one) => findingView(values[index++], one, includeInactive));
      }
      const list = new SlicedList<ResultOf<typeof schema.Lookup.list>>("lookup", views());
      // Texts that were too long to be values do not count towards a slice, and may hold many.
      return isOneSlice && written.every((text, place) => text === texts[place]) ? list.whole() : list;
    },
  }),
];
