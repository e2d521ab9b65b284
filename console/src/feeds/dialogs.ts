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

export const feedPath = ({ name }: { name: string }) => path`/feeds/${name}`;

export const withHeaderLines = ({ header, ...values }: Values): Values => ({
  ...values,
  header: textOf(header)
    .split("\n")
    .filter((line) => line.trim()),
});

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
        placeholder: feed ? `Unchanged: ${feed.url}` : "https://feeds.example/addresses.txt",
      },
      ...markingFields,
      { name: "more", label: "Headers, and how to read it", kind: "switch" },
      ...(values.more
        ? [
            {
              name: "header",
              label: "Headers, one per line",
              kind: "code",
              placeholder: feed?.headerNames?.length ? `Unchanged: ${feed.headerNames.join(", ")}` : "Auth-Key: 123",
            } as const,
            ...readingFields(catalog),
          ]
        : []),
    ];
  return {
    add: () =>
      dialogs.form("New feed", {
        fields: fieldsFor(),
        initial: { every: "1h" },
        action: "Add the feed and run it",
        async submit(values) {
          const feed = await api.post<Feed>("/feeds", filled(withHeaderLines(values)));
          await api.post(`${feedPath(feed)}/runs`);
          await navigate(feedPath(feed));
        },
      }),
    edit(feed: Feed) {
      const { lastRun: _run, url: _masked, ...initial } = feed;
      dialogs.form("Edit the feed", {
        fields: fieldsFor(feed),
        initial,
        action: "Save",
        async submit(values) {
          const removed = optionFields
            .filter(({ name }) => name in values && isEmpty(values[name]))
            .map(({ name }) => [name, null]);
          const saved = await api.put<Feed>(feedPath(feed), {
            ...filled(withHeaderLines(values)),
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
