import type { Command } from "commander";
import type { Ageing } from "../../client/index.ts";
import { remote, withOwner } from "../command.ts";
import { printable, table } from "../output.ts";

type Options = { owner?: string };

const show = (rules: Ageing[]) =>
  table(
    rules,
    { type: (rule) => rule.type, lifetime: (rule) => rule.lifetime },
    'No type ages. To begin, run "threatkeep ageing defaults".',
  );

export function ageingCommand(program: Command): void {
  const command = program.command("ageing").description("end the claims of files and feeds on values not seen lately");
  withOwner(command.command("set <type> <duration>"))
    .description('end a claim this long after its value was last seen, as in "ageing set Address 30d"')
    .action(
      remote<Options>(async ({ client, args: [type = "", lifetime = ""], options: { owner } }) => {
        const rule = await client.ageing.set(type, lifetime, owner);
        return { json: rule, text: show([rule]) };
      }),
    );
  withOwner(command.command("defaults"))
    .description("set the usual lifetimes for addresses, blocks, URLs, hosts and files")
    .action(
      remote<Options>(async ({ client, options: { owner } }) => {
        const rules = await client.ageing.setDefaults(owner);
        return { json: rules, text: show(rules) };
      }),
    );
  withOwner(command.command("list"))
    .description("list the types that age")
    .action(
      remote<Options>(async ({ client, options: { owner } }) => {
        const rules = await client.ageing.list(owner);
        return { json: rules, text: show(rules) };
      }),
    );
  withOwner(command.command("unset <type>"))
    .description("stop a type from ageing")
    .action(
      remote<Options>(async ({ client, args: [type = ""], options: { owner } }) => {
        await client.ageing.unset(type, owner);
        return { json: { removed: true }, text: printable(`The type ${type} does not age any more.`) };
      }),
    );
}
