import { type Command, Option } from "commander";
import { type Client, path } from "../../../client/index.ts";
import type { AttributeType } from "../../../values/types/attribute-types.ts";
import { remote, remove, repeatable } from "../../command.ts";
import { table } from "../../output.ts";

interface Options {
  name?: string;
  description?: string;
  markdown?: boolean;
  maxLength?: string;
  regex?: string;
  choice?: string[];
}

const show = (types: AttributeType[]) =>
  table(types, {
    name: (type) => type.name,
    "built in": (type) => (type.system ? "yes" : "no"),
    markdown: (type) => (type.allowMarkdown ? "yes" : "no"),
    "max length": (type) => type.maxLength,
    rule: ({ system, validationRule }) => (system ? validationRule?.name : validationRule?.text),
  });

function ruleFrom({ regex, choice }: Options) {
  if (choice?.some((one) => one.includes(";")))
    throw new Error("A choice cannot contain a semicolon. Use --regex instead.");
  if (choice) return { name: "Choices", type: "SelectOne", text: choice.join(";") };
  return regex === undefined ? undefined : { name: "Pattern", type: "Regex", text: regex };
}

async function save(client: Client, method: string, target: string, options: Options) {
  const { name, description, markdown: allowMarkdown, maxLength } = options;
  const body = { name, description, allowMarkdown, maxLength, validationRule: ruleFrom(options) };
  const { attributeType } = await client.data<{ attributeType: AttributeType }>(method, target, { body });
  return { json: attributeType, text: show([attributeType]) };
}

const withOptions = (command: Command) =>
  command
    .option("--description <text>", "what it is for")
    .option("--markdown", "its values are Markdown")
    .option("--no-markdown", "its values are plain text")
    .option("--max-length <characters>", "the longest value")
    .option("--regex <pattern>", "a pattern that the whole value must match; empty for no rule")
    .addOption(
      new Option("--choice <value>", "an allowed value; may be repeated").argParser(repeatable).conflicts("regex"),
    );

export function attributeTypeCommand(program: Command): void {
  const command = program.command("attribute-type").description("manage attribute types");
  withOptions(command.command("add <name>").description("add an attribute type")).action(
    remote<Options>(({ client, args: [name], options }) =>
      save(client, "POST", "/v2/admin/attributeTypes", { ...options, name }),
    ),
  );
  command
    .command("list")
    .description("list the attribute types")
    .action(
      remote(async ({ client }) => {
        const types = await client.all<AttributeType>("/v2/types/attributeTypes", { includes: "validationRule" });
        return { json: types, text: show(types) };
      }),
    );
  withOptions(command.command("set <name>").description("change a custom attribute type"))
    .option("--name <name>", "its new name")
    .action(
      remote<Options>(({ client, args: [name = ""], options }) =>
        save(client, "PUT", path`/v2/admin/attributeTypes/${name}`, options),
      ),
    );
  command
    .command("remove <name>")
    .description("remove a custom type that no attribute uses")
    .action(
      remote(({ client, args: [name = ""] }) =>
        remove(client, path`/v2/admin/attributeTypes/${name}`, `the attribute type ${name}`),
      ),
    );
}
