// What stayed behind, and what becomes of the copies that are withdrawn.
import type { Publication, WithdrawnCopy } from "../../../src/client/publications.ts";
import { FATE_WORDS, LEFT_OUT_WORDS } from "../../../src/values/terms/publishing.ts";
import { type Kind, shownName } from "../items/item.ts";
import { PagedTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Panel } from "../ui/Panel.tsx";

interface Row extends Pick<WithdrawnCopy, "kind" | "type" | "name"> {
  part?: string;
  outcome: string;
}

const cell = ({ kind, type, name, part, outcome }: Row) => (
  <>
    <div>
      <bdi className={kind === "indicator" ? "value" : undefined}>{shownName({ kind: kind as Kind, type, name })}</bdi>
      {part && `, its ${part}`}
    </div>
    <Muted>{outcome}</Muted>
  </>
);

const Outcomes = ({ title, rows }: { title: string; rows: Row[] }) =>
  rows.length > 0 && (
    <Panel title={title} count={rows.length}>
      <PagedTable
        label={title}
        rows={rows}
        size={10}
        rowKey={(_row, index) => index}
        columns={[
          { title: "Item and outcome", fills: true, cell },
          { title: "Type", cell: ({ type }) => <Muted>{type}</Muted> },
        ]}
      />
    </Panel>
  );

export const Withdrawn = ({ title, copies = [] }: { title: string; copies?: WithdrawnCopy[] }) => (
  <Outcomes title={title} rows={copies.map((copy) => ({ ...copy, outcome: FATE_WORDS[copy.fate] }))} />
);

export const LeftBehind = ({ items = [] }: { items: Publication["leftBehind"] }) => (
  <Outcomes
    title="Left behind"
    rows={items.map((item) => ({ ...item, part: item.attributeType, outcome: LEFT_OUT_WORDS[item.reason] }))}
  />
);
