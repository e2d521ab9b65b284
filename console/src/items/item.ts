// Indicators, groups, tasks and victims in one shape, so that lists and pages are written once.
import { IconChecklist, IconFolders, IconRadar2, IconUserShield, type TablerIcon } from "@tabler/icons-react";
import { defang } from "../../../src/values/indicators/defang.ts";
import type { Api } from "../api/client.ts";
import { path } from "../api/http.ts";
import type { Catalog, ItemFields } from "../api/types.ts";
import { useSession } from "../session/session.tsx";

export const KINDS = ["indicator", "group", "task", "victim"] as const;
export type Kind = (typeof KINDS)[number];

export const kindIcons: Record<Kind, TablerIcon> = {
  indicator: IconRadar2,
  group: IconFolders,
  task: IconChecklist,
  victim: IconUserShield,
};

/** The kinds that each can be linked to. Victims and indicators meet only through a group. */
export const linkable: Record<Kind, readonly Kind[]> = {
  indicator: ["group", "indicator", "task"],
  group: KINDS,
  task: KINDS,
  victim: ["group", "task"],
};

export interface Item {
  id: number;
  kind: Kind;
  type: string;
  /** An indicator's value, or any other item's name. */
  name: string;
  /** Its path in the API. */
  path: string;
  /** The address of its page in the console. */
  href: string;
  fields: ItemFields;
}

export const hrefOf = (kind: Kind, id: number) => `/${kind}s/${id}`;

export const shownName = ({ kind, type, name }: Pick<Item, "kind" | "type" | "name">) =>
  kind === "indicator" ? defang(type, name) : name;

export const typesOf = (catalog: Catalog, kind: Kind): { name: string; branch: string }[] =>
  kind === "indicator" ? catalog.indicatorTypes : kind === "group" ? catalog.groupTypes : [];

/** The API's path of a kind's list, or of one type's. */
export function listPath(catalog: Catalog, kind: Kind, type?: string): string {
  const branch = typesOf(catalog, kind).find(({ name }) => name === type)?.branch;
  return branch ? `/${kind}s/${branch}` : `/${kind}s`;
}

export const slotsOf = (catalog: Catalog, type?: string) =>
  catalog.indicatorTypes.find(({ name }) => name === type)?.slots ?? [];

/** A list of one type, and a single read, give the parts of a value and not its summary. */
function summaryOf(catalog: Catalog, fields: ItemFields): string {
  const parts = slotsOf(catalog, fields.type).map(({ field }) => String(fields[field] ?? ""));
  return (fields.type === "File" ? parts.filter(Boolean) : parts.slice(0, parts.findLastIndex(Boolean) + 1)).join(
    " : ",
  );
}

export function toItem(catalog: Catalog, kind: Kind, fields: ItemFields): Item {
  const { id, type = kind === "task" ? "Task" : "Victim" } = fields;
  const name = kind === "indicator" ? (fields.summary ?? summaryOf(catalog, fields)) : (fields.name ?? "");
  const key = path`/${kind === "indicator" ? name : id}`;
  return { id, kind, type, name, path: listPath(catalog, kind, type) + key, href: hrefOf(kind, id), fields };
}

/** The item as it is now, with all that its page shows. */
export const latestFields = (api: Api, { path }: Pick<Item, "path">) =>
  api.one<ItemFields>("GET", path, undefined, { includes: "additional,tags,labels,attributes" });

export function useToItem(): (kind: Kind, fields: ItemFields) => Item {
  const { catalog } = useSession();
  return (kind, fields) => toItem(catalog, kind, fields);
}

export const WITH_METADATA = { includes: "additional,tags,labels", order: "newest" };
