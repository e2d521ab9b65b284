import { Anchor, Group, Mark, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Fragment, useState } from "react";
import type { SearchPage, SearchResult } from "../../../src/client/search.ts";
import { DAY } from "../../../src/values/time.ts";
import { request, withQuery } from "../api/http.ts";
import { hrefOf } from "../items/item.ts";
import { counted } from "../lib/format.ts";
import { hasProfile, profileHref } from "../profiles/links.tsx";
import { useSession } from "../session/session.tsx";
import { Pager } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { ChoiceFilter } from "../ui/filters.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { OwnerLink } from "../ui/OwnerLink.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";

const PAGE_SIZE = 20;
const DAYS_BY_PERIOD: Record<string, number> = { "Last day": 1, "Last week": 7, "Last month": 30, "Last year": 365 };

interface View {
  page: number;
  type?: string;
  period?: string;
}

export function useWordSearch(words: string) {
  const [view, setView] = useState<View>({ page: 1 });
  const { page, type, period = "" } = view;
  const query = useQuery({
    queryKey: ["words", words, view],
    queryFn({ signal }) {
      const days = DAYS_BY_PERIOD[period];
      const since = days && new Date(Date.now() - days * DAY).toISOString();
      const paging = { resultStart: (page - 1) * PAGE_SIZE, resultLimit: PAGE_SIZE };
      const address = withQuery("/console/api/search", { q: words, type, since, ...paging });
      return request<SearchPage>("GET", address, undefined, signal);
    },
    placeholderData: keepPreviousData,
  });
  return { query, view, setView, isFiltered: Boolean(type || period) };
}

function Marked({ result: { snippet, highlights } }: { result: SearchResult }) {
  return (
    <bdi>
      {highlights.map(({ start, end }, index) => (
        <Fragment key={start}>
          {snippet.slice(highlights[index - 1]?.end ?? 0, start)}
          <Mark>{snippet.slice(start, end)}</Mark>
        </Fragment>
      ))}
      {snippet.slice(highlights.at(-1)?.end ?? 0)}
    </bdi>
  );
}

function Result({ result }: { result: SearchResult }) {
  const { id, kind, type, name, ownerName, dateAdded, foundIn } = result;
  return (
    <div>
      <Group gap="2px 12px" align="baseline">
        <Anchor
          component={OwnerLink}
          to={hasProfile(type) ? profileHref(id) : hrefOf(kind, id)}
          fw={600}
          className="prose"
        >
          {foundIn === "Name" ? <Marked result={result} /> : <bdi>{name}</bdi>}
        </Anchor>
        <Text size="xs" c="dimmed" className="prose">
          {type} · {ownerName} · added <Time at={dateAdded} />
        </Text>
      </Group>
      {foundIn !== "Name" && (
        <Text className="prose" mt={2}>
          <Text span inherit c="dimmed">
            {foundIn}:{" "}
          </Text>
          <Marked result={result} />
        </Text>
      )}
    </div>
  );
}

/** The groups, tasks and victims that hold the words. */
export function WordResults({ search: { query, view, setView } }: { search: ReturnType<typeof useWordSearch> }) {
  const types = [...useSession().catalog.groupTypes.map(({ name }) => name), "Task", "Victim"];
  const { resultCount, pendingCount } = query.data ?? {};
  const filters = (
    <>
      <ChoiceFilter
        label="Type"
        value={view.type}
        options={types}
        onChange={(type) => setView({ ...view, type, page: 1 })}
      />
      <ChoiceFilter
        label="Added"
        value={view.period}
        options={Object.keys(DAYS_BY_PERIOD)}
        onChange={(period) => setView({ ...view, period, page: 1 })}
      />
    </>
  );
  return (
    <Panel title="Found by their words" count={resultCount} actions={filters}>
      {pendingCount && (
        <Hint>{counted(pendingCount, "item is", "items are")} still being indexed, and may be missing.</Hint>
      )}
      <Loaded query={query}>
        {({ result }) =>
          result.length === 0 ? (
            <Hint>No group, task or victim holds all of these words. End a word with * to match its start.</Hint>
          ) : (
            <div className="rows" aria-busy={query.isPlaceholderData}>
              {result.map((one) => (
                <Result key={one.id} result={one} />
              ))}
            </div>
          )
        }
      </Loaded>
      <Pager
        page={view.page}
        size={PAGE_SIZE}
        total={resultCount}
        setPage={(page) => setView({ ...view, page })}
        brief
      />
    </Panel>
  );
}
