// A group as a document for people. It leaves the server, so it holds nothing private, and nothing
// that a viewer would turn into a link.

import { findItem, outbound, type Scope, type VisibleItem } from "../../../core/access/index.ts";
import { assetsOf, linkedTo } from "../../../core/items/index.ts";
import { attributeLabelsOf, attributesOf, labelsOf, tagsOf } from "../../../core/metadata/index.ts";
import { highestLevel, itemChunks, type Selection } from "../../../core/query/index.ts";
import { download, fileOfType, route } from "../../../core/routes/index.ts";
import type { ItemRow, LabelRow } from "../../../db/tables.ts";
import { taskFieldsOf } from "../../../features/tasks/index.ts";
import type { PdfBlock, PdfDocument, PdfSection } from "../../../formats/pdf/document.ts";
import { writePdf } from "../../../formats/pdf/write-pdf.ts";
import { findTlpLabel, TLP_LABELS } from "../../../values/access.ts";
import { defang, defangUrls } from "../../../values/indicators/defang.ts";
import type { ItemKind } from "../../../values/items.ts";
import { formatDay, formatSeconds } from "../../../values/time.ts";
import { shownFields } from "../../../values/types/group-types.ts";
import { placeOf } from "../families/family.ts";
import { groups } from "../families/groups.ts";

type Column = [heading: string, width: number, cell: (item: ItemRow) => unknown];

const type: Column = ["Type", 1.3, (item) => item.type];
const name: Column = ["Name", 5, (item) => defangUrls(item.name)];
const added: Column = ["Added", 1.2, (item) => formatDay(item.date_added)];

const TABLES: [heading: string, kind: ItemKind, columns: Column[]][] = [
  [
    "Indicators",
    "indicator",
    [
      type,
      ["Value", 5, (item) => defang(item.type, item.name)],
      ["Verdict", 1.2, (item) => item.verdict ?? "malicious"],
      ["Rating", 0.8, (item) => item.rating],
      ["Confidence", 1.2, (item) => item.confidence],
    ],
  ],
  ["Groups", "group", [type, name, added]],
  ["Tasks", "task", [name, ["Status", 2, (item) => taskFieldsOf(item).status], added]],
  ["Victims", "victim", [name, added]],
  ["Victim assets", "victimAsset", [type, name]],
  ["Adversary assets", "adversaryAsset", [type, name]],
];

function neighbours(scope: Scope, group: ItemRow, kind: ItemKind): Selection {
  return {
    kind,
    active: true,
    conditions: [kind === "adversaryAsset" ? assetsOf(group.id) : linkedTo(scope, group.id)],
  };
}

function tableOf(scope: Scope, selection: Selection, columns: Column[]): PdfBlock {
  async function* rows() {
    for await (const items of itemChunks(scope, selection)) {
      for (const item of items) yield columns.map(([, , cell]) => String(cell(item) ?? ""));
    }
  }
  return { kind: "table", columns: columns.map(([heading, width]) => ({ heading, width })), rows: rows() };
}

const names = (named: readonly { name: string }[] = []) => named.map((one) => one.name).join(", ");
const inWords = (field: string) =>
  field.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`).replace(/^./, (first) => first.toUpperCase());

/** The pages are marked with the highest level of anything on them. */
function markingFor(level: number, labels: LabelRow[]): string | undefined {
  return level > 0
    ? TLP_LABELS.find((label) => label.level === level)?.name
    : labels.find((label) => findTlpLabel(label.name))?.name;
}

async function documentOf(scope: Scope, group: VisibleItem): Promise<PdfDocument> {
  const labels = (await labelsOf(scope, [group])).get(group.id) ?? [];
  const attributes = (await attributesOf(scope, [group])).get(group.id) ?? [];
  const attributeLabels = await attributeLabelsOf(scope, [group]);
  const { header, body, ...fields } = shownFields(group);
  const facts = { type: group.type, owner: scope.owner.name, added: formatSeconds(group.date_added), ...fields };
  const details = {
    ...facts,
    tags: names((await tagsOf(scope, [group])).get(group.id)),
    securityLabels: names(labels),
  };
  const sections: PdfSection[] = [
    {
      heading: "Details",
      blocks: [
        {
          kind: "fields",
          rows: Object.entries(details).flatMap(([field, value]) =>
            value === "" ? [] : [[inWords(field), [value].flat().join(", ")]],
          ),
        },
      ],
    },
    ...Object.entries({ Header: header, Body: body }).map(
      ([heading, text]): PdfSection => ({
        heading,
        blocks: text ? [{ kind: "paragraph", text: defangUrls(String(text)) }] : [],
      }),
    ),
    {
      heading: "Attributes",
      blocks: [
        {
          kind: "fields",
          rows: attributes.map(({ id, type, value }) => [
            [type, names(attributeLabels.get(id))].filter(Boolean).join("\n"),
            defangUrls(value),
          ]),
        },
      ],
    },
  ];
  let level = attributes.reduce((highest, attribute) => Math.max(highest, attribute.level), group.level);
  for (const [heading, kind, columns] of TABLES) {
    sections.push({ heading, blocks: [tableOf(scope, neighbours(scope, group, kind), columns)] });
    level = Math.max(level, await highestLevel(scope, neighbours(scope, group, kind)));
  }
  const footer = `${scope.owner.name}, ${formatDay(Date.now())}`;
  return { title: defangUrls(group.name), subtitle: group.type, marking: markingFor(level, labels), footer, sections };
}

const { paths, ref, locate } = placeOf(groups);

export const groupPdfRoute = route({
  method: "GET",
  path: `${paths.one}/pdf`,
  summary: "Download the group as a PDF",
  returns: fileOfType("application/pdf"),
  locate,
  async handle(call) {
    const scope = outbound(call.scope);
    const group = await findItem(scope, ref(call));
    return download(writePdf(await documentOf(scope, group)), "application/pdf", `${group.name}.pdf`);
  },
});
