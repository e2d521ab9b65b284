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
import { type Field, filled, type Values } from "../forms/field.ts";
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
const overruleField: Field = {
  name: "overrule",
  label: "Overrule the other sources",
  kind: "switch",
  hint: "What the file says counts as your own decision.",
};
const reportFields: Field[] = [
  {
    name: "report",
    label: "Keep the original as a report",
    kind: "switch",
    hint: "It is linked to every value, and marked as highly as any of them.",
  },
  { name: "reportName", label: "Name of the report", placeholder: "Its own title" },
];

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
  const [unticked, setLeftOut] = useState<string[]>([]);
  const job = preview.data?.status === "completed" ? preview.data : undefined;
  // Another way of reading the file may no longer give a value that was unticked.
  const leftOut = unticked.filter((summary) => job?.sample?.some((row) => row.summary === summary));
  const total = job ? totalOf(job) - leftOut.length : 0;

  const start = useMutation({
    mutationFn() {
      const fileName = file.name === PASTED && marking.report ? `${PASTED}.txt` : file.name;
      const options = filled({ ...marking, ...reading, leaveOut: leftOut });
      return api.post<Import>("/imports", file, { ...options, group, fileName });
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
        <Loaded query={preview}>{(job) => <Preview job={job} leftOut={leftOut} setLeftOut={setLeftOut} />}</Loaded>
      </Stack>
      <Panel title="Apply to every value" padded>
        <Stack gap="sm" pb={4}>
          <Fields
            fields={[sourceField, ...markingFields, overruleField, ...reportFields]}
            values={marking}
            onChange={(changes) =>
              setMarking((old) => ({ ...old, ...changes, ...(changes.reportName && { report: true }) }))
            }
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
            disabled={total + (job?.groups ?? 0) === 0}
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
