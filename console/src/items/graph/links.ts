// What the graph reads of each node that has been opened.
import type { Relationship } from "../../../../src/client/knowledge.ts";
import type { Api } from "../../api/client.ts";
import type { Catalog, ItemFields } from "../../api/types.ts";
import { type Item, linkable, toItem } from "../item.ts";
import { linkTypesOf } from "../page/typed-links.tsx";

export interface Link {
  source: number;
  target: number;
  /** Such as "uses" or "File Drop". A plain association has none. */
  name?: string;
  isDirected?: boolean;
}

export interface Surroundings {
  neighbours: Item[];
  links: Link[];
  /** How many neighbours there are, shown or not. */
  total: number;
}

async function namedLinks(api: Api, item: Item, neighbours: readonly Item[]): Promise<Link[]> {
  const others = neighbours.filter(({ kind }) => kind === "group" || kind === "indicator").map(({ id }) => id);
  if (others.length === 0 || (item.kind !== "group" && item.kind !== "indicator")) return [];
  const { rows } = await api.list<Relationship>(`${item.path}/relationships`, {
    with: others.join(),
    resultLimit: 10_000,
  });
  const typed = [...(await linkTypesOf(api, item))].filter(([id]) => others.includes(id));
  return [
    ...rows.map(({ source, type, target }) => ({ source: source.id, target: target.id, name: type, isDirected: true })),
    ...typed.flatMap(([target, names]) => names.map((name) => ({ source: item.id, target, name }))),
  ];
}

/** The item's newest neighbours of each kind, and its links to them. */
export async function surroundingsOf(
  api: Api,
  catalog: Catalog,
  item: Item,
  resultLimit: number,
): Promise<Surroundings> {
  const lists = await Promise.all(
    linkable[item.kind].map(async (kind) => {
      const query = { includes: "additional", order: "newest", resultLimit };
      const { rows, total = 0 } = await api.list<ItemFields>(`${item.path}/${kind}s`, query);
      return { total, items: rows.map((fields) => toItem(catalog, kind, fields)) };
    }),
  );
  const neighbours = lists.flatMap(({ items }) => items);
  const plain = neighbours.map(({ id }) => ({ source: item.id, target: id }));
  const total = lists.reduce((sum, list) => sum + list.total, 0);
  return { neighbours, links: [...plain, ...(await namedLinks(api, item, neighbours))], total };
}
