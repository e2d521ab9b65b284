// Reads a warning list's entries, and changes those of a list that people keep by hand.

import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Actor, type Caller, requireInstanceAdmin } from "../../core/access/index.ts";
import { scanTables } from "../../core/storage/index.ts";
import { type ListKind, readWarningEntries } from "../../formats/warning-list/warning-entries.ts";
import { readWarningText } from "../../formats/warning-list/warning-list.ts";
import { invalid, notFound } from "../../values/errors.ts";
import { type Page, type Paged, pageOf } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { builtInWarningList } from "../../values/warnings/built-in.ts";
import { ChunkWriter, entriesOf, type WarningEntry } from "../../values/warnings/chunks.ts";
import { type Saving, saveDraft } from "./save.ts";
import type { FileOptions } from "./upload.ts";
import {
  BUILT_IN,
  findWarningList,
  matchingAttributesOf,
  requireChangeable,
  tryWarningList,
  type WarningList,
} from "./warning-lists.ts";

const chunksOf = ({ store }: Actor, list: WarningList) =>
  scanTables(store).selectFrom("warning_chunk").selectAll().where("list_id", "=", list.id).orderBy("position");

/** Entries in their canonical form. Only the chunks that the page falls in are read. */
export async function warningEntries(
  actor: Actor,
  name: string,
  page: Page,
): Promise<Paged<Omit<WarningEntry, "kind">>> {
  const list = await findWarningList(actor, name);
  if (list.id === BUILT_IN) {
    return pageOf(
      builtInWarningList.entries.map((entry) => ({ entry })),
      page,
    );
  }
  const chunks = await chunksOf(actor, list)
    .where("position", "<", page.start + page.limit)
    .where((eb) => eb(eb("position", "+", eb.ref("size")), ">", page.start))
    .execute();
  const start = page.start - (chunks[0]?.position ?? 0);
  const rows = chunks.flatMap(entriesOf).slice(start, start + page.limit);
  return { total: page.start === 0 ? list.size : undefined, rows };
}

function requireEditable(actor: Actor, name: string, list?: WarningList): void {
  requireInstanceAdmin(actor);
  requireChangeable(name);
  if (!list?.source) return;
  throw invalid(
    `${quote(list.name)} is fetched from a URL, so its next refresh would undo the change. Keep your own entries in another list.`,
  );
}

const kindOf = (list: WarningList): ListKind => ({ type: list.type, matchingAttributes: matchingAttributesOf(list) });

/** Each line is read as a line of a file would be. */
async function readTyped(kind: ListKind, lines: readonly string[]) {
  const file = await readWarningText(() => Readable.from(lines.map((line) => `${line.replace(/\r\n?/g, "\n")}\n`)));
  const { chunks, ...rejections } = await readWarningEntries(kind, file.rows(kind.type));
  return { entries: chunks.flatMap(entriesOf), rejections };
}

/** Copies the stored entries that `keep` accepts into a writer. */
async function copyEntries(actor: Actor, list: WarningList | undefined, keep: (entry: WarningEntry) => boolean) {
  const writer = new ChunkWriter();
  for (const chunk of list ? await chunksOf(actor, list).execute() : []) {
    for (const entry of entriesOf(chunk)) if (keep(entry)) writer.add(entry);
    await nextTurn();
  }
  return writer;
}

/** Creates the list if there is none. An entry that it has already keeps its comment, unless a new one is given. */
export async function addEntries(
  actor: Caller,
  name: string,
  { entries: lines, type, description }: { entries: string[] } & Pick<FileOptions, "type" | "description">,
  saving: Saving,
) {
  const list = await tryWarningList(actor, name);
  requireEditable(actor, name, list);
  if (list && type && type !== list.type) throw invalid(`${quote(list.name)} has the type ${list.type}, not ${type}.`);
  const kind = list ? kindOf(list) : { type: type ?? "mixed", matchingAttributes: [] };
  const { entries, rejections } = await readTyped(kind, lines);
  const keyOf = ({ kind, entry }: WarningEntry) => `${kind} ${entry}`;
  const added = new Map(entries.map((entry) => [keyOf(entry), entry]));
  const writer = await copyEntries(actor, list, (stored) => {
    const again = added.get(keyOf(stored));
    if (again) again.comment ??= stored.comment;
    return !again;
  });
  for (const entry of added.values()) writer.add(entry);
  const draft = { name: list?.name ?? name, description, ...kind, ...rejections, basedOn: list?.version ?? null };
  return saveDraft(actor, { ...draft, chunks: writer.finish() }, saving);
}

/** An entry may be named as it is shown, or as it was typed. */
export async function removeEntries(actor: Caller, name: string, lines: readonly string[], saving: Saving) {
  const list = await findWarningList(actor, name);
  requireEditable(actor, name, list);
  const spellings = new Map<string, string[]>();
  for (const line of lines) {
    const read = await readTyped(kindOf(list), [line]).catch(() => undefined);
    spellings.set(line, [line, ...(read?.entries ?? []).map(({ entry }) => entry)]);
  }
  const [unwanted, removed] = [new Set([...spellings.values()].flat()), new Set<string>()];
  const writer = await copyEntries(actor, list, ({ entry }) => !(unwanted.has(entry) && removed.add(entry)));
  const absent = lines.find((line) => !spellings.get(line)?.some((entry) => removed.has(entry)));
  if (absent !== undefined) throw notFound(`the warning list ${quote(list.name)} has no entry ${quote(absent)}.`);
  const draft = { name: list.name, ...kindOf(list), rejected: [], rejectedCount: 0, basedOn: list.version };
  return saveDraft(actor, { ...draft, chunks: writer.finish() }, saving);
}
