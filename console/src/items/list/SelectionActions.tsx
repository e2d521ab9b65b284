import { Menu } from "@mantine/core";
import { IconCheck, IconCircleOff, IconDots, IconLink, IconLock, IconTag, IconTrash } from "@tabler/icons-react";
import type { ActionName, Deed, ItemSelection } from "../../../../src/values/terms/bulk-actions.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import type { FormSpec } from "../../forms/Form.tsx";
import { type Field, listOf, textOf, type Values } from "../../forms/field.ts";
import { capital, counted } from "../../lib/format.ts";
import { useOwner } from "../../session/owner.tsx";
import { SmallButton } from "../../ui/buttons.tsx";
import { ItemPicker } from "../ItemPicker.tsx";
import { type Item, linkable, shownName } from "../item.ts";
import { actionRules } from "./bulk-action.tsx";

const TAGS: Field = { name: "tags", label: "Tags", kind: "tags", required: true, hint: "Press Enter after each." };
const LABEL: Field = { name: "label", label: "Security label", kind: "label", required: true };

interface Props {
  selection: ItemSelection;
  count: number;
  /** The selected rows that have been loaded. */
  rows: readonly Item[];
  clear(): void;
}

/** What an editor can do to the selected items. */
export function SelectionActions({ selection, count, rows, clear }: Props) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const { kind } = selection;
  const these = counted(count, kind);
  const ask = (title: string, deedFrom: (values: Values) => Deed, spec: Omit<FormSpec, "submit">) =>
    dialogs.form(title, { ...spec, ...actionRules(api, selection, deedFrom, clear) });

  const tag = (action: ActionName, title: string, button: string) => () =>
    ask(title, ({ tags }) => ({ action, tags: listOf(tags) }), { fields: [TAGS], action: button });
  const label = (action: ActionName, title: string, button: string) => () =>
    ask(title, ({ label }) => ({ action, securityLabel: textOf(label) }), { fields: [LABEL], action: button });
  const link = (action: ActionName, preposition: string) => () => {
    const title = `${capital(action)} ${these} ${preposition}`;
    dialogs.show(title, (close) => (
      <ItemPicker
        kinds={linkable[kind]}
        pick={async (other) => {
          close();
          ask(`${title} ${shownName(other)}?`, () => ({ action, itemId: other.id }), {
            lead: action === "unlink" && "Relationships between them are removed as well.",
            action: capital(action),
          });
        }}
      />
    ));
  };
  const confirm = (action: ActionName, more?: Partial<FormSpec>) => () =>
    ask(`${capital(action)} ${these}?`, () => ({ action }), { action: capital(action), ...more });
  const remove = confirm("delete", {
    lead: "Their attributes, tags and links are deleted with them. This cannot be undone.",
    danger: true,
  });
  const areInactive = rows.every(({ fields }) => fields.active === false);
  const [switching, opposite] = areInactive
    ? (["activate", "deactivate"] as const)
    : (["deactivate", "activate"] as const);

  return (
    <>
      <SmallButton icon={IconTag} onClick={tag("tag", `Tag ${these}`, "Add the tags")}>
        Tag
      </SmallButton>
      <SmallButton icon={IconLock} onClick={label("label", `Label ${these}`, "Add the label")}>
        Label
      </SmallButton>
      <SmallButton icon={IconLink} onClick={link("link", "to")}>
        Link
      </SmallButton>
      {kind === "indicator" && (
        <SmallButton icon={areInactive ? IconCheck : IconCircleOff} onClick={confirm(switching)}>
          {capital(switching)}
        </SmallButton>
      )}
      {kind === "task" && (
        <SmallButton icon={IconCheck} onClick={confirm("complete")}>
          Complete
        </SmallButton>
      )}
      <SmallButton icon={IconTrash} onClick={remove}>
        Delete
      </SmallButton>
      <Menu>
        <Menu.Target>
          <SmallButton icon={IconDots}>More</SmallButton>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={tag("untag", `Take tags off ${these}`, "Take the tags off")}>Take tags off</Menu.Item>
          <Menu.Item onClick={label("unlabel", `Take a label off ${these}`, "Take the label off")}>
            Take a label off
          </Menu.Item>
          <Menu.Item onClick={link("unlink", "from")}>Unlink</Menu.Item>
          {kind === "indicator" && <Menu.Item onClick={confirm(opposite)}>{capital(opposite)}</Menu.Item>}
        </Menu.Dropdown>
      </Menu>
    </>
  );
}
