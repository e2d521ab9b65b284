import type { Command } from "commander";
import { type Channel, type ChannelSettings, path } from "../../../client/index.ts";
import { remote, remove, repeatable, withOwner } from "../../command.ts";
import { fields, printable, table } from "../../output.ts";
import { KINDS_HELP } from "./alerts.ts";

type Options = Omit<ChannelSettings, "kinds"> & { kind?: string[]; owner?: string };

const kindsText = ({ kinds }: Channel) => (kinds.length > 0 ? kinds : "all");

function showing(channel: Channel) {
  const { id: _id, paused: _paused, secret, ...shown } = channel;
  // Slack and Teams check no signature.
  const isSigned = secret && channel.format === "json";
  const notice = isSigned ? `\n\nIts messages are signed with this secret, which is shown only now:\n${secret}` : "";
  return { json: channel, text: fields({ ...shown, kinds: kindsText(channel) }) + notice };
}

const withSettings = (command: Command) =>
  withOwner(command)
    .option("--kind <kind>", `send only this kind: all, ${KINDS_HELP}`, repeatable)
    .option("--format <format>", "json, slack or teams (json for a new channel)")
    .option(
      "--clearance <level>",
      "the highest label that is sent (amber for a new channel); only red is sent clients",
    );

const settingsFrom = ({ name, url, kind, format, clearance }: Options): ChannelSettings => ({
  name,
  url,
  kinds: kind?.includes("all") ? [] : kind,
  format,
  clearance,
});

export function channelCommand(program: Command): void {
  const command = program.command("channel").description("send alerts to a webhook, to Slack, to Teams or by mail");
  withSettings(command.command("add <name> <url>"))
    .description("add a channel; the address is an http or https URL, or mailto:ADDRESS")
    .action(
      remote<Options>(async ({ client, args: [name = "", url = ""], options }) =>
        showing(await client.channels.add({ ...settingsFrom(options), name, url }, options.owner)),
      ),
    );
  withOwner(command.command("list"))
    .description("list the channels with their state")
    .action(
      remote<Options>(async ({ client, options }) => {
        const channels = await client.channels.all(options.owner);
        const text = table(channels, {
          name: (one) => one.name,
          format: (one) => one.format,
          kinds: kindsText,
          clearance: (one) => one.clearance,
          health: (one) => one.health,
          waiting: (one) => one.waiting,
          "last success": (one) => one.lastSuccess,
          "last failure": (one) => one.lastFailure,
        });
        return { json: channels, text };
      }),
    );
  withSettings(command.command("set <name>").alias("change"))
    .description("change a channel")
    .option("--name <name>", "rename it")
    .option("--url <url>", "send to this address")
    .action(
      remote<Options>(async ({ client, args: [name = ""], options }) =>
        showing(await client.channels.change(name, settingsFrom(options), options.owner)),
      ),
    );
  const onOne = (usage: string, description: string, run: Parameters<typeof remote<Options>>[0]) =>
    withOwner(command.command(usage)).description(description).action(remote<Options>(run));
  onOne("show <name>", "show a channel and its state", async ({ client, args: [name = ""], options }) =>
    showing(await client.channels.get(name, options.owner)),
  );
  onOne("test <name>", "send a test message now", async ({ client, args: [name = ""], options }) => ({
    json: await client.channels.test(name, options.owner),
    text: `The channel ${printable(name)} took the test message.`,
  }));
  onOne("pause <name>", "keep its alerts back until it is resumed", async ({ client, args: [name = ""], options }) =>
    showing(await client.channels.change(name, { paused: true }, options.owner)),
  );
  onOne("resume <name>", "send to a paused channel again", async ({ client, args: [name = ""], options }) =>
    showing(await client.channels.change(name, { paused: false }, options.owner)),
  );
  onOne("rotate <name>", "give it a new signing secret", async ({ client, args: [name = ""], options }) =>
    showing(await client.channels.rotate(name, options.owner)),
  );
  onOne("remove <name>", "remove a channel", ({ client, args: [name = ""], options }) =>
    remove(client, path`/v2/channels/${name}`, `the channel ${printable(name)}`, options.owner),
  );
}
