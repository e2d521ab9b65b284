// With a.b.example.com and example.com on one list, some resolvers no longer block b.example.com unless it is named.
import { currentMembers } from "../../../core/kept-lists/index.ts";
import { itemsWithKeys } from "../../../core/query/index.ts";
import type { NestedName } from "../../../formats/block-lists/format.ts";
import type { ListFormatName } from "../../../formats/block-lists/index.ts";
import { Host } from "../../../values/indicators/indicator-types.ts";
import { keyOf } from "../../../values/indicators/indicator-value.ts";
import { domainsAbove } from "../../../values/indicators/network.ts";
import { toEntry } from "../rules/rules.ts";
import { formatObjection } from "../rules/safeguards.ts";
import type { ReadableList } from "../unsaved.ts";

async function listedAmong({ rules, unsaved }: ReadableList, format: ListFormatName, names: string[]) {
  const { scope, list, exclusions } = rules;
  if (names.length === 0) return new Set<string>();
  const items = await itemsWithKeys(
    scope,
    [...new Set(names)].map((name) => keyOf(name)),
  );
  const ids = items.flatMap(({ id, type }) => (type === Host.name ? id : []));
  const saved = await currentMembers(scope, list.id, ids);
  const members = ids.flatMap((id) => (unsaved?.rows.has(id) ? unsaved.rows : saved).get(id) ?? []);
  const listed = members.filter(
    (row) =>
      !["overLimit", "held"].includes(row.standing) &&
      !formatObjection(format, exclusions, toEntry(scope, row.item_id, row)),
  );
  return new Set(listed.map(({ name }) => name));
}

/** The parents of these listed hosts that are not listed themselves, but lie below a domain that is. */
export async function hiddenParentsOf(
  current: ReadableList,
  format: ListFormatName,
  hosts: string[],
): Promise<NestedName[]> {
  const parents = [...new Set(hosts.map((host) => host.slice(host.indexOf(".") + 1)))];
  const domains = await listedAmong(current, format, parents.flatMap(domainsAbove));
  const nested = parents.flatMap((name) => {
    const listedParent = domains.size > 0 && domainsAbove(name).find((domain) => domains.has(domain));
    return listedParent ? { name, listedParent } : [];
  });
  const listed = await listedAmong(
    current,
    format,
    nested.map(({ name }) => name),
  );
  return nested.filter(({ name }) => !listed.has(name));
}
