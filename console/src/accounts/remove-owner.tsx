import { Button, List, Stack } from "@mantine/core";
import { useNavigate } from "react-router";
import type { OwnerContents } from "../../../src/features/accounts/schema.ts";
import { path } from "../api/http.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { counted } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { someOf } from "./access.ts";

const named = (names: string[], noun: string, consequence = "") =>
  names.length > 0 && `${counted(names.length, noun)}: ${someOf(names)}. ${consequence}`;

const obstacles = ({ users, itemCount }: OwnerContents) => [
  named(users, "user"),
  itemCount > 0 && `${counted(itemCount, "item")}, such as indicators, groups and tasks.`,
];

const losses = ({ members, lists, feeds, customMetrics, mappedGroups, tagCount, labelCount }: OwnerContents) => [
  named(members, "membership", "The users themselves stay."),
  named(lists, "block list", "Devices can no longer fetch them."),
  named(feeds, "feed"),
  named(customMetrics, "custom metric"),
  named(mappedGroups, "mapped group"),
  tagCount > 0 && counted(tagCount, "tag"),
  labelCount > 0 && counted(labelCount, "label"),
  "Its settings.",
];

const Lines = ({ lead, lines }: { lead: string; lines: (string | false)[] }) => (
  <div className="prose">
    {lead}
    <List size="sm" spacing={4} mt="xs">
      {lines.map((line) => line && <List.Item key={line}>{line}</List.Item>)}
    </List>
  </div>
);

export function useRemoveOwner() {
  const [{ api, name: current }, dialogs, navigate] = [useOwner(), useDialogs(), useNavigate()];
  return async function remove(name: string) {
    const at = path`/admin/owners/${name}`;
    const contents = await api.one<OwnerContents>("GET", `${at}/contents`);
    if (obstacles(contents).some(Boolean)) {
      const refusal = (close: () => void) => (
        <Stack>
          <Lines lead="Remove these first:" lines={obstacles(contents)} />
          <Button ml="auto" onClick={close}>
            Got it
          </Button>
        </Stack>
      );
      return dialogs.show(`${name} cannot be removed yet`, refusal, "md");
    }
    // A list or feed that appears while the dialog is open must not go unnamed.
    const force = contents.lists.length + contents.feeds.length > 0;
    dialogs.confirm(
      `Remove ${name}?`,
      <Lines lead="These go with it:" lines={losses(contents)} />,
      "Remove the owner",
      async () => {
        await api.delete(at, { force });
        // The address may name the owner that is now gone.
        if (name === current) await navigate({ search: "" }, { replace: true });
      },
    );
  };
}
