import { Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";
import type { BlockList, Explanation, ListPreview, WarningList } from "../../../src/client/lists.ts";
import { CLEARANCES } from "../../../src/values/access.ts";
import { defang } from "../../../src/values/indicators/defang.ts";
import { useList, useOne } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, filled, textOf, type Values } from "../forms/field.ts";
import { tlpName } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { previewNotice } from "./Losses.tsx";
import { Verdict } from "./Verdicts.tsx";

export const pathOf = ({ name }: BlockList) => path`/lists/${name}`;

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
  const warningLists = useList<WarningList>("/warningLists").data?.rows ?? [];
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
    {
      name: "ignoreWarnings",
      label: "Warning lists that do not apply",
      kind: "selectMany",
      options: warningLists.map(({ name }) => name),
    },
    {
      name: "holdAbove",
      label: "Hold a new value for approval if it would cut off more of our clients than",
      kind: "number",
      min: 0,
      placeholder: "Hold nothing",
    },
    { name: "carve", label: "Cut warning-listed parts out of a block, and keep the rest", kind: "switch" },
    { name: "taxii", label: "Also offer it as a TAXII 2.1 collection", kind: "switch" },
    {
      name: "withContext",
      label: "Give the collection the actors, malware and reports around its values",
      kind: "switch",
    },
  ];
  // The API takes a maximum of 0 for none, and false for no hold.
  const changesIn = (values: Values) => ({
    ...values,
    max: values.max === "" ? 0 : values.max,
    holdAbove: values.holdAbove === "" ? false : values.holdAbove,
  });
  const addWith = (initial: Values, onAdded?: (name: string) => unknown) =>
    dialogs.form("New block list", {
      fields,
      initial: { format: "plain", types: ["Address", "CIDR"], clearance: "amber", ...initial },
      action: "Create the block list",
      submit: (values) => api.post<BlockList>("/lists", filled(values)).then(({ name }) => onAdded?.(name)),
    });
  return {
    add: () => addWith({}),
    addWith,
    edit: (list: BlockList, onSaved?: (name: string) => unknown) =>
      dialogs.form("Edit the block list", {
        fields,
        stored: { ...list },
        latest: () => api.one("GET", pathOf(list)),
        action: "Save",
        review: (values) => api.post<ListPreview>(`${pathOf(list)}/preview`, changesIn(values)).then(previewNotice),
        submit: (values) => api.put<BlockList>(pathOf(list), changesIn(values)).then(({ name }) => onSaved?.(name)),
      }),
    allow: (list: BlockList) =>
      dialogs.form(`Allow a value on ${list.name}`, {
        lead: "No warning list will keep this value off this list. It must still pass the list's other rules, and the exclusions.",
        fields: [{ name: "value", label: "Value", required: true }],
        action: "Allow",
        submit: ({ value }) => api.post(`${pathOf(list)}/allowed`, { value: textOf(value) }),
      }),
    disallow: (list: BlockList, value: string) =>
      dialogs.confirm(
        "Stop allowing this value?",
        `If it is on a warning list, it leaves ${list.name}.`,
        "Stop allowing it",
        () => api.delete(pathOf(list) + path`/allowed/${value}`),
      ),
    rotate: (list: BlockList) =>
      dialogs.confirm(
        `Give ${list.name} a new address?`,
        "The old address stops working at once, so each device that pulls it needs the new one.",
        "Make a new address",
        () => api.post(`${pathOf(list)}/rotate`),
      ),
    remove: (list: BlockList, onRemoved?: () => unknown) =>
      dialogs.confirm(
        `Remove ${list.name}?`,
        "Its address stops working at once, and its history is lost. The indicators stay.",
        "Remove the block list",
        () => api.delete(pathOf(list)).then(onRemoved),
      ),
    explain: (list: BlockList) => dialogs.show(`Is it on ${list.name}?`, () => <Explain list={list} />),
  };
}
