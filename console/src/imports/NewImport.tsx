import { Button, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconFileImport } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation, useNavigate } from "react-router";
import type { Import } from "../../../src/client/intake.ts";
import { useOne } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import { Fields } from "../forms/Form.tsx";
import { type Field, filled, textOf, type Values } from "../forms/field.ts";
import { useAddress } from "../lib/address.ts";
import { bytes, counted } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { MainButton } from "../ui/buttons.tsx";
import { Failure, Loaded } from "../ui/Loaded.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { ContentChoice, PASTED } from "./ContentChoice.tsx";
import { isUnderWay, totalOf } from "./JobReport.tsx";
import { markingFields, readingFields } from "./options.ts";
import { Preview } from "./Preview.tsx";

const sourceField: Field = { name: "source", label: "Source", placeholder: "Who says so, such as the vendor" };
const reportField: Field = {
  name: "report",
  label: "Keep it as a report named",
  hint: "Stores the file as a group, and links every value to it.",
  placeholder: "No report",
};

/** A dry run of the file, again whenever the way to read it changes. */
function usePreview(file: File, reading: Values) {
  const { api } = useOwner();
  const [settled] = useDebouncedValue(reading, 500);
  const [fileKey] = useState(() => crypto.randomUUID());
  const started = useQuery({
    queryKey: ["dry run", fileKey, filled(settled)],
    queryFn: () => api.post<Import>("/imports", file, { ...filled(settled), dryRun: true, fileName: file.name }),
    staleTime: "static",
  });
  const job = useOne<Import>(`/imports/${started.data?.id}`, {}, { enabled: started.isSuccess, pollWhile: isUnderWay });
  return started.isSuccess ? job : started;
}

function Confirmation({ file, group, restart }: { file: File; group?: string; restart(): void }) {
  const { api } = useOwner();
  const { catalog } = useSession();
  const navigate = useNavigate();
  const [marking, setMarking] = useState<Values>({});
  const [reading, setReading] = useState<Values>({});
  const preview = usePreview(file, reading);
  const total = preview.data?.status === "completed" ? totalOf(preview.data) : 0;

  const start = useMutation({
    async mutationFn() {
      const { report: name, ...options } = filled({ ...marking, ...reading });
      const begin = (groupId?: string | number) =>
        api.post<Import>("/imports", file, { ...options, group: groupId, fileName: file.name });
      if (!name) return begin(group);
      const { id } = await api.post<{ id: number }>("/groups/reports", {
        name,
        fileName: file.name === PASTED ? "report.txt" : file.name,
      });
      const report = `/groups/reports/${id}`;
      try {
        // The label comes before the content that it protects.
        if (options.label) await api.post(report + path`/securityLabels/${textOf(options.label)}`);
        await api.put(`${report}/upload`, file);
        return await begin(id);
      } catch (error) {
        await api.delete(report);
        throw error;
      }
    },
    onSuccess: ({ id }) => navigate(`/imports/${id}`),
  });

  return (
    <div className="columns">
      <Stack>
        <Panel
          title={file.name}
          actions={
            <Button size="xs" variant="default" onClick={restart}>
              Choose something else
            </Button>
          }
          padded
        >
          <Text c="dimmed">{bytes(file.size)}. This is a preview: nothing is stored until you confirm.</Text>
        </Panel>
        <Loaded query={preview}>{(job) => <Preview job={job} />}</Loaded>
      </Stack>
      <Panel title="Apply to every value" padded>
        <Stack gap="sm" pb={4}>
          <Fields
            fields={[sourceField, ...markingFields, ...(group ? [] : [reportField])]}
            values={marking}
            onChange={(changes) => setMarking((old) => ({ ...old, ...changes }))}
          />
          <details>
            <Text component="summary" c="dimmed" mb="xs">
              If the file was read wrongly
            </Text>
            <Fields
              fields={readingFields(catalog)}
              values={reading}
              onChange={(changes) => setReading((old) => ({ ...old, ...changes }))}
            />
          </details>
          {start.error && <Failure error={start.error} />}
          <MainButton
            icon={IconFileImport}
            disabled={total === 0}
            loading={start.isPending}
            onClick={() => start.mutate()}
          >
            Import {total > 0 && counted(total, "indicator")}
          </MainButton>
        </Stack>
      </Panel>
    </div>
  );
}

export function NewImport() {
  const { name } = useOwner();
  const [{ group }] = useAddress();
  const handedOver: unknown = useLocation().state;
  const [text, setText] = useState(typeof handedOver === "string" ? handedOver : "");
  const [file, setFile] = useState(text ? new File([text], PASTED) : undefined);
  const target = useOne<{ name: string }>(path`/items/${group ?? ""}`, {}, { enabled: Boolean(group) }).data;
  return (
    <Page
      title="Import"
      lead={`Into ${name}${target ? `, linked to “${target.name}”` : ""}. You see a preview first, and can undo afterwards.`}
    >
      {file ? (
        <Confirmation file={file} group={group} restart={() => setFile(undefined)} />
      ) : (
        <ContentChoice text={text} setText={setText} choose={setFile} />
      )}
    </Page>
  );
}
