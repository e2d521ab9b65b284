import { IconCheck, IconCircleOff, IconLink, IconLock, IconTag, IconTrash } from "@tabler/icons-react";
import { useAction } from "../../api/hooks.ts";
import { path } from "../../api/http.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { listOf, textOf } from "../../forms/field.ts";
import { counted } from "../../lib/format.ts";
import { useOwner } from "../../session/owner.tsx";
import { SmallButton } from "../../ui/buttons.tsx";
import { ItemPicker } from "../ItemPicker.tsx";
import { type Item, type Kind, linkable } from "../item.ts";
import { forEachItem } from "./for-each.ts";

/** What an editor can do to the selected items. */
export function SelectionActions({ kind, items, clear }: { kind: Kind; items: Item[]; clear(): void }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const these = counted(items.length, kind);
  const each = (done: string, change: (item: Item) => Promise<unknown>) => forEachItem(items, done, change).then(clear);
  const update = useAction(([done, body]: [string, object]) => each(done, (item) => api.put(item.path, body)));
  const areInactive = items.every(({ fields }) => fields.active === false);

  const tag = () =>
    dialogs.form(`Tag ${these}`, {
      fields: [{ name: "tags", label: "Tags", kind: "tags", required: true, hint: "Press Enter after each." }],
      action: "Add the tags",
      submit: ({ tags }) =>
        each("Tagged", async (item) => {
          for (const name of listOf(tags)) await api.post(item.path + path`/tags/${name}`);
        }),
    });
  const label = () =>
    dialogs.form(`Label ${these}`, {
      fields: [{ name: "label", label: "Security label", kind: "label", required: true }],
      action: "Add the label",
      submit: ({ label }) => each("Labelled", (item) => api.post(item.path + path`/securityLabels/${textOf(label)}`)),
    });
  const link = () =>
    dialogs.show(`Link ${these} to`, (close) => (
      <ItemPicker
        kinds={linkable[kind]}
        pick={(other) =>
          each("Linked", async (item) => item.id !== other.id && api.post(item.path + other.path)).then(close)
        }
      />
    ));
  const remove = () =>
    dialogs.confirm(
      `Delete ${these}?`,
      "Their attributes, tags and links are deleted with them. This cannot be undone.",
      "Delete",
      () => each("Deleted", (item) => api.delete(item.path)),
    );

  return (
    <>
      <SmallButton icon={IconTag} onClick={tag}>
        Tag
      </SmallButton>
      <SmallButton icon={IconLock} onClick={label}>
        Label
      </SmallButton>
      <SmallButton icon={IconLink} onClick={link}>
        Link
      </SmallButton>
      {kind === "indicator" && (
        <SmallButton
          icon={areInactive ? IconCheck : IconCircleOff}
          loading={update.isPending}
          onClick={() => update.mutate([areInactive ? "Activated" : "Deactivated", { active: areInactive }])}
        >
          {areInactive ? "Activate" : "Deactivate"}
        </SmallButton>
      )}
      {kind === "task" && (
        <SmallButton
          icon={IconCheck}
          loading={update.isPending}
          onClick={() => update.mutate(["Completed", { status: "Completed" }])}
        >
          Complete
        </SmallButton>
      )}
      <SmallButton icon={IconTrash} onClick={remove}>
        Delete
      </SmallButton>
    </>
  );
}
