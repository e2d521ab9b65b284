import { Button, Group, Text } from "@mantine/core";
import type { Channel } from "../../../src/client/alerts.ts";
import { CLEARANCES } from "../../../src/values/access.ts";
import type { ChannelFormat } from "../../../src/values/terms/alerts.ts";
import { path } from "../api/http.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, filled, textOf, type Values } from "../forms/field.ts";
import { tlpName } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { Secret } from "../ui/Secret.tsx";
import { kindOptions } from "./kinds.ts";

export const FORMATS: Record<ChannelFormat, { label: string; hint: string }> = {
  json: { label: "Webhook", hint: "It is sent JSON, signed as Standard Webhooks has it." },
  slack: { label: "Slack", hint: "The address of an incoming webhook." },
  teams: { label: "Teams", hint: "The address of a workflow that starts when a Teams webhook request is received." },
  mail: { label: "Mail", hint: "One mail address. An instance administrator must have set smtpUrl." },
};

export const channelPath = ({ name }: Channel) => path`/channels/${name}`;

const fieldsFor =
  (channel?: Channel) =>
  ({ format }: Values): Field[] => [
    { name: "name", label: "Name", required: true, half: true },
    {
      name: "format",
      label: "Send to",
      kind: "select",
      required: true,
      half: true,
      options: Object.entries(FORMATS).map(([value, { label }]) => ({ value, label })),
    },
    {
      name: "url",
      label: "Address",
      required: !channel,
      secret: true,
      placeholder: channel ? `Unchanged: ${channel.url}` : format === "mail" ? "soc@example.com" : "https://…",
      hint: FORMATS[format as ChannelFormat]?.hint,
    },
    { name: "kinds", label: "Kinds of alert", kind: "selectMany", options: kindOptions, placeholder: "All kinds" },
    {
      name: "clearance",
      label: "Labelled at most",
      kind: "select",
      required: true,
      options: CLEARANCES.map((value) => ({ value, label: tlpName(value) })),
      hint: "Only a TLP:RED channel is told which clients contacted an indicator.",
    },
    ...(channel ? [{ name: "paused", label: "Paused: its alerts wait", kind: "switch" } as const] : []),
  ];

const editableIn = ({ name, format, kinds, clearance, paused }: Channel): Values => ({
  name,
  format,
  kinds,
  clearance,
  paused,
});

/** A mail address may be typed without "mailto:". No kinds stands for all kinds, and so is sent. */
function bodyOf(values: Values, { format }: Values): Values {
  const url = textOf(values.url).trim();
  const needsScheme = format === "mail" && url && !/^mailto:/i.test(url);
  return { ...filled({ ...values, url: needsScheme ? `mailto:${url}` : url }), kinds: values.kinds };
}

export function useChannelDialogs() {
  const { api } = useOwner();
  const dialogs = useDialogs();
  function showSecret({ format, secret }: Channel) {
    if (format !== "json" || !secret) return;
    dialogs.showOnce("The channel's signing secret", (close) => (
      <>
        <Text>The receiver checks each message with this secret. Copy it now. It is never shown again.</Text>
        <Secret label="Secret" text={secret} />
        <Group justify="end">
          <Button onClick={close}>Done</Button>
        </Group>
      </>
    ));
  }
  return {
    add: () =>
      dialogs.form("New channel", {
        fields: fieldsFor(),
        initial: { format: "json", clearance: "amber" },
        action: "Add the channel",
        submit: (values, all) => api.post<Channel>("/channels", bodyOf(values, all)).then(showSecret),
      }),
    edit: (channel: Channel) =>
      dialogs.form("Edit the channel", {
        fields: fieldsFor(channel),
        stored: editableIn(channel),
        latest: () => api.one<Channel>("GET", channelPath(channel)).then(editableIn),
        action: "Save",
        submit: (changes, all) => api.put(channelPath(channel), bodyOf(changes, all)),
      }),
    rotate: (channel: Channel) =>
      dialogs.confirm(
        `Give ${channel.name} a new secret?`,
        "The old one is no longer used, so the receiver will refuse messages until it has the new one.",
        "Make a new secret",
        () => api.post<Channel>(`${channelPath(channel)}/rotate`).then(showSecret),
      ),
    remove: (channel: Channel) =>
      dialogs.confirm(
        `Remove the channel ${channel.name}?`,
        "What waits for it is not sent.",
        "Remove the channel",
        () => api.delete(channelPath(channel)),
      ),
  };
}
