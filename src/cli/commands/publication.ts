import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import {
  type Client,
  type Publication,
  type PublicationPreview,
  path,
  type WithdrawnCopy,
} from "../../client/index.ts";
import { FATE_WORDS, LEFT_OUT_WORDS, USUALLY_HELD_BACK } from "../../values/terms/publishing.ts";
import { sameName } from "../../values/text.ts";
import { remote, repeatable, withOwner } from "../command.ts";
import { printable, table } from "../output.ts";

interface Options extends Partial<Record<`without${"Label" | "Item" | "Attribute" | "File" | "Tag"}`, string[]>> {
  owner?: string;
  to?: string;
  output?: string;
  onlyLabelled?: boolean;
  afresh?: boolean;
  anyLabel?: boolean;
  dryRun?: boolean;
}

async function groupAt(client: Client, id = "", owner?: string) {
  type Found = { item: { kind: string; path: string; ownerName: string } };
  const { item } = await client.data<Found>("GET", path`/v2/items/${id}`, { query: { owner } });
  if (item.kind !== "group") throw new Error(`Only a group can be published, and the item ${id} is not one.`);
  return { path: item.path, owner: item.ownerName };
}

const withdrawnText = (copies: readonly WithdrawnCopy[] = []) =>
  copies.length === 0
    ? ""
    : `\n\nWithdrawn:\n${table(copies, { type: (one) => one.type, name: (one) => one.name, outcome: (one) => FATE_WORDS[one.fate] })}`;

function previewText(preview: PublicationPreview): string {
  const outcome = (leftOut?: keyof typeof LEFT_OUT_WORDS) =>
    leftOut ? `Stays. ${LEFT_OUT_WORDS[leftOut]}` : "Leaves.";
  const rows = preview.items.flatMap(({ id, type, name, securityLabels, attributes, file, leftOut }) => [
    [id, type, name, securityLabels, outcome(leftOut)],
    ...(leftOut || !file ? [] : [[id, "  file", file.name, "", outcome(file.isLeftOut ? "chosen" : undefined)]]),
    ...(leftOut ? [] : attributes).map((one) => [
      one.id,
      `  ${one.type}`,
      one.value,
      one.securityLabels,
      outcome(one.leftOut),
    ]),
  ]);
  const columns = ["id", "type", "name", "labels", "outcome"].map((name, at) => [name, (row: unknown[]) => row[at]]);
  const more = preview.itemCount - preview.items.length;
  const tags = preview.tags.filter(({ isLeftOut }) => !isLeftOut).map(({ name }) => name);
  return [
    table(rows, Object.fromEntries(columns)),
    more > 0 ? `\nAnd ${more} more items.` : "",
    `\n\nTags that leave: ${printable(tags) || "none"}`,
    withdrawnText(preview.withdrawn),
    `\n\nThis would publish ${preview.groupCount} groups and ${preview.indicatorCount} indicators. Nothing was changed.`,
  ].join("");
}

function publishedText({ id, groupCount, indicatorCount, targetOwner, leftBehind = [], withdrawn }: Publication) {
  const behind = table(leftBehind, {
    type: ({ type }) => type,
    name: ({ name, attributeType }) => (attributeType ? `${name}, its ${attributeType}` : name),
    reason: ({ reason }) => LEFT_OUT_WORDS[reason],
  });
  const where = targetOwner ? `are in ${printable(targetOwner)}` : "were written to the file";
  const summary = `Publication ${id}: ${groupCount} groups and ${indicatorCount} indicators ${where}.`;
  return summary + (leftBehind.length > 0 ? `\n\nLeft behind:\n${behind}` : "") + withdrawnText(withdrawn);
}

