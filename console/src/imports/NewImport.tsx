import { Button, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconFileImport } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, useState } from "react";
import { useLocation, useNavigate } from "react-router";
import type { Import } from "../../../src/client/intake.ts";
import { useOne } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import { forgetDraft, useDraft } from "../forms/drafts.ts";
import { Fields, ignoreSecondClick } from "../forms/Form.tsx";
import { type Field, filled, textOf, type Values, valuesOf } from "../forms/field.ts";
import { useForm } from "../forms/use-form.ts";
import { hiddenFromMe } from "../items/access-warnings.tsx";
import { useAddress } from "../lib/address.ts";
import { bytes, counted } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { Failure, Loaded } from "../ui/Loaded.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Warning } from "../ui/Warning.tsx";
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
  const [settled] = useDebouncedValue(JSON.stringify(filled(reading)), 500);
  const [fileKey] = useState(() => crypto.randomUUID());
  const started = useQuery({
    queryKey: ["dry run", fileKey, settled],
    queryFn: () => api.post<Import>("/imports", file, { ...JSON.parse(settled), dryRun: true, fileName: file.name }),
    staleTime: "static",
  });
  const job = useOne<Import>(`/imports/${started.data?.id}`, {}, { enabled: started.isSuccess, pollWhile: isUnderWay });
  return started.isSuccess ? job : started;
}

const PASTED_DRAFT = "pasted text";

/** Enter adds a tag or ends a field here. Only the button starts an import. */
const ignoreEnter = (event: KeyboardEvent) =>
  event.key === "Enter" && event.target instanceof HTMLInputElement && event.preventDefault();

function Confirmation({ file, group, restart }: { file: File; group?: string; restart(): void }) {
  const owner = useOwner();
  const { catalog } = useSession();
  const navigate = useNavigate();
  const [marking, reading] = [[sourceField, ...markingFields, overruleField, ...reportFields], readingFields(catalog)];
  const [unticked, setLeftOut] = useState<string[]>([]);
  const form = useForm(
    {
      fields: [...marking, ...reading],
      async review({ label, report }) {
        const [hidden] = hiddenFromMe(owner, [textOf(label)], "these values");
        // The server refuses such a report, and says why.
        return hidden && !report ? <Warning>{hidden}</Warning> : undefined;
      },
      async submit(values) {
        const fileName = file.name === PASTED && values.report ? `${PASTED}.txt` : file.name;
        const options = filled({ ...values, leaveOut: leftOut });
        const { id } = await owner.api.post<Import>("/imports", file, { ...options, group, fileName });
        forgetDraft(PASTED_DRAFT);
        await navigate(`/imports/${id}`);
      },
    },
    { id: `${owner.id} import ${file.name}` },
  );
  const { values, problems } = form;
  const preview = usePreview(file, valuesOf(reading, values));
  const job = preview.data?.status === "completed" ? preview.data : undefined;
  // Another way of reading the file may no longer give a value that was unticked.
  const leftOut: string[] = unticked.filter((summary) => job?.sample?.some((row) => row.summary === summary));
  const total = job ? totalOf(job) - leftOut.length : 0;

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
        <form {...form.element} onKeyDown={ignoreEnter}>
          <Stack gap="sm" pb={4}>
            <Fields
              fields={marking}
              values={values}
              problems={problems}
              onChange={(changes) => form.change({ ...changes, ...(changes.reportName && { report: true }) })}
            />
            <details open={reading.some(({ name }) => name in problems) || undefined}>
              <Text component="summary" c="dimmed" mb="xs">
                If the file was read wrongly
              </Text>
              <Fields fields={reading} values={values} problems={problems} onChange={form.change} />
            </details>
            {form.notice}
            {form.failure && <Failure error={form.failure} />}
            <Button
              type="submit"
              leftSection={<IconFileImport size={16} aria-hidden />}
              disabled={total + (job?.groups ?? 0) === 0}
              loading={form.isBusy}
              onClick={ignoreSecondClick}
            >
              Import {total > 0 && counted(total, "indicator")}
            </Button>
          </Stack>
        </form>
      </Panel>
    </div>
  );
}

export function NewImport() {
  const { name } = useOwner();
  const [{ group }] = useAddress();
  const handedOver: unknown = useLocation().state;
  const given = typeof handedOver === "string" ? handedOver : "";
  const draft = useDraft({ id: PASTED_DRAFT });
  const [file, setFile] = useState(given ? new File([given], PASTED) : undefined);
  const target = useOne<{ name: string }>(path`/items/${group ?? ""}`, {}, { enabled: Boolean(group) }).data;
  return (
    <Page
      title="Import"
      lead={`Into ${name}${target ? `, linked to “${target.name}”` : ""}. You see a preview first, and can undo afterwards.`}
    >
      {file ? (
        <Confirmation file={file} group={group} restart={() => setFile(undefined)} />
      ) : (
        <ContentChoice
          text={textOf(draft.typed.text ?? given)}
          setText={(text) => draft.enter({ text })}
          choose={setFile}
        />
      )}
    </Page>
  );
}
