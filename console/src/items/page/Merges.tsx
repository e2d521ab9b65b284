import { Stack } from "@mantine/core";
import { IconArrowMerge, IconArrowsSplit } from "@tabler/icons-react";
import type { GroupPart, MergeSuggestion } from "../../../../src/api/threatconnect/schema/index.ts";
import { useList } from "../../api/hooks.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { SmallButton } from "../../ui/buttons.tsx";
import { Hint } from "../../ui/Empty.tsx";
import { notifyDone } from "../../ui/notify.ts";
import { Panel, RowHead } from "../../ui/Panel.tsx";
import { ItemLink } from "../ItemLink.tsx";
import { ItemPicker } from "../ItemPicker.tsx";
import type { Item } from "../item.ts";

const MOST_SUGGESTED = 10;

/** The groups that this one is made of, and those that may be the same. */
export function Merges({ item }: { item: Item }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const path = `${item.path}/merge`;
  const parts = useList<GroupPart>(path).data?.rows ?? [];
  const suggestions = useList<MergeSuggestion>(`${path}/suggestions`, { resultLimit: MOST_SUGGESTED }).data?.rows ?? [];

  const merge = (other: Pick<Item, "id" | "name">) =>
    dialogs.form(`Merge ${other.name} into ${item.name}?`, {
      lead: `${item.name} keeps its name, and gains the other's names, attributes, tags and links. Unmerge takes this back.`,
      action: "Merge",
      submit: () => api.post(path, { id: other.id }).then(() => notifyDone("The groups are merged.")),
    });
  const choose = () =>
    dialogs.show(`Merge another group into ${item.name}`, (close) => (
      <ItemPicker
        kinds={["group"]}
        except={item.id}
        pick={async (other) => {
          close();
          merge(other);
        }}
      />
    ));
  const unmerge = () =>
    dialogs.form(`Unmerge ${item.name}?`, {
      lead: parts.some(({ merged }) => merged)
        ? "The last merge is taken back. Each group gets its own names, attributes and links again."
        : "The groups that were joined by their names become separate groups, and stay so.",
      action: "Unmerge",
      submit: () => api.delete(path).then(() => notifyDone("The groups are separate again.")),
    });

  const actions = (
    <IfEditor>
      {parts.length > 0 && (
        <SmallButton icon={IconArrowsSplit} onClick={unmerge}>
          Unmerge
        </SmallButton>
      )}
      <SmallButton icon={IconArrowMerge} onClick={choose}>
        Merge another
      </SmallButton>
    </IfEditor>
  );
  if (parts.length + suggestions.length === 0)
    return (
      <Panel title="Same as" actions={actions}>
        <Hint>No other group has one of this group's names.</Hint>
      </Panel>
    );
  return (
    <Panel title="Same as" actions={actions} padded>
      <Stack gap={4}>
        {parts.map(({ id, name, type, merged }) => (
          <RowHead
            key={id}
            title={<bdi>{name}</bdi>}
            note={id === item.id ? type : `${type}, ${merged ? "merged by a person" : "joined by its name or id"}`}
          />
        ))}
        {suggestions.map((other) => (
          <RowHead
            key={other.id}
            title={<ItemLink item={{ ...other, kind: "group" }} />}
            note={`${other.type} that may be the same. Both are called ${other.shared.join(", ")}.`}
          >
            <IfEditor>
              <SmallButton icon={IconArrowMerge} aria-label={`Merge ${other.name}`} onClick={() => merge(other)}>
                Merge
              </SmallButton>
            </IfEditor>
          </RowHead>
        ))}
      </Stack>
    </Panel>
  );
}
