import {
  IconCheck,
  IconChecklist,
  IconCopy,
  IconDownload,
  IconFileImport,
  IconId,
  IconShare,
  IconTrash,
} from "@tabler/icons-react";

import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import type { GroupPart } from "../../../../src/api/threatconnect/schema/index.ts";
import { departuresInWords } from "../../../../src/values/terms/bulk-actions.ts";
import type { Api } from "../../api/client.ts";
import { useAction } from "../../api/hooks.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { capital } from "../../lib/format.ts";
import { hasProfile, profileHref } from "../../profiles/links.tsx";
import { isInForce, usePublications, usePublish } from "../../publishing/Publish.tsx";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { LabelBadge } from "../../ui/badges.tsx";
import { DownloadButton, LinkButton, MainButton } from "../../ui/buttons.tsx";
import { Muted } from "../../ui/Facts.tsx";
import { notifyDone, notifyFailure } from "../../ui/notify.ts";
import { Crumbs, Page } from "../../ui/Page.tsx";
import { warningOf } from "../access-warnings.tsx";
import { useCreate } from "../create.tsx";
import { effectsOf } from "../effects.ts";
import { useExport } from "../export-dialog.ts";
import { Flags } from "../ItemLink.tsx";
import { type Item, shownName } from "../item.ts";

/** A File is known by its strongest hash, and its details give the others. */
const headline = (item: Item): Item =>
  item.kind === "indicator" && item.type === "File" ? { ...item, name: item.name.split(" : ").at(-1) ?? "" } : item;

async function deletionWarning(api: Api, item: Item) {
  const { blockLists } = await effectsOf(api, item, { action: "delete" });
  const parts = item.kind === "group" ? (await api.list<GroupPart>(`${item.path}/merge`)).rows : [];
  const others = parts.filter(({ id }) => id !== item.id).map(({ name }) => `“${name}”`);
  const merged = `It is also made of ${others.join(", ")}. All of them are deleted, unless you unmerge it first.`;
  return warningOf([...(others.length > 0 ? [merged] : []), ...departuresInWords(blockLists)]);
}

function Actions({ item }: { item: Item }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const navigate = useNavigate();
  const create = useCreate();
  const exportAs = useExport();
  const publish = usePublish(item);
  const sharedWith =
    usePublications(item)
      .data?.rows.filter(isInForce)
      .map(({ targetOwner }) => targetOwner) ?? [];
  const copiesStay =
    sharedWith.length > 0
      ? `\n\nIts copies in ${sharedWith.join(", ")} will stay, and can then no longer be withdrawn. To take them back, withdraw the publication first.`
      : "";
  const complete = useAction(() => api.put(item.path, { status: "Completed" }), "The task is completed.");
  const { kind } = item;
  const copy = (text: string) => navigator.clipboard.writeText(text).then(() => notifyDone("Copied."), notifyFailure);
  const remove = () =>
    dialogs.confirm(
      `Delete this ${kind}?`,
      `${shownName(item)}\n\nIts attributes, tags and links are deleted with it. This cannot be undone.${copiesStay}`,
      "Delete",
      async () => {
        await api.delete(item.path);
        await navigate(`/${kind}s`, { replace: true, flushSync: true });
        notifyDone(`The ${kind} is deleted.`);
      },
      () => deletionWarning(api, item),
    );
  const plain = { variant: "default", size: "xs" };
  return (
    <>
      {kind === "indicator" && (
        <>
          <MainButton {...plain} icon={IconCopy} onClick={() => copy(headline(item).name)}>
            Copy
          </MainButton>
          {shownName(item) !== item.name && (
            <MainButton {...plain} icon={IconCopy} onClick={() => copy(shownName(item))}>
              Copy defanged
            </MainButton>
          )}
        </>
      )}
      {kind === "group" && hasProfile(item.type) && (
        <LinkButton size="xs" icon={IconId} to={profileHref(item.id)}>
          Profile
        </LinkButton>
      )}
      {kind === "group" && (
        <DownloadButton size="xs" href={api.url(`${item.path}/pdf`)}>
          PDF
        </DownloadButton>
      )}
      {kind === "group" && (
        <MainButton {...plain} icon={IconDownload} onClick={() => exportAs("stix2", { group: item.id })}>
          STIX
        </MainButton>
      )}
      {kind === "group" && item.type === "Event" && (
        <MainButton {...plain} icon={IconDownload} onClick={() => exportAs("misp", { group: item.id })}>
          MISP
        </MainButton>
      )}
      <IfEditor>
        {kind === "group" && (
          <LinkButton {...plain} icon={IconFileImport} to={`/imports/new?group=${item.id}`}>
            Import into it
          </LinkButton>
        )}
        {kind === "group" && (
          <MainButton {...plain} icon={IconShare} onClick={() => publish()}>
            Publish
          </MainButton>
        )}
        {(kind === "indicator" || kind === "group") && (
          <MainButton {...plain} icon={IconChecklist} onClick={() => create("task", {}, item)}>
            New task
          </MainButton>
        )}
        {kind === "task" && item.fields.status !== "Completed" && (
          <MainButton size="xs" icon={IconCheck} loading={complete.isPending} onClick={() => complete.mutate()}>
            Mark as completed
          </MainButton>
        )}
        <MainButton {...plain} icon={IconTrash} onClick={remove}>
          Delete
        </MainButton>
      </IfEditor>
    </>
  );
}

export function ItemFrame({ item, children }: { item: Item; children: ReactNode }) {
  const { kind, type, fields } = item;
  const title = shownName(headline(item));
  const above = (
    <Crumbs label={`${capital(kind)}s`} to={`/${kind}s`}>
      {type !== capital(kind) && <Muted>/&ensp;{type}</Muted>}
      {fields.securityLabel?.map((label) => (
        <LabelBadge key={label.name} label={label} short />
      ))}
      <Flags fields={fields} />
    </Crumbs>
  );
  return (
    <Page
      title={title}
      heading={<bdi className={kind === "indicator" ? "value" : undefined}>{title}</bdi>}
      above={above}
      actions={<Actions item={item} />}
    >
      {children}
    </Page>
  );
}
