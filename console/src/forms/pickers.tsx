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
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";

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

/** The members whose names the user may know, which always includes the user. */
function useKnownMembers() {
  const [{ canEdit, isMember }, { user }] = [useOwner(), useSession()];
  const rows = useList<Person>("/owners/mine/members", { includes: "additional" }).data?.rows ?? [];
  // An editor is told the role of everybody but the anonymous, whose pseudonyms cannot be given a task.
  const named = rows.filter(({ userName, role }) => (canEdit ? role : userName));
  const known = isMember && !named.some(({ userName }) => userName === user.userName) ? [user, ...named] : named;
  const options = known.map((person) => ({ value: person.userName, label: fullName(person) }));
  return { options, hasOthers: known.length < rows.length };
}

export const useMembers = () => useKnownMembers().options;

/** A task names its people by user name, so offering a pseudonym would reveal who is behind it. */
export function PeopleSelect(props: MultiSelectProps & TagsInputProps) {
  const { options, hasOthers } = useKnownMembers();
  if (!hasOthers) return <MultiSelect {...props} data={options} searchable />;
  return (
    <TagsInput
      {...props}
      description="Members are anonymous here. Type the user name of a colleague who is not listed."
      data={options.map(({ value }) => value)}
      splitChars={[]}
    />
  );
}
