import { readableScopes } from "../../core/access/index.ts";
import { COSTS } from "../../core/admission/index.ts";
import { accepted, pageFields, pageFrom, route } from "../../core/routes/index.ts";
import { type Hit, rebuildIndex, searchItems } from "../../core/search/index.ts";
import { invalid } from "../../values/errors.ts";
import { allOptional, integer, line, object, repeated, text, time } from "../../values/fields.ts";
import { quote, sameName } from "../../values/text.ts";
import { formatSeconds } from "../../values/time.ts";
import { groupTypes } from "../../values/types/group-types.ts";
import { parseQuery } from "../../values/words/query.ts";
import { catchUp } from "./catch-up.ts";
import * as schema from "./schema.ts";

const TYPES = [
  ...groupTypes,
  { name: "Task", branch: "tasks", entity: "task" },
  { name: "Victim", branch: "victims", entity: "victim" },
];

function typeNamed(word: string): string {
  const type = TYPES.find(({ name, branch, entity }) => [name, branch, entity].some((one) => sameName(one, word)));
  if (type) return type.name;
  throw invalid(`type must be one of: ${TYPES.map(({ name }) => name).join(", ")}; got ${quote(word)}.`);
}

const resultView = ({ item, scope, snippet, place }: Hit): schema.SearchResult => ({
  id: item.id,
  kind: item.kind as schema.SearchResult["kind"],
  type: item.type,
  name: item.name,
  ownerName: scope.owner.name,
  dateAdded: formatSeconds(item.date_added),
  snippet: snippet.text,
  foundIn: place,
  highlights: snippet.highlights.map(([start, end]) => ({ start, end })),
});

const query = object({
  ...pageFields,
  ...allOptional({
    q: text(2000).meta({ description: 'Words that must all be there. Quotes make a phrase, and "word*" a prefix.' }),
    type: repeated(line(100)),
    since: time,
    until: time,
    owner: line(),
    resultLimit: integer(0, 1000),
  }),
});

export const searchRoutes = [
  route({
    method: "GET",
    path: "/search",
    summary: "Find groups, tasks and victims by their words, in every owner",
    query,
    returns: schema.SearchResult.list,
    // Each result is read with its attributes, for its snippet.
    cost: (query) => pageFrom(query).limit * COSTS.detailedRow,
    async handle({ scope, query, request }) {
      const { q = "", type, since, until, owner } = query;
      const filter = { types: type?.map(typeNamed), since, until };
      const [first = scope, ...others] = owner ? [scope] : readableScopes(scope);
      const pendingCount = await catchUp([first, ...others], request.log);
      const { total, rows } = await searchItems([first, ...others], parseQuery(q), filter, pageFrom(query));
      return { resultCount: total, result: rows.map(resultView), pendingCount: pendingCount || undefined };
    },
  }),
  route({
    method: "POST",
    path: "/admin/searchIndex/rebuild",
    action: "Rebuild the search index",
    returns: schema.SearchIndex,
    handle: async ({ scope }) => accepted({ searchIndex: { pendingCount: await rebuildIndex(scope) } }),
  }),
];