/** The choices of the last publication to that community, with those of the command added. */
async function requestFor(client: Client, group: { path: string; owner: string }, options: Options) {
  const { to: targetOwner, afresh } = options;
  const isInForce = (one: Publication) =>
    one.status === "published" && sameName(one.targetOwner ?? "", targetOwner ?? "");
  const last = targetOwner && !afresh ? (await client.publications.list(group)).find(isInForce) : undefined;
  const labels = options.anyLabel ? [] : (last?.securityLabelList ?? USUALLY_HELD_BACK);
  const rules = { targetOwner, securityLabelList: [...new Set([...labels, ...(options.withoutLabel ?? [])])] };
  const earlier = last && (await client.publications.preview(group, { targetOwner }, { resultLimit: 0 }));
  // The server says what is wrong with an id that is not a number.
  const ids = (known: number[] = [], typed: string[] = []) => [...known, ...(typed as unknown as number[])];
  return {
    ...rules,
    excludeUnlabeled: options.onlyLabelled ?? last?.excludeUnlabeled,
    excludeItems: ids(earlier?.excludeItems, options.withoutItem),
    excludeAttributes: ids(earlier?.excludeAttributes, options.withoutAttribute),
    excludeFiles: ids(earlier?.excludeFiles, options.withoutFile),
    excludeTags: [...(earlier?.excludeTags ?? []), ...(options.withoutTag ?? [])],
  };
}

export function publicationCommand(program: Command): void {
  const publication = program.command("publication").description("share a group with a community, or take it back");

  withOwner(publication.command("add <group>"))
    .description("publish the group with this id and what is linked to it, or update an earlier publication")
    .option("--to <community>", "the community to copy it to")
    .option("--output <file>", "write it to this batch file")
    .option("--dry-run", "list all that would leave and be withdrawn, and change nothing")
    .option("--without-label <name>", "leave out what has this label (repeatable)", repeatable)
    .option("--without-item <id>", "leave out this group or indicator (repeatable)", repeatable)
    .option("--without-attribute <id>", "leave out this attribute (repeatable)", repeatable)
    .option("--without-file <id>", "leave out the file of this group (repeatable)", repeatable)
    .option("--without-tag <name>", "publish the items without this tag (repeatable)", repeatable)
    .option("--only-labelled", "leave out the items that have no label")
    .option("--any-label", `also publish what is labelled ${USUALLY_HELD_BACK.join(" or ")}`)
    .option("--afresh", "forget what the last publication left out")
    .action(
      remote<Options>(async ({ client, args: [id], options }) => {
        const { to, output, dryRun, owner } = options;
        if (!to && !output && !dryRun) throw new Error("Give a community with --to, or a file with --output.");
        const group = await groupAt(client, id, owner);
        const request = await requestFor(client, group, options);
        if (dryRun) {
          const preview = await client.publications.preview(group, request, { resultLimit: 10_000 });
          return { json: preview, text: previewText(preview) };
        }
        const made = await client.publications.publish(group, request);
        if (output) {
          const target = `/v2${group.path}/publish/${made.id}/download`;
          await pipeline(
            await client.stream("GET", target, { query: { owner: group.owner } }),
            createWriteStream(output),
          );
        }
        return { json: made, text: publishedText(made) };
      }),
    );

  withOwner(publication.command("list <group>"))
    .description("list the publications of the group with this id")
    .action(
      remote<Options>(async ({ client, args: [id], options: { owner } }) => {
        const all = await client.publications.list(await groupAt(client, id, owner));
        const text = table(all, {
          id: (one) => one.id,
          time: (one) => one.dateAdded,
          to: (one) => one.targetOwner ?? "(a file)",
          status: (one) => one.status,
          groups: (one) => one.groupCount,
          indicators: (one) => one.indicatorCount,
        });
        return { json: all, text };
      }),
    );

  withOwner(publication.command("withdraw <group> <publication>"))
    .description("take a publication back whole, by the ids of its group and of itself")
    .option("--dry-run", "list what would become of each copy, and change nothing")
    .action(
      remote<Options>(async ({ client, args: [groupId, id], options: { owner, dryRun } }) => {
        const group = await groupAt(client, groupId, owner);
        if (dryRun) {
          const copies = await client.publications.forecastWithdrawal(group, Number(id));
          return { json: copies, text: `Nothing was changed.${withdrawnText(copies)}` };
        }
        const taken = await client.publications.withdraw(group, Number(id));
        return { json: taken, text: `Publication ${taken.id} is withdrawn.${withdrawnText(taken.withdrawn)}` };
      }),
    );
}
