import type { ItemSelection } from "../../../../src/values/terms/bulk-actions.ts";
import { DAY, HOUR } from "../../../../src/values/time.ts";
import { path, type Query } from "../../api/http.ts";
import type { Catalog } from "../../api/types.ts";
import type { Params } from "../../lib/address.ts";
import { filter } from "../../lib/format.ts";
import { type Kind, listPath, typesOf } from "../item.ts";

/** Each of these narrows a list through a prefix of its path, so only one can be used at a time. */
const NARROWINGS = { tag: "tags", label: "securityLabels", import: "imports", feed: "feeds" };

export const NO_NARROWING: Params = { tag: undefined, label: undefined, import: undefined, feed: undefined };

export const isFiltered = ({ owner: _owner, page: _page, order: _order, ...filters }: Params) =>
  Object.keys(filters).length > 0;

/** Rounded to the hour, so that the same filter makes the same request for a while. */
export const daysAgo = (days: number) => new Date(Math.floor(Date.now() / HOUR) * HOUR - days * DAY).toISOString();

/** The API has no operator for "at least". */
const atLeast = (name: string, least: string | undefined, step: number) =>
  filter(`${name}>`, least && Number(least) - step);

function filtersOf(kind: Kind, params: Params): string[] {
  const { q, days, rating, confidence, state, status, assignee, verdict, seen, source, sources, within, group } =
    params;
  const added = filter("dateAdded>", Number(days) > 0 && Number(days) < 36_500 ? daysAgo(Number(days)) : undefined);
  const byKind: Record<Kind, string[][]> = {
    indicator: [
      added,
      filter("verdict=", verdict),
      filter("lastSeen>", seen && `-${seen}d`),
      filter("source=", source?.trim()),
      atLeast("sourceCount", sources, 1),
      filter("within=", within?.trim()),
      filter("group=", group),
      atLeast("rating", rating, 0.001),
      atLeast("confidence", confidence, 1),
      filter("active=", state && (state === "inactive" ? "false" : "any")),
    ],
    group: [added],
    task: [
      filter("assignee=", assignee),
      status === "Open" ? ["status!Completed"] : status === "Overdue" ? ["overdue=true"] : filter("status=", status),
    ],
    victim: [],
  };
  return [filter(kind === "indicator" ? "summary^" : "name^", q?.trim()), ...byKind[kind]].flat();
}

/** The API request for the filters that are in the page's address. */
export function selectionQuery(catalog: Catalog, kind: Kind, params: Params): { path: string; query: Query } {
  const [name = "", resource] = Object.entries(NARROWINGS).find(([name]) => params[name]) ?? [];
  const within = resource ? path`/${resource}/${params[name] ?? ""}` : "";
  return { path: within + listPath(catalog, kind, params.type), query: { filters: filtersOf(kind, params) } };
}

/** The same items as `selectionQuery` lists, for an action on all of them. */
export function wholeSelection(catalog: Catalog, kind: Kind, params: Params): ItemSelection {
  const narrowing = Object.keys(NARROWINGS).find((name) => params[name]);
  const only = (name: string) => (name === narrowing ? params[name] : undefined);
  return {
    kind,
    type: typesOf(catalog, kind).find(({ name }) => name === params.type)?.name,
    filters: filtersOf(kind, params),
    tag: only("tag"),
    securityLabel: only("label"),
    importId: narrowing === "import" ? Number(params.import) : undefined,
    feed: only("feed"),
    all: true,
  };
}
