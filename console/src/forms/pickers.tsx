// Inputs whose choices come from the owner.
import {
  MultiSelect,
  type MultiSelectProps,
  Select,
  type SelectProps,
  TagsInput,
  type TagsInputProps,
} from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";
import { useList } from "../api/hooks.ts";
import type { Label, Person, Tag } from "../api/types.ts";
import { filter, fullName } from "../lib/format.ts";

export function useTagNames(start: string): string[] {
  const [typed] = useDebouncedValue(start.trim(), 150);
  const { data } = useList<Tag>("/tags", { filters: filter("name^", typed), resultLimit: 8 }, { keepPrevious: true });
  return data?.rows.map(({ name }) => name) ?? [];
}

export function TagsField(props: TagsInputProps) {
  const [typed, setTyped] = useState("");
  const names = useTagNames(typed);
  return <TagsInput {...props} data={typed ? names : []} onSearchChange={setTyped} splitChars={[]} />;
}

export function LabelSelect(props: SelectProps) {
  const { data } = useList<Label>("/securityLabels");
  return <Select {...props} data={data?.rows.map(({ name }) => name)} />;
}

/** An owner with anonymous members does not list their names. */
export function useMembers() {
  const { data } = useList<Partial<Person> & Omit<Person, "userName">>("/owners/mine/members");
  return (data?.rows ?? []).flatMap(({ userName, ...names }) =>
    userName ? { value: userName, label: fullName({ userName, ...names }) } : [],
  );
}

export const PeopleSelect = (props: MultiSelectProps) => <MultiSelect {...props} data={useMembers()} searchable />;
