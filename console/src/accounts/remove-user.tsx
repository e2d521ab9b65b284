import { List, Stack, Text } from "@mantine/core";
import type { UserHoldings } from "../../../src/features/accounts/schema.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, isEmpty, textOf, type Values } from "../forms/field.ts";
import { counted } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { notifyDone } from "../ui/notify.ts";
import { Warning } from "../ui/Warning.tsx";
import { type Account, pathOf, someOf } from "./access.ts";
import { lockOutWarnings } from "./lock-out.ts";

const named = (things: readonly { name: string; ownerName: string }[], total?: number) =>
  someOf(
    things.map(({ name, ownerName }) => `“${name}” in ${ownerName}`),
    total,
  );

function linesAbout({ identity }: Account, holdings: UserHoldings): string[] {
  const { tasks, openTaskCount, completedTaskCount, importCount, unfinishedJobCount, lists } = holdings;
  return [
    openTaskCount && `They have ${counted(openTaskCount, "open task")}: ${named(tasks, openTaskCount)}.`,
    completedTaskCount && `Their name stays in the History of ${counted(completedTaskCount, "completed task")}.`,
    importCount && `Their name stays on ${counted(importCount, "import")}.`,
    unfinishedJobCount && `${counted(unfinishedJobCount, "unfinished job")} of theirs will stop.`,
    lists.length && `They could see the address of ${counted(lists.length, "block list")}: ${named(lists)}.`,
    identity &&
      "While they are in a mapped group at the identity provider, they can sign in again as a new user. Take them out of those groups, or disable them instead.",
  ].filter((line) => typeof line === "string");
}

/** A further successor is offered once the one before is chosen, since one person may not be able to take every task. */
function successorFields(values: Values, options: string[], taskCount: number): Field[] {
  const fields: Field[] = [];
  while (fields.length < taskCount) {
    const name = `successor${fields.length}`;
    const label =
      fields.length === 0
        ? "Hand their open tasks to"
        : `Those that ${values[`successor${fields.length - 1}`]} cannot take, to`;
    fields.push({ name, label, kind: "select", placeholder: "Nobody", options });
    if (isEmpty(values[name])) break;
  }
  return fields;
}

const successorsIn = (values: Values) =>
  Object.entries(values).flatMap(([name, value]) => (name.startsWith("successor") && value ? textOf(value) : []));

const rotateField: Field = {
  name: "rotateLists",
  label: "Give those block lists new addresses",
  kind: "switch",
  hint: "The old addresses stop working at once, so each device needs the new one. Otherwise whoever knows an address can go on reading its list.",
};

export function useRemoveUser() {
  const [{ api }, { user: self }, dialogs] = [useOwner(), useSession(), useDialogs()];
  return async function remove(user: Account, everybody: readonly Account[]) {
    const holdingsFor = (handOverTo?: string[]) =>
      api.one<UserHoldings>("GET", `${pathOf(user)}/holdings`, undefined, { handOverTo });
    const [holdings, warnings] = await Promise.all([holdingsFor(), lockOutWarnings(user, self.userName)]);
    const candidates = everybody
      .filter((one) => one.userName !== user.userName && !one.disabled)
      .map((one) => one.userName);
    async function review(values: Values) {
      const { tasks, strandedTaskCount: count } = await holdingsFor(successorsIn(values));
      const stranded = tasks.filter(({ successor }) => !successor);
      return (
        count > 0 && <Warning>{`Nobody will take over ${counted(count, "task")}: ${named(stranded, count)}.`}</Warning>
      );
    }
    dialogs.form(`Remove ${user.userName}?`, {
      lead: (
        <Stack gap="xs">
          <Text>
            Their keys, passwords and sessions stop working. What they wrote stays, under their name. To lock them out
            for a while, disable them instead.
          </Text>
          <List size="sm" spacing={4}>
            {linesAbout(user, holdings).map((line) => (
              <List.Item key={line}>{line}</List.Item>
            ))}
          </List>
          {warnings.length > 0 && <Warning>{warnings.join("\n\n")}</Warning>}
        </Stack>
      ),
      fields: (values) => [
        ...successorFields(values, candidates, holdings.openTaskCount),
        ...(holdings.lists.length > 0 ? [rotateField] : []),
      ],
      action: "Remove the user",
      actionAfterReview: "Remove them all the same",
      danger: true,
      review,
      async submit({ rotateLists, ...values }) {
        // The review has named the tasks that nobody can take.
        await api.delete(pathOf(user), { handOverTo: successorsIn(values), rotateLists, force: true });
        if (rotateLists) notifyDone(`Give your devices the new address of ${named(holdings.lists)}.`);
      },
    });
  };
}
