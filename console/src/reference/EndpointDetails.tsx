import { Stack, Text, Title } from "@mantine/core";
import { type Column, DataTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { type Endpoint, type FieldRow, fieldRows, type OpenApi, type Payload, resolve, typeName } from "./openapi.ts";

const columns: Column<FieldRow>[] = [
  {
    title: "Name",
    cell: ({ name, depth, required }) => (
      <Text inherit pl={depth * 16} miw="12rem">
        <span className="value">{name}</span>{" "}
        {required && (
          <Text span size="xs" c="dimmed">
            required
          </Text>
        )}
      </Text>
    ),
  },
  {
    title: "Type and meaning",
    fills: true,
    cell: ({ type, description }) => (
      <>
        <Muted>
          <span className="value">{type}</span>
        </Muted>{" "}
        {description}
      </>
    ),
  },
];

function Part({ title, note, rows }: { title: string; note?: string; rows: FieldRow[] }) {
  return (
    <div>
      <Title order={3} px="md">
        {title}
      </Title>
      {note && (
        <Text c="dimmed" px="md">
          {note}
        </Text>
      )}
      {rows.length > 0 && <DataTable label={title} rows={rows} columns={columns} rowKey={(_row, index) => index} />}
    </div>
  );
}

function PayloadPart({ document, title, payload }: { document: OpenApi; title: string; payload: Payload }) {
  const { description, content = {} } = resolve(document, payload);
  const [first] = Object.values(content);
  const note = [Object.keys(content).join(", "), description, first?.schema?.description].filter(Boolean).join(" · ");
  return <Part title={title} note={note} rows={fieldRows(document, first?.schema)} />;
}

export function EndpointDetails({ document, endpoint }: { document: OpenApi; endpoint: Endpoint }) {
  const { description, parameters = [], requestBody, responses = {} } = endpoint;
  const rows = parameters
    .map((parameter) => resolve(document, parameter))
    .map(({ name, required, description, schema, in: place }) => ({
      name,
      required,
      depth: 0,
      type: `${typeName(schema)}, in the ${place}.`,
      description: description ?? schema?.description,
    }));
  const [, answer] = Object.entries(responses).find(([status]) => status.startsWith("2")) ?? [];
  return (
    <Stack py="sm">
      {description && (
        <Text px="md" className="prose">
          {description}
        </Text>
      )}
      {rows.length > 0 && <Part title="Parameters" rows={rows} />}
      {requestBody && <PayloadPart document={document} title="Body" payload={requestBody} />}
      {answer && <PayloadPart document={document} title="Answer" payload={answer} />}
    </Stack>
  );
}
