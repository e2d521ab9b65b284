import type { Actor } from "../../core/access/index.ts";
import type { WarningSourceRow } from "../../db/tables.ts";
import { appliesTo } from "../../formats/warning-list/matching-attributes.ts";
import { formatDuration, formatSeconds } from "../../values/time.ts";
import { openRequest, shownUrl } from "../downloads/index.ts";
import type * as schema from "./schema.ts";
import { BUILT_IN, matchingAttributesOf, type WarningList } from "./warning-lists.ts";

function sourceView({ store, account }: Actor, source: WarningSourceRow): Partial<schema.WarningList> {
  const isManager = Boolean(account?.instanceAdmin);
  return {
    url: shownUrl(openRequest(store, source.request).url, isManager),
    every: formatDuration(source.every),
    lastSuccess: formatSeconds(source.fetched_at),
    nextRun: formatSeconds(source.next_run_at),
    health: source.failures > 0 ? "failing" : "healthy",
    failure: (isManager && source.failure) || undefined,
  };
}

export function warningListView(actor: Actor, list: WarningList): schema.WarningList {
  const { id, name, description, type, size, created_at, changed_at, source } = list;
  const { all } = actor.directory.types;
  const types = all.filter(appliesTo(matchingAttributesOf(list)));
  return {
    name,
    description,
    type,
    count: size,
    builtIn: id === BUILT_IN,
    dateAdded: formatSeconds(created_at),
    lastModified: formatSeconds(changed_at),
    appliesTo: types.length < all.length ? types.map((one) => one.name) : undefined,
    ...(source && sourceView(actor, source)),
  };
}
