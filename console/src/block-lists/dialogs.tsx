import { Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";
import type { BlockList, Explanation } from "../../../src/client/lists.ts";
import { CLEARANCES } from "../../../src/values/access.ts";
import { useOne } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, filled } from "../forms/field.ts";
import { defang } from "../lib/defang.ts";
import { tlpName } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Verdict } from "./Verdicts.tsx";

const pathOf = ({ name }: BlockList) => path`/lists/${name}`;

function Explain({ list }: { list: BlockList }) {
  const [typed, setTyped] = useState("");
  const [value] = useDebouncedValue(typed.trim(), 300);
  const answer = useOne<Explanation>(`${pathOf(list)}/explain`, { value }, { enabled: Boolean(value) });
  return (
    <Stack mih="9rem">
      <TextInput
        data-autofocus
        label="Value"
        placeholder="An address, a host or any other value"
        spellCheck={false}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      {value && (
        <Loaded query={answer}>
          {(explanation) => (
            <div role="status">
              <Verdict title={defang(explanation.type ?? "", explanation.value)} explanation={explanation} />
              {explanation.sources.length > 0 && (
                <Text size="xs" c="dimmed" mt={2}>
                  Sources: {explanation.sources.map(({ name }) => name).join(", ")}
                </Text>
              )}
            </div>
          )}
        </Loaded>
      )}
    </Stack>
  );
}

export function useBlockListDialogs() {
  const { api } = useOwner();
  const { catalog } = useSession();
  const dialogs = useDialogs();
  const fields: Field[] = [
    { name: "name", label: "Name", required: true, half: true },
    {
      name: "format",
      label: "Format",
      kind: "select",
      required: true,
      options: Object.entries(catalog.listFormats).map(([value, label]) => ({ value, label })),
      half: true,
    },
    {
      name: "types",
      label: "Types",
      kind: "selectMany",
      required: true,
      options: catalog.indicatorTypes.map(({ name }) => name),
    },
    { name: "tags", label: "Only with one of these tags", kind: "tags", placeholder: "Press Enter after each" },
    { name: "filters", label: "Filters", placeholder: "rating>2,confidence>50" },
    {
      name: "clearance",
      label: "Labelled at most",
      kind: "select",
      required: true,
      options: CLEARANCES.map((value) => ({ value, label: tlpName(value) })),
      half: true,
    },
    { name: "max", label: "Most entries", kind: "number", min: 1, placeholder: "No limit", half: true },
  ];
  return {
    add: () =>
      dialogs.form("New block list", {
        fields,
        initial: { format: "plain", types: ["Address", "CIDR"], clearance: "amber" },
        action: "Create the block list",
        submit: (values) => api.post("/lists", filled(values)),
      }),
    edit: (list: BlockList) =>
      dialogs.form("Edit the block list", {
        fields,
        initial: { ...list },
        action: "Save",
        submit: (values) => api.put(pathOf(list), { ...values, max: values.max || 0 }),
      }),
    rotate: (list: BlockList) =>
      dialogs.confirm(
        `Give ${list.name} a new address?`,
        "The old address stops working at once, so each device that pulls it needs the new one.",
        "Make a new address",
        () => api.post(`${pathOf(list)}/rotate`),
      ),
    remove: (list: BlockList) =>
      dialogs.confirm(
        `Remove ${list.name}?`,
        "Its address stops working at once. The indicators stay.",
        "Remove the block list",
        () => api.delete(pathOf(list)),
      ),
    explain: (list: BlockList) => dialogs.show(`Is it on ${list.name}?`, () => <Explain list={list} />),
  };
}
