import { Autocomplete, Group, Stack } from "@mantine/core";
import { useState } from "react";
import { useAction } from "../../api/hooks.ts";
import { path } from "../../api/http.ts";
import { LabelSelect, useTagNames } from "../../forms/pickers.tsx";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { LabelBadge, TagBadge } from "../../ui/badges.tsx";
import { Muted } from "../../ui/Facts.tsx";
import { Panel } from "../../ui/Panel.tsx";
import type { Item } from "../item.ts";

function NewTag({ add }: { add(name: string): void }) {
  const [typed, setTyped] = useState("");
  const names = useTagNames(typed);
  function submit(name: string) {
    if (name.trim()) add(name.trim());
    // The input writes the chosen option into itself after this call.
    queueMicrotask(() => setTyped(""));
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit(typed);
      }}
    >
      <Autocomplete
        size="xs"
        aria-label="Add a tag"
        placeholder="Add a tag, then Enter"
        maxLength={128}
        data={typed ? names : []}
        value={typed}
        onChange={setTyped}
        onOptionSubmit={submit}
      />
    </form>
  );
}

export function Markings({ item }: { item: Item }) {
  const { api, canEdit } = useOwner();
  const { tag: tags = [], securityLabel: labels = [] } = item.fields;
  const change = useAction(([method, resource, name]: ["POST" | "DELETE", string, string]) =>
    api.one(method, item.path + path`/${resource}/${name}`),
  );
  const remover = (resource: string, name: string) =>
    canEdit ? () => change.mutate(["DELETE", resource, name]) : undefined;
  return (
    <Panel title="Labels and tags" padded>
      <Stack gap="sm">
        <Group gap={6}>
          {labels.map((label) => (
            <LabelBadge key={label.name} label={label} remove={remover("securityLabels", label.name)} />
          ))}
          {tags.map(({ name }) => (
            <TagBadge key={name} name={name} remove={remover("tags", name)} />
          ))}
          {labels.length + tags.length === 0 && <Muted>None. With no TLP label, every member sees it.</Muted>}
        </Group>
        <IfEditor>
          <Group gap="xs" grow>
            <NewTag add={(name) => change.mutate(["POST", "tags", name])} />
            <LabelSelect
              size="xs"
              aria-label="Add a label"
              placeholder="Add a label"
              value={null}
              onChange={(name) => name && change.mutate(["POST", "securityLabels", name])}
            />
          </Group>
        </IfEditor>
      </Stack>
    </Panel>
  );
}
