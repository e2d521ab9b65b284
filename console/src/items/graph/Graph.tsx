import { Group, Select, Text, useComputedColorScheme } from "@mantine/core";
import { IconFocusCentered } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import cytoscape, { type Core } from "cytoscape";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { ItemFields } from "../../api/types.ts";
import { capital, counted, number } from "../../lib/format.ts";
import { useOwner } from "../../session/owner.tsx";
import { IconButton } from "../../ui/buttons.tsx";
import { Muted } from "../../ui/Facts.tsx";
import { notifyFailure } from "../../ui/notify.ts";
import { ItemLink } from "../ItemLink.tsx";
import { type Item, KINDS, linkable, shownName, useToItem } from "../item.ts";
import { addNeighbours, addNode, zoomToFit } from "./drawing.ts";
import { graphStyle, kindLooks } from "./style.ts";

/** How many neighbours of each kind a click adds. More would make the graph unreadable. */
const NEIGHBOURS_AT_ONCE = 12;

export function Graph({ root }: { root: Item }) {
  const { api } = useOwner();
  const toItem = useToItem();
  const isDark = useComputedColorScheme() === "dark";
  const canvas = useRef<HTMLDivElement>(null);
  const graph = useRef<Core>(null);
  const clicks = useRef(new Map<number, number>());
  const [items, setItems] = useState([root]);

  const expansion = useMutation({
    async mutationFn(item: Item) {
      const resultLimit = NEIGHBOURS_AT_ONCE * ((clicks.current.get(item.id) ?? 0) + 1);
      const lists = await Promise.all(
        linkable[item.kind].map(async (kind) => {
          const { rows, total = 0 } = await api.list<ItemFields>(`${item.path}/${kind}s`, {
            includes: "additional",
            order: "newest",
            resultLimit,
          });
          return { total, items: rows.map((fields) => toItem(kind, fields)) };
        }),
      );
      const neighbours = lists.flatMap(({ items }) => items);
      clicks.current.set(item.id, resultLimit / NEIGHBOURS_AT_ONCE);
      if (graph.current) {
        graph.current.nodes().removeClass("chosen").getElementById(String(item.id)).addClass("chosen");
        addNeighbours(graph.current, item, neighbours);
        setItems(graph.current.nodes().map((node): Item => node.data("item")));
      }
      return { item, shown: neighbours.length, total: lists.reduce((sum, { total }) => sum + total, 0) };
    },
    onError: notifyFailure,
  });

  const start = useEffectEvent((drawn: Core) => {
    addNode(drawn, root);
    drawn.on("tap", "node", ({ target }) => expansion.mutate(target.data("item")));
    expansion.mutate(root);
  });
  useEffect(() => {
    const drawn = cytoscape({ container: canvas.current, minZoom: 0.2, maxZoom: 3, autounselectify: true });
    graph.current = drawn;
    start(drawn);
    return () => {
      graph.current = null;
      drawn.destroy();
    };
  }, []);
  useEffect(() => void graph.current?.style(graphStyle(isDark)), [isDark]);

  const { item = root, shown = 0, total = 0 } = expansion.data ?? {};
  return (
    <>
      <Group px="md" pt="xs" gap="md">
        {KINDS.map((kind) => (
          <Text key={kind} size="xs" c="dimmed">
            <span aria-hidden style={{ color: kindLooks[kind].color }}>
              {kindLooks[kind].glyph}
            </span>{" "}
            {capital(kind)}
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
            onChange={(id) => expansion.mutate(items.find((one) => String(one.id) === id) ?? root)}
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
      <Group className="panel-foot" gap="xs" wrap="nowrap" role="status" aria-busy={expansion.isPending}>
        <ItemLink item={item} />
        <Text flex="none">
          <Muted>
            {item.type} ·{" "}
            {shown < total
              ? `${number(shown)} of ${counted(total, "link")}; click again for more`
              : counted(total, "link")}
          </Muted>
        </Text>
      </Group>
    </>
  );
}
