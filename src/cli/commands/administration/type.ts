import { type Command, Option } from "commander";
import { type Client, path } from "../../../client/index.ts";
import type * as schema from "../../../features/types/schema.ts";
import { remote, remove, repeatable } from "../../command.ts";
import { table } from "../../output.ts";

/** The administrators' routes always give these fields. */
type IndicatorType = schema.IndicatorType & Required<Pick<schema.IndicatorType, "valueFields" | "regexes" | "builtIn">>;

interface Options {
  name?: string;
  branch?: string;
  entity?: string;
  label?: string[];
  case?: string;
  regex?: string;
}

const show = (types: IndicatorType[]) =>
  table(types, {
    name: (type) => type.name,
    branch: (type) => type.apiBranch,
    entity: (type) => type.apiEntity,
    fields: (type) => type.valueFields,
    case: (type) => type.casePreference,
    pattern: (type) => (type.builtIn ? "(built in)" : type.regexes),
  });

async function save(client: Client, method: string, target: string, options: Options) {
  const { name, branch, entity, label: labels, case: casePreference, regex } = options;
  const body = { name, branch, entity, labels, casePreference, regex };
  const { indicatorType } = await client.data<{ indicatorType: IndicatorType }>(method, target, { body });
  return { json: indicatorType, text: show([indicatorType]) };
}

function withOptions(command: Command, isNew: boolean): Command {
  const needed = (flags: string, words: string) => new Option(flags, words).makeOptionMandatory(isNew);
  return command
    .addOption(needed("--branch <word>", "its word in paths, such as wallets"))
    .addOption(needed("--entity <word>", "its key in answers, such as wallet"))
    .addOption(
      needed("--label <name>", "the name of a value field; may be given up to three times").argParser(repeatable),
    )
    .option("--case <case>", "upper, lower or sensitive (the default)")
    .option("--regex <pattern>", "a pattern that the whole first value must match; empty to allow any value");
}

export function typeCommand(program: Command): void {
  const command = program.command("type").description("manage custom indicator types");
  withOptions(command.command("add <name>").description("add an indicator type"), true).action(
    remote<Options>(({ client, args: [name], options }) =>
      save(client, "POST", "/v2/admin/indicatorTypes", { ...options, name }),
    ),
  );
  command
    .command("list")
    .description("list the indicator types")
    .action(
      remote(async ({ client }) => {
        const types = await client.all<IndicatorType>("/v2/types/indicatorTypes", { includeAdditional: true });
        return { json: types, text: show(types) };
      }),
    );
  withOptions(command.command("set <name>").description("change a custom type"), false)
    .option("--name <name>", "its new name")
    .action(
      remote<Options>(({ client, args: [name = ""], options }) =>
        save(client, "PUT", path`/v2/admin/indicatorTypes/${name}`, options),
      ),
    );
  command
    .command("remove <name>")
    .description("remove a custom type that no indicator uses")
    .action(
      remote(({ client, args: [name = ""] }) =>
        remove(client, path`/v2/admin/indicatorTypes/${name}`, `the type ${name}`),
      ),
    );
}
