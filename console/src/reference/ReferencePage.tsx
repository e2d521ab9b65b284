import { Accordion, Badge, Group, Select, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { request } from "../api/http.ts";
import { useAddress } from "../lib/address.ts";
import { DownloadButton } from "../ui/buttons.tsx";
import { Hint } from "../ui/Empty.tsx";
import { TextFilter } from "../ui/filters.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { EndpointDetails } from "./EndpointDetails.tsx";
import { type Endpoint, endpointsOf, type OpenApi } from "./openapi.ts";
import { Signing } from "./Signing.tsx";

const METHOD_COLORS: Record<string, string> = { GET: "indigo", POST: "teal", PUT: "yellow", DELETE: "red" };

function Endpoints({ document, endpoints }: { document: OpenApi; endpoints: Endpoint[] }) {
  const [open, setOpen] = useState<string | null>(null);
  return (
    <Accordion
      value={open}
      onChange={setOpen}
      transitionDuration={0}
      styles={{ item: { borderColor: "var(--line)" }, content: { padding: 0 }, label: { paddingBlock: 8 } }}
    >
      {endpoints.map((endpoint) => {
        const { method, path, summary } = endpoint;
        // It becomes part of an id, which must hold no space.
        const key = method + path;
        return (
          <Accordion.Item key={key} value={key}>
            <Accordion.Control>
              <Group gap="sm" wrap="nowrap" align="start">
                <Badge color={METHOD_COLORS[method]} w={64} flex="none" fw={600}>
                  {method}
                </Badge>
                <div>
                  <Text className="value prose">{path}</Text>
                  <Text size="xs" c="dimmed">
                    {summary}
                  </Text>
                </div>
              </Group>
            </Accordion.Control>
            <Accordion.Panel>
              {open === key && <EndpointDetails document={document} endpoint={endpoint} />}
            </Accordion.Panel>
          </Accordion.Item>
        );
      })}
    </Accordion>
  );
}

function Reference({ document }: { document: OpenApi }) {
  const [{ q = "", topic: wanted }, change] = useAddress();
  const all = endpointsOf(document);
  const topics = [...new Set(all.map(({ topic }) => topic))];
  const words = q.toLowerCase().split(" ").filter(Boolean);
  const topic = words.length > 0 ? null : (wanted ?? topics[0]);
  const shown = all.filter((one) =>
    topic
      ? one.topic === topic
      : words.every((word) => `${one.method} ${one.path} ${one.summary}`.toLowerCase().includes(word)),
  );
  return (
    <>
      <Group gap="xs">
        <Select
          aria-label="Topic"
          placeholder="Every topic"
          data={topics}
          value={topic}
          allowDeselect={false}
          maxDropdownHeight={420}
          onChange={(picked) => change({ topic: picked ?? undefined, q: undefined })}
        />
        <TextFilter label="Find a route" value={q} onChange={(q) => change({ q })} />
      </Group>
      <Panel title={topic ?? "Routes"} count={shown.length}>
        {shown.length > 0 ? (
          <Endpoints document={document} endpoints={shown} />
        ) : (
          <Hint>No route has all of these words in its path or summary.</Hint>
        )}
      </Panel>
    </>
  );
}

export function ReferencePage() {
  const document = useQuery({
    queryKey: ["openapi"],
    queryFn: () => request<OpenApi>("GET", "/openapi.json"),
    staleTime: "static",
  });
  return (
    <Page
      title="API reference"
      lead="Whatever the console does, a script can do with an API key."
      actions={<DownloadButton href="/openapi.json">OpenAPI document</DownloadButton>}
    >
      <Signing />
      <Loaded query={document}>{(loaded) => <Reference document={loaded} />}</Loaded>
    </Page>
  );
}
