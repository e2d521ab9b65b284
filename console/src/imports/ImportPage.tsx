import { Alert } from "@mantine/core";
import { IconArrowBackUp, IconFolders, IconPlayerStop, IconRadar2 } from "@tabler/icons-react";
import { useParams } from "react-router";
import type { Import } from "../../../src/client/intake.ts";
import type { ListRemoval } from "../../../src/client/lists.ts";
import { useList, useOne } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import type { ItemFields } from "../api/types.ts";
import { lossesNotice } from "../block-lists/Losses.tsx";
import { useDialogs } from "../forms/dialogs.tsx";
import { ItemTable } from "../items/ItemTable.tsx";
import { WITH_METADATA } from "../items/item.ts";
import { capital, counted, utc } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { StatusBadge } from "../ui/badges.tsx";
import { LinkButton, MainButton } from "../ui/buttons.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Failure, Loaded } from "../ui/Loaded.tsx";
import { Crumbs, Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { isUnderWay, JobReport } from "./JobReport.tsx";

export const importTitle = ({ source, fileName, id }: Import) => source ?? fileName ?? `Import ${id}`;

function Brought({ id }: { id: number }) {
  const list = useList<ItemFields>(`/imports/${id}/indicators`, { ...WITH_METADATA, resultLimit: 10 });
  return (
    <Panel
      title="Indicators"
      count={list.data?.total}
      actions={
        <LinkButton size="xs" variant="default" icon={IconRadar2} to={`/indicators?import=${id}`}>
          See all
        </LinkButton>
      }
    >
      <ItemTable kind="indicator" list={list} empty={<Hint>None of them is active now.</Hint>} />
    </Panel>
  );
}

function Report({ job }: { job: Import }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const { id, status, undo, created, updated, unchanged, fileName, userName, dateAdded, group, reportId, dryRun } = job;
  const fateOfReport = job.reportOutlivesUndo
    ? "Its report stays, with the original file, because somebody has worked on it. It loses the links that the import gave it."
    : "Its report is deleted too, with the original file.";
  const askToUndo = () =>
    dialogs.confirm(
      "Undo this import?",
      `Indicators and groups that only it brought are deleted, unless somebody has worked on them. The others lose the tags, labels and scores that it gave them.${reportId ? `\n\n${fateOfReport}` : ""}`,
      "Undo the import",
      () => api.post(`/imports/${id}/undo`),
      () => api.one<ListRemoval[]>("GET", `/imports/${id}/removalForecast`).then(lossesNotice),
    );
  const askToCancel = () =>
    dialogs.confirm(
      "Stop this import?",
      "It stops at once, and all that it has written so far is taken back.",
      "Stop and take back",
      () => api.post(`/imports/${id}/cancel`),
    );
  const actions = (
    <>
      {reportId && (
        <LinkButton variant="default" icon={IconFolders} to={`/groups/${reportId}`}>
          Open its report
        </LinkButton>
      )}
      {group && (
        <LinkButton variant="default" icon={IconFolders} to={`/groups/${group}`}>
          Open its group
        </LinkButton>
      )}
      {["queued", "running"].includes(status) && (
        <MainButton variant="default" icon={IconPlayerStop} onClick={askToCancel}>
          Stop the import
        </MainButton>
      )}
      {!dryRun && ["completed", "failed"].includes(status) && (
        <MainButton variant="default" icon={IconArrowBackUp} onClick={askToUndo}>
          Undo
        </MainButton>
      )}
    </>
  );
  return (
    <Page
      title={importTitle(job)}
      above={
        <Crumbs label="Imports" to="/imports">
          <StatusBadge status={capital(status)} />
        </Crumbs>
      }
      lead={[job.source && fileName, userName && `by ${userName}`, utc(dateAdded)].filter(Boolean).join(" · ")}
      actions={actions}
    >
      {["undone", "cancelled"].includes(status) && undo && (
        <Alert color="gray" p="sm" role="status">
          This import was {status}: {counted(undo.deleted, "indicator")} deleted, {undo.kept} kept.
          {reportId && " Its report stayed, because somebody had worked on it."}
        </Alert>
      )}
      {job.undoFailure && <Failure title="Its undo stopped" error={job.undoFailure} />}
      <JobReport job={job} figures={{ Created: created, Updated: updated, Unchanged: unchanged }} />
      {status === "completed" && <Brought id={id} />}
    </Page>
  );
}

export function ImportPage() {
  const job = useOne<Import>(path`/imports/${useParams().id ?? ""}`, {}, { pollWhile: isUnderWay });
  return <Loaded query={job}>{(loaded) => <Report job={loaded} />}</Loaded>;
}
