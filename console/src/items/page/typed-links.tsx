// Links between indicators can say what they mean, as "File Drop" does.
import { Select, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { associationTypes } from "../../../../src/values/types/association-types.ts";
import type { Api } from "../../api/client.ts";
import { useOwner } from "../../session/owner.tsx";
import { ItemPicker } from "../ItemPicker.tsx";
import { type Item, linkable } from "../item.ts";

const typesFor = ({ kind, type }: Item) =>
  associationTypes.filter(({ one, others }) => kind === "indicator" && [one, ...others].includes(type));

/** The names of the typed links to each other indicator, by its id. */
export async function linkTypesOf(api: Api, item: Item): Promise<Map<number, string[]>> {
  const names = new Map<number, string[]>();
  for (const { name, branch } of typesFor(item)) {
    const { rows } = await api.list<{ id: number }>(`${item.path}/associations/${branch}/indicators`, {
      resultLimit: 1000,
      order: "newest",
    });
    for (const { id } of rows) names.set(id, [...(names.get(id) ?? []), name]);
  }
  return names;
}

export function useLinkTypes(item: Item, enabled: boolean): Map<number, string[]> {
  const { api } = useOwner();
  const { data } = useQuery({ queryKey: ["link types", item.id], enabled, queryFn: () => linkTypesOf(api, item) });
  return (enabled && data) || new Map();
}

export function LinkDialog({ item, close }: { item: Item; close(): void }) {
  const { api } = useOwner();
  const [branch, setBranch] = useState<string | null>(null);
  const types = typesFor(item);
  function link(other: Item) {
    if (!branch) return api.post(item.path + other.path);
    // An action runs from its File.
    const [from, to] = other.type === "File" && item.type !== "File" ? [other, item] : [item, other];
    const isAction = types.some((type) => type.branch === branch && type.fileAction) && from.type === "File";
    return api.post(`${from.path}/${isAction ? "actions" : "associations"}/${branch}${to.path}`);
  }
  return (
    <Stack gap="sm">
      {types.length > 0 && (
        <Select
          label="Kind of link"
          placeholder="Plain"
          data={types.map(({ name, branch }) => ({ value: branch, label: name }))}
          value={branch}
          onChange={setBranch}
        />
      )}
      <ItemPicker
        key={branch}
        kinds={branch ? ["indicator"] : linkable[item.kind]}
        except={item.id}
        pick={(other) => link(other).then(close)}
      />
    </Stack>
  );
}
