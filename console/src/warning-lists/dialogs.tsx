import { Stack, Text } from "@mantine/core";
import type { WarningList } from "../../../src/client/lists.ts";
import type * as schema from "../../../src/features/warning-lists/schema.ts";
import type { ResultOf } from "../../../src/values/entities.ts";
import { WARNING_LIST_TYPES } from "../../../src/values/warnings/list-types.ts";
import { path, type Query, request } from "../api/http.ts";
import { OPTION_LABELS } from "../api/wording.ts";
import { lossesNotice } from "../block-lists/Losses.tsx";
import { dropsHeadersField, withHeaderLines } from "../feeds/dialogs.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import type { FormSpec } from "../forms/Form.tsx";
import { type Field, filled, textOf, type Values } from "../forms/field.ts";
import { rejectedColumns } from "../imports/JobReport.tsx";
import { descriptionField, nameField } from "../items/fields.ts";
import { counted } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { PagedTable } from "../ui/DataTable.tsx";
import { notifyDone } from "../ui/notify.ts";

type Answer = Required<ResultOf<typeof schema.WarningList>>;

export const warningListPath = ({ name }: { name: string }) => path`/warningLists/${name}`;

const typeField: Field = {
  name: "type",
  label: OPTION_LABELS.type,
  kind: "select",
  options: WARNING_LIST_TYPES,
  placeholder: "Told from the entries",
  half: true,
};
const everyField: Field = { name: "every", label: "Fetch every", required: true, placeholder: "1d", half: true };
const entriesField: Field = {
  name: "entries",
  label: "Entries, one per line",
  kind: "code",
  required: true,
  placeholder: "192.0.2.1 # our gateway\n198.51.100.10-198.51.100.20\nour-firm.example",
};
const headerField: Field = {
  name: "header",
  label: "Headers, one per line",
  kind: "code",
  secret: true,
  placeholder: "Auth-Key: 123",
};

const REPLACED = "All its entries will be replaced.";

interface Sending {
  target: string;
  body: object;
  query?: Query;
  /** What becomes of a list of the same name, if the user may not expect one. */
  ifExisting?: string;
}

const typedEntries = (name: string, { entries, ...values }: Values): Sending => ({
  target: `${warningListPath({ name })}/entries`,
  body: { ...filled(values), entries: [textOf(entries)] },
});

const Rejected = ({ answer: { rejected, rejectedCount } }: { answer: Answer }) => (
  <Stack gap="xs">
    <Text>{counted(rejectedCount, "line")} would protect nothing. The others are in force.</Text>
    <PagedTable
      label="Rejected lines"
      rows={rejected}
      columns={rejectedColumns}
      rowKey={(_, index) => index}
      size={8}
    />
  </Stack>
);

export function useWarningListDialogs() {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const post = (target: string, body?: object, query?: Query) => request<Answer>("POST", api.url(target, query), body);

  function tell(answer: Answer, verb: string) {
    const { name, count } = answer.warningList;
    notifyDone(`${verb} ${name}, with ${counted(count, "entry", "entries")}.`);
    if (answer.rejectedCount > 0) dialogs.show("Some lines were rejected", () => <Rejected answer={answer} />);
  }

  /** Before the form stores anything, it says what would leave the block lists, and whether a list would be replaced. */
  function saving(requestFor: (values: Values) => Sending): Pick<FormSpec, "review" | "submit"> {
    return {
      async review(values) {
        const { target, body, query, ifExisting } = requestFor(values);
        const { warningList, replaced, removedFromLists } = await post(target, body, { ...query, dryRun: true });
        if (!replaced || !ifExisting) return lossesNotice(removedFromLists);
        return (
          <>
            <Text>
              There is a warning list called {warningList.name}. {ifExisting}
            </Text>
            {lossesNotice(removedFromLists)}
          </>
        );
      },
      async submit(values) {
        const { target, body, query } = requestFor(values);
        tell(await post(target, body, query), "Saved");
      },
    };
  }

  return {
    async upload(file: File) {
      const { review, submit } = saving(() => ({
        target: "/warningLists",
        body: file,
        query: { fileName: file.name },
        ifExisting: REPLACED,
      }));
      const lead = await review?.({}, {});
      if (lead)
        dialogs.confirm(`Add ${file.name}?`, <Stack gap="xs">{lead}</Stack>, "Add the warning list", () =>
          submit({}, {}),
        );
      else await submit({}, {});
    },
    typeIn: () =>
      dialogs.form("Type in a warning list", {
        fields: [{ ...nameField, half: true }, typeField, entriesField],
        action: "Save",
        ...saving(({ name, ...values }) => ({
          ...typedEntries(textOf(name), values),
          ifExisting: "These entries will be added to it.",
        })),
      }),
    addEntries: ({ name }: WarningList) =>
      dialogs.form(`Add entries to ${name}`, {
        fields: [entriesField],
        action: "Add the entries",
        ...saving((values) => typedEntries(name, values)),
      }),
    addFromUrl: () =>
      dialogs.form("Fetch a warning list", {
        fields: [
          {
            name: "url",
            label: "Address",
            required: true,
            secret: true,
            placeholder: "https://lists.example/known-good.json",
          },
          { name: "name", label: "Name", placeholder: "The name in the file" },
          everyField,
          typeField,
          headerField,
        ],
        initial: { every: "1d" },
        action: "Fetch and add",
        ...saving((values) => ({
          target: "/warningListSources",
          body: filled(withHeaderLines(values)),
          ifExisting: REPLACED,
        })),
      }),
    refresh: (list: WarningList) =>
      dialogs.form(`Fetch ${list.name} now?`, {
        fields: [
          {
            name: "force",
            label: OPTION_LABELS.force,
            kind: "switch",
            hint: "Accepts an answer that looks broken, or is much shorter than the list.",
          },
        ],
        action: "Fetch",
        async submit({ force }) {
          const answer = await post(`${warningListPath(list)}/refresh`, undefined, { force: Boolean(force) });
          tell(answer, answer.replaced ? "Updated" : "Nothing has changed in");
        },
      }),
    edit: (list: WarningList) =>
      dialogs.form("Edit the warning list", {
        fields: [
          nameField,
          descriptionField,
          // The stored address and headers may hold keys, so they are never shown again.
          ...(list.url
            ? [
                { name: "url", label: "Address", secret: true, placeholder: `Unchanged: ${list.url}` },
                everyField,
                { ...headerField, placeholder: "Unchanged" },
                dropsHeadersField,
              ]
            : []),
        ],
        stored: { name: list.name, description: list.description, every: list.every },
        action: "Save",
        submit: (changes) =>
          api.put(warningListPath(list), { ...withHeaderLines(filled(changes)), description: changes.description }),
      }),
    remove: (list: WarningList) =>
      dialogs.confirm(
        `Remove ${list.name}?`,
        "Indicators that only this list kept off the block lists will be on them at once.",
        "Remove the warning list",
        () => api.delete(warningListPath(list)),
      ),
  };
}
