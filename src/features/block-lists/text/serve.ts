// A list's text, written from its rows. Nothing stays open between pages, so a slow reader holds nothing up.
import { createHash } from "node:crypto";
import { servedMembers } from "../../../core/kept-lists/index.ts";
import { type ListFormatName, listFormats } from "../../../formats/block-lists/index.ts";
import { toEntry } from "../rules/rules.ts";
import { formatObjection } from "../rules/safeguards.ts";
import { type ReadableList, withUnsaved } from "../unsaved.ts";
import type { CurrentList } from "../update.ts";
import { hiddenParentsOf } from "./hidden-parents.ts";
import { ListWriter, Room } from "./list-writer.ts";
import { beginningOf, writeSegments } from "./segments.ts";

/** It is the same on every node, and differs after any change to the list's text. */
export const entityTagOf = ({ state }: CurrentList, format: ListFormatName) =>
  createHash("sha256")
    .update(JSON.stringify([state.list_id, state.serial, state.clock, format]))
    .digest("base64url")
    .slice(0, 27);

type Part = { text: Buffer | string; hosts: string[] };

/** The rows say what is listed in the list's own format. */
async function* inOwnFormat(current: CurrentList): AsyncGenerator<Part> {
  const { at, segments } = await beginningOf(current);
  yield* segments;
  yield* writeSegments(current, at, segments.at(-1)?.last);
}

/** In another format, or with unsaved changes, other members may fit, and take the room that `max` gives. */
async function* chosenAnew({ rules, state, unsaved }: ReadableList, format: ListFormatName): AsyncGenerator<Part> {
  const { scope, list, exclusions } = rules;
  const [writer, room] = [new ListWriter(format, exclusions), new Room(list.max)];
  const saved = servedMembers(scope, list.id, { at: (unsaved?.saved ?? state).clock, onlyListed: false });
  for await (const members of unsaved ? withUnsaved(saved, unsaved) : saved) {
    const entries = members
      .map((member) => toEntry(scope, member.item_id, member, member.pieces?.split(",")))
      .filter((entry) => !formatObjection(format, exclusions, entry) && room.admits(entry.pieces?.length));
    yield { text: entries.map((entry) => writer.write(entry)).join(""), hosts: writer.hostsThatMatter(entries) };
    if (room.isFull) return;
  }
}

/** The best entries come first, since a device may cut a long list off. */
export async function* listText(current: ReadableList, format: ListFormatName): AsyncGenerator<Buffer | string> {
  const { rules, state, unsaved } = current;
  const { header, passThrough } = listFormats[format];
  const ending = new ListWriter(format, rules.exclusions);
  // This is held back until the first part is read, so that an early failure still gets an error status.
  let heading = header?.(state) ?? "";
  const parts = format === rules.list.format && !unsaved ? inOwnFormat(current) : chosenAnew(current, format);
  for await (const { text, hosts } of parts) {
    ending.noteHosts(hosts);
    if (passThrough?.needsHiddenParents) ending.noteHiddenParents(await hiddenParentsOf(current, format, hosts));
    yield* [heading, text].filter(({ length }) => length > 0);
    heading = "";
  }
  const rest = heading + ending.finish();
  if (rest) yield rest;
}
