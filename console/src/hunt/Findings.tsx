import { SimpleGrid, Text } from "@mantine/core";
import { IconShieldCheck } from "@tabler/icons-react";
import type { IndicatorHits } from "../../../src/formats/logs/hit-summary.ts";
import type { Hit } from "../../../src/formats/logs/hunt.ts";
import { defang } from "../../../src/values/indicators/defang.ts";
import { ItemLink } from "../items/ItemLink.tsx";
import { bytes, counted, number } from "../lib/format.ts";
import { Rating } from "../ui/badges.tsx";
import { type Column, PagedTable } from "../ui/DataTable.tsx";
import { Empty, Hint } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { IndicatorValue } from "../ui/IndicatorValue.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Stat } from "../ui/Stat.tsx";
import { Time } from "../ui/Time.tsx";
import { Warning } from "../ui/Warning.tsx";
import type { HuntResult } from "./hunt-files.ts";

function Names({ names }: { names: string[] }) {
  const more = names.length > 2 ? ` and ${number(names.length - 2)} more` : "";
  return (
    <Text inherit truncate maw="16rem" title={names.slice(0, 50).join(", ")}>
      {names.slice(0, 2).join(", ") + more}
    </Text>
  );
}

const INDICATOR_COLUMNS: Column<IndicatorHits>[] = [
  {
    title: "Indicator",
    fills: true,
    cell: ({ first: { indicator } }) => (
      <ItemLink item={{ ...indicator, kind: "indicator", name: indicator.summary }} />
    ),
  },
  { title: "Rating", cell: ({ first }) => <Rating value={first.rating} /> },
  { title: "Hits", numeric: true, cell: ({ count }) => number(count) },
  { title: "Clients", titled: true, cell: ({ clients }) => <Names names={[...clients]} /> },
  { title: "Behind it", cell: ({ first }) => <Names names={first.groups} /> },
  { title: "Sources", optional: true, cell: ({ first }) => <Names names={first.sources} /> },
  { title: "Last hit", optional: true, cell: ({ lastTime }) => <Time at={lastTime} exact /> },
];

const HIT_COLUMNS: Column<Hit>[] = [
  {
    title: "Value",
    fills: true,
    cell: ({ value }) => <IndicatorValue type={value.includes("://") ? "URL" : "Host"} value={value} />,
  },
  {
    title: "Matches",
    optional: true,
    cell: ({ indicator }) => <Names names={[defang(indicator.type, indicator.summary)]} />,
  },
  { title: "Client", titled: true, cell: ({ client }) => client },
  { title: "Time", cell: ({ time }) => <Time at={time} exact /> },
  { title: "Line", cell: ({ file, line }) => <Muted>{`${file.slice(-40)}:${line}`}</Muted> },
];

const MOST_PROBLEMS = 20;

export function Findings({ result, names }: { result: HuntResult; names: string[] }) {
  const { indicators, hits, hitCount, problems, hasIndicators } = result;
  const files = names.length === 1 ? names[0]?.slice(-40) : counted(names.length, "file");
  return (
    <>
      {problems.length > 0 && (
        <Warning title="The hunt was not whole">
          {problems
            .slice(0, MOST_PROBLEMS)
            .map(({ file, problem }) => `${file}: ${problem}`)
            .join("\n")}
          {problems.length > MOST_PROBLEMS && `\nThere were ${counted(problems.length, "problem")} in all.`}
        </Warning>
      )}
      {!hasIndicators && <Warning>There are no indicators to hunt for. Import some, or add a feed.</Warning>}
      <SimpleGrid cols={{ base: 1, xs: 3 }}>
        <Stat label="Hits" value={hitCount} note={`on ${counted(indicators.length, "indicator")}`} />
        <Stat label="Lines read" value={result.lines} note={`${bytes(result.bytes)} of ${files}`} />
        <Stat label="Left out" value={result.suppressed} note="warning-listed, excluded or not malicious" />
      </SimpleGrid>
      {hitCount === 0 && problems.length === 0 && hasIndicators && (
        <Panel>
          <Empty icon={IconShieldCheck} title="No hits">
            Every line was read, and none holds a malicious indicator.
          </Empty>
        </Panel>
      )}
      {hitCount > 0 && (
        <>
          <Panel title="Indicators, worst first" count={indicators.length}>
            <PagedTable
              label="Indicators that were hit"
              columns={INDICATOR_COLUMNS}
              rows={indicators}
              size={25}
              rowKey={({ first }) => first.indicator.id}
            />
          </Panel>
          <Panel title="Hits" count={hitCount}>
            <PagedTable label="Hits" columns={HIT_COLUMNS} rows={hits} size={50} rowKey={(_, index) => index} />
            {hits.length < hitCount && (
              <Hint>These are the first {number(hits.length)}. The command "threatkeep hunt --hits" lists all.</Hint>
            )}
          </Panel>
        </>
      )}
    </>
  );
}
