// The dialog that publishes a group. It shows all that would leave, and publishes exactly that.
import { Button, Group, Stack, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Publication, PublicationPreview } from "../../../src/client/publications.ts";
import { USUALLY_HELD_BACK } from "../../../src/values/terms/publishing.ts";
import { sameName } from "../../../src/values/text.ts";
import { useList } from "../api/hooks.ts";
import { useSubmit } from "../api/submit.ts";
import type { Label } from "../api/types.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { Fields, ignoreSecondClick } from "../forms/Form.tsx";
import { type Field, listOf, textOf, type Values } from "../forms/field.ts";
import type { Item } from "../items/item.ts";
import { saveFile } from "../lib/export.ts";
import { counted } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { Pager } from "../ui/DataTable.tsx";
import { Failure, Loaded } from "../ui/Loaded.tsx";
import { notifyDone } from "../ui/notify.ts";
import { Panel } from "../ui/Panel.tsx";
import { Warning } from "../ui/Warning.tsx";
import { LeftBehind, Withdrawn } from "./Outcomes.tsx";
import { type Choices, PreviewItems, PreviewTags } from "./PreviewItems.tsx";

/** No owner's name holds a line break. */
const FILE = "\nfile";
const PAGE_SIZE = 25;

export const contentsOf = ({ groupCount, indicatorCount }: Pick<Publication, "groupCount" | "indicatorCount">) =>
  `${counted(groupCount, "group")} and ${counted(indicatorCount, "indicator")}`;

export const isInForce = ({ status, targetOwner }: Publication) => status === "published" && targetOwner !== undefined;

interface Props {
  group: Item;
  close(): void;
}

function Result({ publication, close }: { publication: Publication; close(): void }) {
  return (
    <Stack>
      <Text role="status">
        Published {contentsOf(publication)} to {publication.targetOwner}.
      </Text>
      <LeftBehind items={publication.leftBehind} />
      <Withdrawn title="Withdrawn" copies={publication.withdrawn} />
      <Group justify="end">
        <Button onClick={close}>Done</Button>
      </Group>
    </Stack>
  );
}

