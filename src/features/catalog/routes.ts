import { listedFrom, pageQuery, route } from "../../core/routes/index.ts";
import { allOptional, flag, line, object, scalar, several } from "../../values/fields.ts";
import { totalRemovals } from "../../values/terms/list-removals.ts";
import { urlField } from "../downloads/index.ts";
import { addFromCatalog, catalog, presenceIn } from "./catalog.ts";
import { type CatalogEntry, needsKey } from "./entry.ts";
import * as schema from "./schema.ts";

function entryView(entry: CatalogEntry, added: boolean): schema.CatalogEntry {
  const { name, kind, description, publisher, url, every, terms, termsUrl, starter = false } = entry;
  const about = { name, kind, description, publisher, url, every, terms, termsUrl };
  const view = { ...about, needsKey: needsKey(entry), starter, added };
  if (entry.kind === "warningList") return view;
  const { reliability, verdict, confidence, expires } = entry.options;
  return { ...view, reliability, verdict, confidence, expires };
}

/** Any text passes here, since a refusal of the schema would repeat the key. It is checked as part of the request. */
const key = scalar("text", { type: "string" }, (input) => String(input).toWellFormed().trim().slice(0, 2000));

export const sourceCatalogRoutes = [
  route({
    method: "GET",
    path: "/catalog",
    summary: "List the well-known feeds and warning lists",
    query: pageQuery,
    returns: schema.CatalogEntry.list,
    async handle({ scope, query }) {
      const isPresent = await presenceIn(scope);
      return listedFrom("entry", catalog, query, (entry) => entryView(entry, isPresent(entry)));
    },
  }),
  route({
    method: "POST",
    path: "/catalog/additions",
    action: "Add from the catalog",
    summary: "Add warning lists and feeds from the catalog, and start fetching them",
    body: object(allOptional({ names: several(line(200), 200), starter: flag, dryRun: flag, baseUrl: urlField, key })),
    returns: schema.CatalogAddition.list,
    async handle({ scope, body }) {
      const addition = await addFromCatalog(scope, body);
      return { addition, removedFromLists: totalRemovals(addition.flatMap((one) => one.removedFromLists ?? [])) };
    },
  }),
];
