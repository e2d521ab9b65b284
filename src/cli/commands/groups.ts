import type { Command } from "commander";
import { type Client, type Group, type GroupAddress, path, type Relationship } from "../../client/index.ts";
import { remote, withOwner } from "../command.ts";
import { printable, table } from "../output.ts";

type Options = { owner?: string };

function idIn(text = ""): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new Error(`${JSON.stringify(text)} is not an id. "threatkeep search" shows the id of each group.`);
}

/** A group's address, from its id alone. */
async function addressOf(client: Client, text?: string, owner?: string): Promise<GroupAddress> {
  const id = idIn(text);
  type Found = { item: { kind: string; path: string; ownerName: string } };
  const { item } = await client.data<Found>("GET", path`/v2/items/${id}`, { query: { owner } });
  if (item.kind !== "group") throw new Error(`The item with the id ${id} is not a group.`);
  return { branch: item.path.split("/")[2] ?? "", id, owner: item.ownerName };
}

const groupsTable = (groups: Group[]) =>
  table(groups, {
    id: ({ id }) => id,
    type: ({ type }) => type,
    name: ({ name }) => name,
    aliases: ({ aliases }) => aliases,
  });

const relationshipsTable = (relationships: Relationship[]) =>
  table(relationships, {
    id: ({ id }) => id,
    source: ({ source }) => `${source.name} (${source.type} ${source.id})`,
    type: ({ type }) => type,
    target: ({ target }) => `${target.name} (${target.type} ${target.id})`,
    label: ({ securityLabel }) => securityLabel,
  });

export function mergeCommands(program: Command): void {
  withOwner(program.command("merge <id> <other-id>"))
    .description("make one group of two. The first keeps its id and name, and the other's name becomes an alias")
    .action(
      remote<Options>(async ({ client, args: [id, otherId], options: { owner } }) => {
        const group = await client.merges.merge(await addressOf(client, id, owner), idIn(otherId));
        const text = `Merged group ${otherId} into ${group.name}. "threatkeep unmerge ${group.id}" takes that back.`;
        return { json: group, text: printable(text) };
      }),
    );

  withOwner(program.command("suggest-merges <id>"))
    .description("list the groups that share a name, an alias or an external id with a group")
    .action(
      remote<Options>(async ({ client, args: [id], options: { owner } }) => {
        const json = await client.merges.suggestions(await addressOf(client, id, owner));
        return {
          json,
          text: table(json, {
            id: ({ id }) => id,
            type: ({ type }) => type,
            name: ({ name }) => name,
            shared: ({ shared }) => shared,
          }),
        };
      }),
    );

  withOwner(program.command("unmerge <id>"))
    .description("take back a group's last merge, or part the groups that were joined by their names")
    .action(
      remote<Options>(async ({ client, args: [id], options: { owner } }) => {
        const groups = await client.merges.unmerge(await addressOf(client, id, owner));
        return { json: groups, text: groupsTable(groups) };
      }),
    );
}

export function relationshipCommand(program: Command): void {
  const command = program
    .command("relationship")
    .description("list, add, change and remove the relationships of a group");
  type Changes = Options & { type?: string; label?: string };
  const saved = (json: Relationship) => ({ json, text: relationshipsTable([json]) });

  withOwner(command.command("list <group-id>"))
    .description("list them, in both directions")
    .action(
      remote<Options>(async ({ client, args: [id], options: { owner } }) => {
        const json = await client.relationships.list(await addressOf(client, id, owner));
        return { json, text: relationshipsTable(json) };
      }),
    );

  withOwner(command.command("add <group-id> <type> <other-id>"))
    .description('add one, as in "relationship add 12 uses 34"')
    .option("--reverse", "make the other item the source, as for an indicator that indicates the group")
    .option("--label <name>", "its own TLP label")
    .action(
      remote<Changes & { reverse?: boolean }>(async ({ client, args: [id, type = "", otherId], options }) => {
        const other = { id: idIn(otherId) };
        const body = {
          type,
          securityLabel: options.label,
          ...(options.reverse ? { source: other } : { target: other }),
        };
        return saved(await client.relationships.add(await addressOf(client, id, options.owner), body));
      }),
    );

  withOwner(command.command("set <group-id> <id>"))
    .description("change its type or its label")
    .option("--type <type>", "such as uses or attributed-to")
    .option("--label <name>", "its own TLP label")
    .action(
      remote<Changes>(async ({ client, args: [groupId, id], options: { owner, type, label } }) => {
        const group = await addressOf(client, groupId, owner);
        return saved(await client.relationships.update(group, idIn(id), { type, securityLabel: label }));
      }),
    );

  withOwner(command.command("remove <group-id> <id>"))
    .description("remove one")
    .action(
      remote<Options>(async ({ client, args: [groupId, id], options: { owner } }) => {
        await client.relationships.remove(await addressOf(client, groupId, owner), idIn(id));
        return { json: { removed: true }, text: `Removed the relationship ${id}.` };
      }),
    );
}
