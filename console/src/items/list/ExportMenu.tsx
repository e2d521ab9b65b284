import { Menu } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type Cell, saveFile, toCsv } from "../../lib/export.ts";
import { counted } from "../../lib/format.ts";
import { SmallButton } from "../../ui/buttons.tsx";
import { notifyCaveat, notifyFailure } from "../../ui/notify.ts";
import { type ShownList, useExport } from "../export-dialog.ts";
import { type Item, type Kind, shownName } from "../item.ts";

type CsvColumns = Record<string, (item: Item) => Cell>;

const names = (all: { name: string }[] = []) => all.map(({ name }) => name).join(", ");

const ownColumns: Record<Kind, CsvColumns> = {
  indicator: {
    Rating: ({ fields }) => fields.rating,
    Confidence: ({ fields }) => fields.confidence,
    Active: ({ fields }) => fields.active,
    Description: ({ fields }) => fields.description,
  },
  group: {},
  task: {
    Status: ({ fields }) => fields.status,
    Due: ({ fields }) => fields.dueDate,
    Assignees: ({ fields }) => fields.assignee?.map(({ userName }) => userName).join(", "),
  },
  victim: { Organization: ({ fields }) => fields.org },
};

function csvOf(kind: Kind, items: Item[]): string {
  const columns: CsvColumns = {
    Type: ({ type }) => type,
    [kind === "indicator" ? "Value" : "Name"]: ({ name }) => name,
    ...ownColumns[kind],
    Tags: ({ fields }) => names(fields.tag),
    Labels: ({ fields }) => names(fields.securityLabel),
    Added: ({ fields }) => fields.dateAdded,
  };
  return toCsv([Object.keys(columns), ...items.map((item) => Object.values(columns).map((cell) => cell(item)))]);
}

const lines = (texts: string[]) => texts.map((text) => `${text}\n`).join("");

const formats: { label: string; extension: string; only?: Kind; write(kind: Kind, items: Item[]): string }[] = [
  { label: "CSV", extension: "csv", write: csvOf },
  {
    label: "JSON",
    extension: "json",
    write: (kind, items) =>
      JSON.stringify({
        [kind]: items.map(({ fields, name }) => (kind === "indicator" ? { ...fields, summary: name } : fields)),
      }),
  },
  {
    label: "One value per line",
    extension: "txt",
    only: "indicator",
    write: (_kind, items) => lines(items.map(({ name }) => name)),
  },
  {
    label: "One value per line, defanged",
    extension: "txt",
    only: "indicator",
    write: (_kind, items) => lines(items.map(shownName)),
  },
];

interface Props {
  kind: Kind;
  label: string;
  load(): Promise<Item[]>;
  /** Offers a STIX bundle and MISP events too, which the server writes. Without a list, it holds all that the owner has. */
  bundle?: { list?: ShownList };
}

/** Private indicators are never exported. */
export function ExportMenu({ kind, label, load, bundle }: Props) {
  const exportAs = useExport();
  const saving = useMutation({
    async mutationFn({ extension, write }: (typeof formats)[number]) {
      const all = await load();
      const items = all.filter(({ fields }) => !fields.privateFlag);
      const leftOut = all.length - items.length;
      const why = `It left out ${counted(leftOut, "private indicator")}, since those are never exported.`;
      if (leftOut > 0 && items.length === 0) throw new Error(`There is nothing to export. ${why}`);
      saveFile(`${kind}s.${extension}`, write(kind, items));
      if (leftOut > 0) notifyCaveat(`Exported ${counted(items.length, kind)}. ${why}`);
    },
    onError: notifyFailure,
  });
  return (
    <Menu>
      <Menu.Target>
        <SmallButton icon={IconDownload} loading={saving.isPending}>
          {label}
        </SmallButton>
      </Menu.Target>
      <Menu.Dropdown>
        {formats.map(
          (format) =>
            (format.only ?? kind) === kind && (
              <Menu.Item key={format.label} onClick={() => saving.mutate(format)}>
                {format.label}
              </Menu.Item>
            ),
        )}
        {bundle && <Menu.Item onClick={() => exportAs("stix2", bundle)}>STIX 2.1 bundle…</Menu.Item>}
        {bundle && <Menu.Item onClick={() => exportAs("misp", bundle)}>MISP events…</Menu.Item>}
      </Menu.Dropdown>
    </Menu>
  );
}
