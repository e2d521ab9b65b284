import { useQuery } from "@tanstack/react-query";
import { Api } from "../api/client.ts";
import type { ItemFields } from "../api/types.ts";
import { ItemLink } from "../items/ItemLink.tsx";
import { type Item, KINDS, useToItem } from "../items/item.ts";
import { filter } from "../lib/format.ts";
import { InOwner, type Membership } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { TagBadge } from "../ui/badges.tsx";
import { type Column, DataTable } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Panel } from "../ui/Panel.tsx";

type Hit = { owner: Membership; item: Item; tag?: undefined } | { owner: Membership; item?: undefined; tag: string };

const columns: Column<Hit>[] = [
  {
    title: "Name or value",
    fills: true,
    cell: ({ owner, item, tag }) =>
      item ? (
        <ItemLink item={item} />
      ) : (
        <InOwner owner={owner}>
          <TagBadge name={tag} />
        </InOwner>
      ),
  },
  { title: "Type", cell: ({ item }) => <Muted>{item?.type ?? "Tag"}</Muted> },
  { title: "Owner", cell: ({ owner }) => <Muted>{owner.name}</Muted> },
];

const OF_EACH_KIND = 10;

/** Items and tags whose name or value starts with the text, in every owner. `known` are on the page already. */
export function StartingWith({ text, known }: { text: string; known: number[] }) {
  const { owners } = useSession();
  const toItem = useToItem();
  async function hitsIn(owner: Membership): Promise<Hit[]> {
    const find = async (path: string, field: string) =>
      (
        await new Api(owner.name).list<ItemFields>(path, {
          filters: filter(`${field}^`, text),
          order: "newest",
          resultLimit: OF_EACH_KIND,
        })
      ).rows;
    const items = KINDS.toReversed().map(async (kind) =>
      (await find(`/${kind}s`, kind === "indicator" ? "summary" : "name")).map(
        (fields): Hit => ({ owner, item: toItem(kind, fields) }),
      ),
    );
    const tags = find("/tags", "name").then((rows) => rows.map(({ name = "" }): Hit => ({ owner, tag: name })));
    return (await Promise.all([tags, ...items])).flat();
  }
  const search = useQuery({
    queryKey: ["starting with", text],
    queryFn: async () => (await Promise.all(owners.map(hitsIn))).flat(),
  });
  const hits = search.data?.filter(({ item }) => !item || !known.includes(item.id)) ?? [];
  if (known.length > 0 && hits.length === 0) return null;
  return (
    <Panel title="Names and values that start with it">
      <Loaded query={search}>
        {() =>
          hits.length === 0 ? (
            <Hint>No indicator, group, task, victim or tag starts with this text.</Hint>
          ) : (
            <DataTable
              label="Items"
              rows={hits}
              columns={columns}
              rowKey={({ owner, item, tag }) => item?.id ?? `${owner.id} ${tag}`}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}
