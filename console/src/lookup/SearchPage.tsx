import { Group, Text, Textarea } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Lookup } from "../../../src/client/lists.ts";
import { counted } from "../lib/format.ts";
import { useWordSearch, WordResults } from "../search/WordResults.tsx";
import { useSession } from "../session/session.tsx";
import { MainButton } from "../ui/buttons.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Page } from "../ui/Page.tsx";
import { lookUp } from "./lookup.ts";
import { StartingWith } from "./StartingWith.tsx";
import { useSearch } from "./search-text.ts";
import { Verdicts } from "./Verdicts.tsx";

function SearchForm({ text, search }: { text: string; search(text: string): void }) {
  const [draft, setDraft] = useState(text);
  return (
    <Group align="end" gap="xs">
      <Textarea
        flex={1}
        aria-label="Text to search for"
        placeholder={"Voodoo Bear\n198.51.100.7\nhxxps://login[.]bad[.]example/reset\n…or a whole page of a report"}
        autosize
        minRows={text ? 1 : 6}
        maxRows={6}
        spellCheck={false}
        classNames={{ input: "value" }}
        value={draft}
        onChange={({ target }) => setDraft(target.value)}
        onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && search(draft)}
      />
      <MainButton icon={IconSearch} onClick={() => search(draft)}>
        Search
      </MainButton>
    </Group>
  );
}

const LONGEST_NAME = 500;

/** What one line finds besides its values. If those are all that it finds, nothing is shown. */
function ByName({ text, values }: { text: string; values: Lookup[] }) {
  const search = useWordSearch(text);
  const { data, isError } = search.query;
  const shown = [...values.flatMap(({ matches }) => matches), ...(data?.result ?? [])].map(({ id }) => id);
  const showsWords = values.length === 0 || search.isFiltered || isError || Boolean(data?.resultCount);
  return (
    <>
      {showsWords && <WordResults search={search} />}
      {values.length < 2 && (data || isError) && <StartingWith text={text} known={shown} />}
    </>
  );
}

function Results({ text }: { text: string }) {
  const { maxLookupValues } = useSession().catalog;
  const findings = useQuery({ queryKey: ["lookup", text], queryFn: () => lookUp(text, maxLookupValues) });
  const isOneLine = !/[\r\n]/.test(text) && text.length <= LONGEST_NAME;
  return (
    <Loaded query={findings}>
      {({ values, unread }) => (
        <>
          <Verdicts values={values} />
          {isOneLine && <ByName text={text} values={values} />}
          {!isOneLine && unread.length > 0 && (
            <details>
              <Text component="summary" c="dimmed">
                {counted(unread.length, "line")} held no value that could be recognised
              </Text>
              <Text className="prose value" mt="xs">
                {unread.join("\n")}
              </Text>
            </details>
          )}
        </>
      )}
    </Loaded>
  );
}

export function SearchPage() {
  const [text, search] = useSearch();
  return (
    <Page title="Search" lead="Looks in every owner that you can read. Nothing that you paste is contacted or stored.">
      <SearchForm key={`form ${text}`} text={text} search={search} />
      {text && <Results key={text} text={text} />}
    </Page>
  );
}
