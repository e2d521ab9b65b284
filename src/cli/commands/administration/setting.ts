import type { Command } from "commander";
import { type Client, path, type RequestOptions } from "../../../client/index.ts";
import type { Setting } from "../../../features/settings/schema.ts";
import { type Result, remote } from "../../command.ts";
import { table } from "../../output.ts";

interface Options {
  owner?: string;
}

const show = (settings: Setting[]) =>
  table(settings, {
    key: (one) => one.key,
    value: (one) => one.value,
    of: (one) => one.owner ?? "instance",
    meaning: (one) => one.description,
  });

async function change(client: Client, method: string, key: string, options: RequestOptions): Promise<Result> {
  const { setting } = await client.data<{ setting: Setting }>(method, path`/v2/admin/settings/${key}`, options);
  return { json: setting, text: show([setting]) };
}

export function settingCommand(program: Command): void {
  const command = program.command("setting").description("show and change settings and limits");
  const forOwner = (usage: string) =>
    command.command(usage).option("--owner <name>", "for the settings of an owner (default: yours)");
  forOwner("set <key> <value>")
    .description("change a setting")
    .action(
      remote<Options>(({ client, args: [key = "", value], options: { owner } }) =>
        change(client, "PUT", key, { query: { owner }, body: { value } }),
      ),
    );
  forOwner("unset <key>")
    .alias("remove")
    .description("return a setting to its default")
    .action(
      remote<Options>(({ client, args: [key = ""], options: { owner } }) =>
        change(client, "DELETE", key, { query: { owner } }),
      ),
    );
  forOwner("list")
    .description("list the settings")
    .action(
      remote<Options>(async ({ client, options: { owner } }) => {
        const settings = await client.all<Setting>("/v2/admin/settings", { owner });
        return { json: settings, text: show(settings) };
      }),
    );
}
