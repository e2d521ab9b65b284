import { NavLink, SegmentedControl, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { useState } from "react";
import { useList } from "../api/hooks.ts";
import { useSubmit } from "../api/submit.ts";
import type { ItemFields } from "../api/types.ts";
import { capital, filter } from "../lib/format.ts";
import { Muted } from "../ui/Facts.tsx";
import { Failure, Loaded } from "../ui/Loaded.tsx";
import { type Item, type Kind, shownName, useToItem } from "./item.ts";

interface Props {
  kinds: readonly Kind[];
  /** The id of an item that cannot be chosen. */
  except?: number;
  pick(item: Item): Promise<unknown>;
}

function Choices({
  kind,
  start,
  except,
  pick,
}: {
  kind: Kind;
  start: string;
  except?: number;
  pick(item: Item): void;
}) {
  const toItem = useToItem();
  const filters = filter(kind === "indicator" ? "summary^" : "name^", start);
  const found = useList<ItemFields>(`/${kind}s`, { filters, order: "newest", resultLimit: 8 }, { keepPrevious: true });
  return (
    <Loaded query={found}>
      {({ rows }) => {
        const items = rows.filter(({ id }) => id !== except).map((fields) => toItem(kind, fields));
        if (items.length === 0)
          return (
            <Text c="dimmed" p="sm">
              {start ? `No ${kind} starts with that.` : `There is no ${kind} to choose. Create one first.`}
            </Text>
          );
        return items.map((item) => (
          <NavLink
            key={item.id}
            component="button"
            bdrs="md"
            noWrap
            label={shownName(item)}
            rightSection={<Muted>{item.type}</Muted>}
            onClick={() => pick(item)}
          />
        ));
      }}
    </Loaded>
  );
}

/** Finds an item by the start of its name. With nothing typed, it offers the newest. */
export function ItemPicker({ kinds, except, pick }: Props) {
  const [kind, setKind] = useState(kinds[0] ?? "group");
  const [typed, setTyped] = useState("");
  const [start] = useDebouncedValue(typed.trim(), 200);
  const picking = useSubmit(pick);
  return (
    <Stack gap="sm">
      {kinds.length > 1 && (
        <SegmentedControl
          aria-label="Kind"
          value={kind}
          onChange={setKind}
          data={kinds.map((value) => ({ value, label: `${capital(value)}s` }))}
        />
      )}
      <TextInput
        data-autofocus
        aria-label="Starts with"
        placeholder="Type the first letters"
        leftSection={<IconSearch size={16} aria-hidden />}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      {picking.error && <Failure error={picking.error} />}
      <div style={{ minHeight: "12rem" }} inert={picking.isPending}>
        <Choices key={kind} kind={kind} start={start} except={except} pick={picking.mutate} />
      </div>
    </Stack>
  );
}
