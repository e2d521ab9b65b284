// Says beforehand when a label or an assignment would put an item out of somebody's reach.
import { findTlpLabel, levelOf } from "../../../src/values/access.ts";
import { departuresInWords } from "../../../src/values/terms/bulk-actions.ts";
import type { Person } from "../api/types.ts";
import { fullName, tlpName } from "../lib/format.ts";
import type { CurrentOwner } from "../session/owner.tsx";
import { Warning } from "../ui/Warning.tsx";
import { effectsOf } from "./effects.ts";
import type { Item } from "./item.ts";

const strictestOf = (labels: readonly string[]) =>
  labels.flatMap((name) => findTlpLabel(name) ?? []).toSorted((one, other) => other.level - one.level)[0];

/** `what` is that which would get the labels, as in "this indicator". */
export function hiddenFromMe({ clearance }: CurrentOwner, labels: readonly string[], what: string): string[] {
  const label = strictestOf(labels);
  if (!label || label.level <= levelOf(clearance)) return [];
  return [
    `${label.name} is above your clearance, which is ${tlpName(clearance)}. You will no longer see ${what}, and only a colleague with that clearance can take the label off.`,
  ];
}

async function membersNamed({ api }: CurrentOwner, names: readonly string[]): Promise<Person[]> {
  if (names.length === 0) return [];
  const { rows } = await api.list<Person>("/owners/mine/members", { includes: "additional", resultLimit: 10_000 });
  return rows.filter(({ userName }) => names.includes(userName));
}

const blindTo = (labels: readonly string[]) => (person: Person) => {
  const label = strictestOf(labels);
  if (!label || !person.clearance || label.level <= levelOf(person.clearance)) return [];
  return `${fullName(person)} is not cleared for ${label.name}, and will not see this task.`;
};

const unableToFinish = (person: Person) =>
  person.role === "reader"
    ? `${fullName(person)} is a reader here, and will not be able to update or complete it.`
    : [];

export const labelsOn = ({ fields }: Item) => fields.securityLabel?.map(({ name }) => name) ?? [];

export const warningOf = (sentences: readonly string[]) =>
  sentences.length > 0 ? <Warning>{sentences.join("\n")}</Warning> : undefined;

/** For giving a task with these labels to these people. */
export async function assignmentWarning(owner: CurrentOwner, names: readonly string[], labels: readonly string[] = []) {
  const people = await membersNamed(owner, names);
  return warningOf([...people.flatMap(blindTo(labels)), ...people.flatMap(unableToFinish)]);
}

/** For adding a label to an item. */
export async function labelWarning(owner: CurrentOwner, item: Item, label: string) {
  const { kind, fields } = item;
  const names = [...(fields.assignee ?? []), ...(fields.escalatee ?? [])].map(({ userName }) => userName);
  const people = kind === "task" ? await membersNamed(owner, names) : [];
  const effects = strictestOf([label]) && (await effectsOf(owner.api, item, { action: "label", securityLabel: label }));
  return warningOf([
    ...hiddenFromMe(owner, [label], `this ${kind}`),
    ...people.flatMap(blindTo([label])),
    ...departuresInWords(effects?.blockLists ?? []),
  ]);
}

/** For taking a label off an item. */
export function unlabelWarning(item: Item, label: string) {
  const left = strictestOf(labelsOn(item).filter((name) => name !== label));
  if ((findTlpLabel(label)?.level ?? 0) <= (left?.level ?? 0)) return undefined;
  const readers = left?.level
    ? `Members and block lists that are cleared for ${left.name}`
    : "Every member and block list";
  return warningOf([`${readers} may then see this ${item.kind}.`]);
}
