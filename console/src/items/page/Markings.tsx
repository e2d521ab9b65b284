import { Autocomplete, Group, Stack } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useAction } from "../../api/hooks.ts";
import { path } from "../../api/http.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { LabelSelect, useTagNames } from "../../forms/pickers.tsx";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { LabelBadge, TagBadge } from "../../ui/badges.tsx";
import { Muted } from "../../ui/Facts.tsx";
import { notifyDone } from "../../ui/notify.ts";
import { Panel } from "../../ui/Panel.tsx";
import { hiddenFromMe, labelWarning, unlabelWarning } from "../access-warnings.tsx";
import type { Item } from "../item.ts";

function NewTag({ item }: { item: Item }) {
  const { api } = useOwner();
  const [typed, setTyped] = useState("");
  const adding = useAction((name: string) =>
    api.post(item.path + path`/tags/${name}`).catch((error) => {
      setTyped((next) => next || name);
      throw error;
    }),
  );
  const names = useTagNames(typed);
  function submit(name: string) {
    if (name.trim()) adding.mutate(name.trim());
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
  const owner = useOwner();
  const { api, canEdit } = owner;
  const dialogs = useDialogs();
  const navigate = useNavigate();
  const { tag: tags = [], securityLabel: labels = [] } = item.fields;
  const detach = ([resource, name]: [string, string]) => api.delete(item.path + path`/${resource}/${name}`);
  const remove = useAction(detach);
  const addLabel = useAction(async (name: string) => {
    const add = () => api.post(item.path + path`/securityLabels/${name}`);
    const warning = await labelWarning(owner, item, name);
    if (!warning) return add();
    dialogs.confirm(`Label it ${name}?`, warning, "Add the label", async () => {
      await add();
      if (hiddenFromMe(owner, [name], "it").length === 0) return;
      await navigate(`/${item.kind}s`, { replace: true, flushSync: true });
      notifyDone(`The ${item.kind} is labelled ${name}, and is now hidden from you.`);
    });
  });
  function takeOff(resource: string, name: string) {
    const warning = resource === "securityLabels" && unlabelWarning(item, name);
    if (!warning) return remove.mutate([resource, name]);
    dialogs.confirm(`Take ${name} off?`, warning, "Take the label off", () => detach([resource, name]));
  }
  const remover = (resource: string, name: string) => (canEdit ? () => takeOff(resource, name) : undefined);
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
            <NewTag item={item} />
            <LabelSelect
              size="xs"
              aria-label="Add a label"
              placeholder="Add a label"
              value={null}
              onChange={(name) => name && addLabel.mutate(name)}
            />
          </Group>
        </IfEditor>
      </Stack>
    </Panel>
  );
}
