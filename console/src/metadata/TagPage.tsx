import { IconPencil, IconTrash } from "@tabler/icons-react";
import { useNavigate } from "react-router";
import type { ListRemoval } from "../../../src/client/lists.ts";
import { useList, useOne } from "../api/hooks.ts";
import { path, withQuery } from "../api/http.ts";
import type { ItemFields, Tag } from "../api/types.ts";
import { lossesNotice } from "../block-lists/Losses.tsx";
import { useDialogs } from "../forms/dialogs.tsx";
import { descriptionField, nameField } from "../items/fields.ts";
import { ItemTable } from "../items/ItemTable.tsx";
import { KINDS, type Kind, kindIcons, WITH_METADATA } from "../items/item.ts";
import { useNameInAddress } from "../lib/address.ts";
import { capital } from "../lib/format.ts";
import { IfEditor, useOwner } from "../session/owner.tsx";
import { tagHref } from "../ui/badges.tsx";
import { LinkButton, MainButton } from "../ui/buttons.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Crumbs, Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";

function Tagged({ kind, tag }: { kind: Kind; tag: string }) {
  const list = useList<ItemFields>(path`/tags/${tag}/${kind}s`, { ...WITH_METADATA, resultLimit: 10 });
  const total = list.data?.total;
  if (!total && kind !== "indicator") return null;
  const all = (
    <LinkButton size="xs" variant="default" icon={kindIcons[kind]} to={withQuery(`/${kind}s`, { tag })}>
      See all
    </LinkButton>
  );
  return (
    <Panel title={`${capital(kind)}s`} count={total} actions={all}>
      <ItemTable kind={kind} list={list} empty={<Hint>No active indicator has this tag.</Hint>} />
    </Panel>
  );
}

export function TagPage() {
  const { api, name: owner } = useOwner();
  const dialogs = useDialogs();
  const navigate = useNavigate();
  const at = path`/tags/${useNameInAddress()}`;
  const edit = (tag: Tag) =>
    dialogs.form("Edit the tag", {
      fields: [nameField, descriptionField],
      stored: { ...tag },
      latest: () => api.one("GET", at),
      action: "Save",
      submit: async (changes) => navigate(tagHref((await api.change<Tag>(at, changes)).name, owner), { replace: true }),
    });
  const remove = ({ name }: Tag) =>
    dialogs.confirm(
      `Delete the tag ${name}?`,
      "It is removed from every item. Indicators that are on a block list only because of this tag leave that list.",
      "Delete the tag",
      () => api.delete(at).then(() => navigate("/tags", { replace: true })),
      () => api.one<ListRemoval[]>("GET", `${at}/removalForecast`).then(lossesNotice),
    );
  return (
    <Loaded query={useOne<Tag>(at)}>
      {(tag) => (
        <Page
          title={tag.name}
          above={<Crumbs label="Tags" to="/tags" />}
          lead={tag.description}
          actions={
            <IfEditor>
              <MainButton size="xs" variant="default" icon={IconPencil} onClick={() => edit(tag)}>
                Edit
              </MainButton>
              <MainButton size="xs" variant="default" icon={IconTrash} onClick={() => remove(tag)}>
                Delete
              </MainButton>
            </IfEditor>
          }
        >
          {KINDS.map((kind) => (
            <Tagged key={kind} kind={kind} tag={tag.name} />
          ))}
        </Page>
      )}
    </Loaded>
  );
}
