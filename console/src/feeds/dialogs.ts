import { useNavigate } from "react-router";
import type { Feed } from "../../../src/client/intake.ts";
import type { ListRemoval } from "../../../src/client/lists.ts";
import { path } from "../api/http.ts";
import { lossesNotice } from "../block-lists/Losses.tsx";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, filled, isEmpty, textOf, type Values } from "../forms/field.ts";
import { markingFields, readingFields } from "../imports/options.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { notifyFailure } from "../ui/notify.ts";

export const feedPath = ({ name }: { name: string }) => path`/feeds/${name}`;

/** Headers that are left empty stay as they are, since the stored ones are never shown. */
export function withHeaderLines({ header, dropsHeaders, ...values }: Values): Values {
  const lines = textOf(header)
    .split("\n")
    .filter((line) => line.trim());
  return lines.length > 0 || dropsHeaders ? { ...values, header: lines } : values;
}

export const dropsHeadersField: Field = { name: "dropsHeaders", label: "Remove the stored headers", kind: "switch" };

const editableIn = ({ lastRun: _run, url: _masked, ...values }: Feed): Values => values;

export function useFeedDialogs() {
  const { api } = useOwner();
  const { catalog } = useSession();
  const dialogs = useDialogs();
  const navigate = useNavigate();
  const optionFields = [...markingFields, ...readingFields(catalog)];
  // The stored address and headers may hold keys, so they are never shown again.
  const fieldsFor =
    (feed?: Feed) =>
    (values: Values): Field[] => [
      { name: "name", label: "Name", required: true, half: true },
      { name: "every", label: "Fetch every", required: true, placeholder: "1h", half: true },
      {
        name: "url",
        label: "Address",
        required: !feed,
        secret: true,
        placeholder: feed ? `Unchanged: ${feed.url}` : "https://feeds.example/addresses.txt",
        hint: "A file, a TAXII 2.1 collection or a MISP feed. For a MISP server, give the format misp-server.",
      },
      ...markingFields,
      { name: "more", label: "Headers, and how to read it", kind: "switch" },
      ...(values.more
        ? [
            {
              name: "header",
              label: "Headers, one per line",
              kind: "code",
              secret: true,
              placeholder: feed?.headerNames?.length ? `Unchanged: ${feed.headerNames.join(", ")}` : "Auth-Key: 123",
            } as const,
            ...(feed?.headerNames?.length ? [dropsHeadersField] : []),
            ...readingFields(catalog),
          ]
        : []),
    ];
  return {
    add: (initial?: Values) =>
      dialogs.form("New feed", {
        fields: fieldsFor(),
        initial: { every: "1h", ...initial },
        draftId: textOf(initial?.name),
        action: "Add the feed and run it",
        async submit(values) {
          const feed = await api.post<Feed>("/feeds", filled(withHeaderLines(values)));
          // The feed is saved either way, and its page has a button to run it.
          await api.post(`${feedPath(feed)}/runs`).catch(notifyFailure);
          await navigate(feedPath(feed));
        },
      }),
    edit(feed: Feed) {
      dialogs.form("Edit the feed", {
        fields: fieldsFor(feed),
        stored: editableIn(feed),
        latest: () => api.one<Feed>("GET", feedPath(feed)).then(editableIn),
        action: "Save",
        async submit(changes) {
          const removed = optionFields
            .filter(({ name }) => name in changes && isEmpty(changes[name]))
            .map(({ name }) => [name, null]);
          const saved = await api.put<Feed>(feedPath(feed), {
            ...withHeaderLines(filled(changes)),
            ...Object.fromEntries(removed),
          });
          await navigate(feedPath(saved), { replace: true });
        },
      });
    },
    remove: (feed: Feed) =>
      dialogs.form(`Remove the feed ${feed.name}?`, {
        lead: "Its values are withdrawn. Those that no other source claims become inactive.",
        fields: [
          {
            name: "undo",
            label: "Also take back all that it brought",
            kind: "switch",
            hint: "Its tags, labels and links go too, and the values that only it gave are deleted.",
          },
        ],
        action: "Remove the feed",
        danger: true,
        review: () => api.one<ListRemoval[]>("GET", `${feedPath(feed)}/removalForecast`).then(lossesNotice),
        async submit({ undo }) {
          await api.delete(feedPath(feed), { undo: Boolean(undo) });
          await navigate("/feeds", { replace: true });
        },
      }),
  };
}
