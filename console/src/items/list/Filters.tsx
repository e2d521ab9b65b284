import { Button, Group, Pill, Select } from "@mantine/core";
import { useState } from "react";
import { TASK_STATUSES } from "../../../../src/values/types/task-statuses.ts";
import { VERDICTS } from "../../../../src/values/verdicts.ts";
import type { Option } from "../../forms/field.ts";
import { LabelSelect, useMembers, useTagNames } from "../../forms/pickers.tsx";
import type { Params } from "../../lib/address.ts";
import { capital } from "../../lib/format.ts";
import { useSession } from "../../session/session.tsx";
import { ChoiceFilter, choiceFilter, TextFilter } from "../../ui/filters.tsx";
import { type Kind, typesOf } from "../item.ts";
import { isFiltered, NO_NARROWING } from "./selection-query.ts";

interface Props {
  kind: Kind;
  params: Params;
  change(changes: Params): void;
}

const AGES = Object.entries({ 1: "Last 24 hours", 7: "Last 7 days", 30: "Last 30 days", 365: "Last year" }).map(
  ([value, label]) => ({ value, label }),
);

const floors = (name: string, ...values: number[]) =>
  values.map((value) => ({ value: String(value), label: `${name} ≥ ${value}` }));

function TagFilter({ params: { tag }, change }: Omit<Props, "kind">) {
  const [typed, setTyped] = useState("");
  const names = useTagNames(typed === tag ? "" : typed);
  const data = [...new Set([tag ?? [], names].flat())];
  return (
    <Select
      {...choiceFilter("Tag", tag, (tag) => change({ ...NO_NARROWING, tag }))}
      data={data}
      searchable
      onSearchChange={setTyped}
      nothingFoundMessage="No such tag"
    />
  );
}

function AssigneeFilter({ params, change }: Omit<Props, "kind">) {
  return (
    <ChoiceFilter
      label="Assignee"
      value={params.assignee}
      options={useMembers()}
      onChange={(assignee) => change({ assignee })}
    />
  );
}

export function Filters({ kind, params, change }: Props) {
  const types = typesOf(useSession().catalog, kind).map(({ name }) => name);
  const choices: Record<Kind, [name: string, label: string, options: readonly Option[]][]> = {
    indicator: [
      ["type", "Type", types],
      ["verdict", "Verdict", VERDICTS.map((value) => ({ value, label: capital(value) }))],
      ["rating", "Rating", floors("Rating", 1, 2, 3, 4, 5)],
      ["confidence", "Confidence", floors("Confidence", 25, 50, 75, 90)],
      ["days", "Added", AGES],
      ["seen", "Last seen", AGES],
      ["sources", "Sources", floors("Sources", 2, 3, 5)],
      [
        "state",
        "Active",
        [
          { value: "inactive", label: "Inactive" },
          { value: "any", label: "Active or not" },
        ],
      ],
    ],
    group: [
      ["type", "Type", types],
      ["days", "Added", AGES],
    ],
    task: [["status", "Status", ["Open", "Overdue", ...TASK_STATUSES]]],
    victim: [],
  };
  const source = params.import ? `import ${params.import}` : params.feed && `the feed ${params.feed}`;
  return (
    <Group gap="xs">
      <TextFilter
        label={kind === "indicator" ? "Value starts with" : "Name starts with"}
        value={params.q}
        onChange={(q) => change({ q })}
      />
      {choices[kind].map(([name, label, options]) => (
        <ChoiceFilter
          key={name}
          label={label}
          value={params[name]}
          options={options}
          onChange={(value) => change({ [name]: value })}
        />
      ))}
      {kind === "task" && <AssigneeFilter params={params} change={change} />}
      <TagFilter params={params} change={change} />
      <LabelSelect {...choiceFilter("Label", params.label, (label) => change({ ...NO_NARROWING, label }))} />
      {kind === "indicator" && (
        <>
          <TextFilter label="Name of a source" value={params.source} onChange={(source) => change({ source })} />
          <TextFilter
            label="Within a block or domain"
            value={params.within}
            onChange={(within) => change({ within })}
          />
        </>
      )}
      {params.group && <Pill size="md">In group {params.group}</Pill>}
      {source && <Pill size="md">From {source}</Pill>}
      {isFiltered(params) && (
        <Button
          variant="subtle"
          px="xs"
          onClick={() => change(Object.fromEntries(Object.keys(params).map((name) => [name, undefined])))}
        >
          Clear filters
        </Button>
      )}
    </Group>
  );
}
