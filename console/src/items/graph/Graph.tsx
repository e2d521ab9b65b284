import { Group, Select, Text, useComputedColorScheme } from "@mantine/core";
import { IconFocusCentered } from "@tabler/icons-react";
import { useQueries, useQueryClient } from "@tanstack/react-query";
import cytoscape, { type Core } from "cytoscape";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { counted, number } from "../../lib/format.ts";
import { useOwner } from "../../session/owner.tsx";
import { useSession } from "../../session/session.tsx";
import { IconButton } from "../../ui/buttons.tsx";
import { Muted } from "../../ui/Facts.tsx";
import { ItemLink } from "../ItemLink.tsx";
import { type Item, shownName } from "../item.ts";
import { draw, zoomToFit } from "./drawing.ts";
import { type Link, type Surroundings, surroundingsOf } from "./links.ts";
import { graphStyle, lookOf } from "./style.ts";

/** How many neighbours of each kind a click adds. More would make the graph unreadable. */
const NEIGHBOURS_AT_ONCE = 12;

interface Opened {
  item: Item;
  limit: number;
}

/** The items that can be reached from the root. One that was opened is left out once its last link has gone. */
function reachable(root: Item, byId: ReadonlyMap<number, Surroundings | undefined>) {
  const items = new Map([[root.id, root]]);
  const links: Link[] = [];
  // A map's loop also visits what is added to it meanwhile.
  for (const id of items.keys()) {
    for (const other of byId.get(id)?.neighbours ?? []) if (!items.has(other.id)) items.set(other.id, other);
    links.push(...(byId.get(id)?.links ?? []));
  }
  return { items: [...items.values()], links };
}

/** Each opened node is a query like any other, so the graph follows every change. */
function useSurroundings(opened: readonly Opened[]) {
  const { api } = useOwner();
  const { catalog } = useSession();
  const client = useQueryClient();
  const answers = useQueries({
    queries: opened.map(({ item, limit }) => ({
      queryKey: ["surroundings", item.id, limit],
      queryFn: () => surroundingsOf(api, catalog, item, limit),
      placeholderData: () => client.getQueryData<Surroundings>(["surroundings", item.id, limit - NEIGHBOURS_AT_ONCE]),
    })),
  });
  return new Map(opened.map(({ item }, index) => [item.id, answers[index]]));
}

export function Graph({ root }: { root: Item }) {
  const isDark = useComputedColorScheme() === "dark";
  const canvas = useRef<HTMLDivElement>(null);
  const graph = useRef<Core>(null);
  const [opened, setOpened] = useState<Opened[]>([{ item: root, limit: NEIGHBOURS_AT_ONCE }]);
  const answers = useSurroundings(opened);
  const { items, links } = reachable(root, new Map([...answers].map(([id, answer]) => [id, answer?.data])));
  const item = items.find(({ id }) => id === opened.at(-1)?.item.id) ?? root;

  const open = (next: Item) =>
    setOpened((before) => {
      const limit = (before.find((one) => one.item.id === next.id)?.limit ?? 0) + NEIGHBOURS_AT_ONCE;
      return [...before.filter((one) => one.item.id !== next.id), { item: next, limit }];
    });
  const onTap = useEffectEvent(open);
  useEffect(() => {
    const drawn = cytoscape({ container: canvas.current, minZoom: 0.2, maxZoom: 3, autounselectify: true });
    graph.current = drawn;
    drawn.on("tap", "node", ({ target }) => onTap(target.data("item")));
    // Only a new width counts. A phone also reports a resize when it hides its address bar.
    let width = drawn.width();
    drawn.on("resize", () => {
      if (drawn.width() !== width) zoomToFit(drawn);
      width = drawn.width();
    });
    return () => {
      graph.current = null;
      drawn.destroy();
    };
  }, []);
  useEffect(() => void graph.current?.style(graphStyle(isDark)), [isDark]);
  useEffect(() => {
    if (!graph.current) return;
    draw(graph.current, items, links);
    for (const node of graph.current.nodes().toArray()) {
      node.toggleClass("expanded", answers.has(Number(node.id()))).toggleClass("chosen", Number(node.id()) === item.id);
    }
  });

  const { data, error, isFetching } = answers.get(item.id) ?? {};
  const [shown, total] = [data?.neighbours.length ?? 0, data?.total ?? 0];
  const counts =
    shown < total ? `${number(shown)} of ${counted(total, "link")}; click again for more` : counted(total, "link");
  return (
    <>
      <Group px="md" pt="xs" gap="4px 16px">
        {[...new Set(items.map(lookOf))].map(({ title, color, glyph }) => (
          <Text key={title} size="xs" c="dimmed">
            <span aria-hidden style={{ color }}>
              {glyph}
            </span>{" "}
            {title}
          </Text>
        ))}
        <Group gap={4} ml="auto" wrap="nowrap">
          <Select
            size="xs"
            aria-label="Expand a node"
            placeholder="Click a node, or pick one"
            searchable
            value={null}
            data={items.map((one) => ({ value: String(one.id), label: shownName(one).slice(0, 60) }))}
            onChange={(id) => open(items.find((one) => String(one.id) === id) ?? root)}
          />
          <IconButton
            label="Fit the graph"
            icon={IconFocusCentered}
            onClick={() => graph.current && zoomToFit(graph.current)}
          />
        </Group>
      </Group>
      <div
        ref={canvas}
        role="img"
        aria-label={`A graph of ${counted(items.length, "item")}`}
        style={{ position: "relative", height: "30rem" }}
      />
      <Group className="panel-foot" gap="xs" wrap="nowrap" role="status" aria-busy={isFetching}>
        <ItemLink item={item} />
        <Text flex="none">
          <Muted>
            {item.type} · {error ? error.message : counts}
          </Muted>
        </Text>
      </Group>
    </>
  );
}