function Preview({
  group,
  request,
  close,
  onPublished,
}: Props & { request: Values; onPublished(made: Publication): void }) {
  const { api } = useOwner();
  const [changed, setChanged] = useState<Partial<Choices>>({});
  const [page, setPage] = useState(1);
  const [path, body] = [`${group.path}/publish`, { ...request, ...changed }];
  const slice = { resultStart: (page - 1) * PAGE_SIZE, resultLimit: PAGE_SIZE };
  const previewing = useQuery({
    queryKey: ["publication preview", api.url(path, slice), body],
    queryFn: () => api.post<PublicationPreview>(`${path}/preview`, body, slice),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const publishing = useSubmit(async (fingerprint: string) => {
    const made = await api.post<Publication>(path, { ...body, fingerprint });
    if (made.targetOwner) return onPublished(made);
    saveFile(`publication-${made.id}.json`, await api.text(`${path}/${made.id}/download`));
    notifyDone(`Saved ${contentsOf(made)} as a file. No community has them.`);
    close();
  });
  return (
    <Loaded query={previewing}>
      {(preview) => {
        const choosing = {
          preview,
          choices: { ...preview, ...changed },
          choose: (changes: Partial<Choices>) => setChanged({ ...changed, ...changes }),
        };
        const { attributeCount, fileCount, leftOutCount, itemCount } = preview;
        return (
          <Stack aria-busy={previewing.isPlaceholderData}>
            <Panel title="What will leave">
              <PreviewItems {...choosing} groupId={group.id} />
              <Pager page={page} size={PAGE_SIZE} total={itemCount} setPage={setPage} />
            </Panel>
            {preview.tags.length > 0 && (
              <Panel title="Tags that will leave" padded>
                <PreviewTags {...choosing} />
              </Panel>
            )}
            <Withdrawn title="Copies that will be withdrawn" copies={preview.withdrawn} />
            <Text role="status">
              {contentsOf(preview)} will leave, with {counted(attributeCount, "attribute")}
              {request.targetOwner ? ` and ${counted(fileCount, "file")}.` : ". A file holds no uploaded documents."}
              {leftOutCount > 0 && ` ${counted(leftOutCount, "linked item")} will stay here.`} Private and inactive
              indicators, tasks and victims never leave.
            </Text>
            {publishing.error && <Failure error={publishing.error} />}
            <Group justify="end" gap="xs">
              <Button variant="default" onClick={close}>
                Cancel
              </Button>
              <Button
                loading={publishing.isPending}
                disabled={previewing.isPlaceholderData}
                onClick={(event) => {
                  ignoreSecondClick(event);
                  if (!event.defaultPrevented) publishing.mutate(preview.fingerprint);
                }}
              >
                {request.targetOwner ? "Publish" : "Download the file"}
              </Button>
            </Group>
          </Stack>
        );
      }}
    </Loaded>
  );
}

function Publish({ group, earlier, to, close }: Props & { earlier: Publication[]; to?: string }) {
  const { id } = useOwner();
  const communities = useSession().owners.filter(
    (one) => one.type === "Community" && one.role !== "reader" && one.id !== id,
  );
  const stored = useList<Label>("/securityLabels").data?.rows.map(({ name }) => name);
  /** An update starts with what the last publication to that community held back. */
  function rulesFor(target?: string): Values {
    const last = earlier.find((one) => isInForce(one) && one.targetOwner === target);
    const { securityLabelList = USUALLY_HELD_BACK, excludeUnlabeled = false } = last ?? {};
    return { target, securityLabelList, excludeUnlabeled };
  }
  const [values, setValues] = useState(rulesFor(to));
  const [published, setPublished] = useState<Publication>();
  if (published) return <Result publication={published} close={close} />;
  const targets = [
    ...communities.map(({ name }) => ({ value: name, label: name })),
    { value: FILE, label: "A file to download" },
  ];
  const fields: Field[] = [
    { name: "target", label: "Publish to", kind: "select", options: targets, required: true },
    {
      name: "securityLabelList",
      label: "Leave out what is labelled",
      kind: "selectMany",
      options: stored ?? USUALLY_HELD_BACK,
    },
    { name: "excludeUnlabeled", label: "Leave out what has no label", kind: "switch" },
  ];
  const { target, ...rules } = values;
  const gone = listOf(rules.securityLabelList).filter(
    (label) => stored && !stored.some((name) => sameName(name, label)),
  );
  const request = { ...rules, targetOwner: target === FILE ? undefined : target };
  return (
    <Stack>
      <Fields
        fields={fields}
        values={values}
        onChange={(changes) =>
          setValues("target" in changes ? rulesFor(textOf(changes.target)) : { ...values, ...changes })
        }
      />
      {gone.length > 0 ? (
        <Warning>
          The label “{gone[0]}” was left out last time, and no longer exists. Take it out of the field above, and untick
          what must stay here.
        </Warning>
      ) : target ? (
        <Preview key={textOf(target)} group={group} request={request} close={close} onPublished={setPublished} />
      ) : (
        <Text c="dimmed">Choose where it goes, to see all that would leave.</Text>
      )}
    </Stack>
  );
}

export const usePublications = (group: Item) =>
  useList<Publication>(`${group.path}/publish`, {}, { enabled: group.kind === "group" });

function Loader(props: Props & { to?: string }) {
  return <Loaded query={usePublications(props.group)}>{({ rows }) => <Publish {...props} earlier={rows} />}</Loaded>;
}

/** `to` is the community whose copies are to be updated. */
export function usePublish(group: Item) {
  const dialogs = useDialogs();
  return (to?: string) =>
    dialogs.show("Publish this group", (close) => <Loader group={group} to={to} close={close} />, "xl");
}
