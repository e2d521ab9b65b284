import { Text } from "@mantine/core";
import type { TaxiiCollection } from "../../../src/client/intake.ts";
import { request } from "../api/http.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { textOf, type Values } from "../forms/field.ts";
import { useOwner } from "../session/owner.tsx";
import { SmallButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, PagedTable } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { useFeedDialogs } from "./dialogs.ts";

function headerFor({ user, password }: Values): string | undefined {
  const bytes = new TextEncoder().encode(`${textOf(user)}:${textOf(password)}`);
  return user ? `Authorization: Basic ${btoa(String.fromCharCode(...bytes))}` : undefined;
}

function Collections({ found, choose }: { found: TaxiiCollection[]; choose(collection: TaxiiCollection): void }) {
  const columns: Column<TaxiiCollection>[] = [
    {
      title: "Collection",
      fills: true,
      cell: ({ title, description }) => (
        <div className="prose">
          {title}
          <Text size="xs" c="dimmed" lineClamp={2}>
            {description}
          </Text>
        </div>
      ),
    },
    actionsColumn((one) =>
      one.canRead ? <SmallButton onClick={() => choose(one)}>Add as a feed</SmallButton> : <Muted>Not readable</Muted>,
    ),
  ];
  if (found.length === 0) return <Hint>The server shows no collection to this user.</Hint>;
  return <PagedTable label="Collections" rows={found} size={10} columns={columns} rowKey={({ url }) => url} />;
}

export function useBrowseDialog() {
  const [{ api }, dialogs, { add }] = [useOwner(), useDialogs(), useFeedDialogs()];
  return () =>
    dialogs.form("Browse a TAXII server", {
      fields: [
        { name: "url", label: "Address", required: true, secret: true, placeholder: "https://taxii.example/taxii2/" },
        { name: "user", label: "User name", half: true, autoComplete: "off" },
        { name: "password", label: "Password", kind: "password", half: true, autoComplete: "off" },
      ],
      action: "Show its collections",
      async submit(values) {
        const header = headerFor(values);
        const body = { url: values.url, header: header && [header] };
        const { collection: found } = await request<{ collection: TaxiiCollection[] }>(
          "POST",
          api.url("/taxiiCollections"),
          body,
        );
        dialogs.show("Collections", (close) => (
          <Collections
            found={found}
            choose={({ title, url }) => {
              close();
              add({ name: title, url, header, more: header !== undefined });
            }}
          />
        ));
      },
    });
}
