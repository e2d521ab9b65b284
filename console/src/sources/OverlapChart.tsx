import { Table, Text } from "@mantine/core";
import type { SourceScore } from "../../../src/features/source-report/schema.ts";
import { number } from "../lib/format.ts";
import { Panel } from "../ui/Panel.tsx";

const MOST_SOURCES = 12;
/** The strongest shade, in percent. The text stays readable on it in both colour schemes. */
const DEEPEST = 45;

function percent(share: number): string {
  if (share > 0 && share < 0.01) return "<1%";
  return share > 0.99 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`;
}

function Cell({ row, column }: { row: SourceScore; column: SourceScore }) {
  if (row === column) return <Table.Td ta="center">–</Table.Td>;
  // Each source names only those that it shares the most with, so both are asked.
  const shared = (one: SourceScore, other: SourceScore) => one.overlaps.find(({ name }) => name === other.name)?.count;
  const count = shared(row, column) ?? shared(column, row) ?? 0;
  const shade = count > 0 ? 5 + ((DEEPEST - 5) * count) / row.live : 0;
  return (
    <Table.Td
      ta="center"
      title={`${number(count)} of the ${number(row.live)} in ${row.name} are also in ${column.name}`}
      style={{ background: `color-mix(in srgb, var(--mantine-primary-color-filled) ${shade}%, transparent)` }}
    >
      {percent(count / row.live)}
    </Table.Td>
  );
}

/** A heat map of the largest sources. It is a table, so that a screen reader can read it too. */
export function OverlapChart({ scores }: { scores: readonly SourceScore[] }) {
  const live = scores.filter((score) => score.live > 0);
  const shown = live.slice(0, MOST_SOURCES);
  if (shown.length < 2) return null;
  return (
    <Panel title="Overlap" padded>
      <Text c="dimmed" mb="xs">
        How much of each row's source is also in each column's. The darker the cell, the less the first adds to the
        second.
        {live.length > shown.length && ` These are the ${MOST_SOURCES} largest sources.`}
      </Text>
      <Table.ScrollContainer minWidth={(shown.length + 2) * 70} type="native" tabIndex={0}>
        <Table aria-label="Overlap" layout="fixed" withColumnBorders tabularNums>
          <Table.Thead>
            <Table.Tr>
              <Table.Th w={140}>Source</Table.Th>
              {shown.map(({ name }) => (
                <Table.Th key={name} scope="col" ta="center" title={name}>
                  <Text inherit truncate>
                    {name}
                  </Text>
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {shown.map((row) => (
              <Table.Tr key={row.name}>
                <Table.Th scope="row" title={row.name}>
                  <Text inherit truncate>
                    {row.name}
                  </Text>
                </Table.Th>
                {shown.map((column) => (
                  <Cell key={column.name} row={row} column={column} />
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Panel>
  );
}
