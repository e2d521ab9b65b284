// A list's text, written from its rows. Nothing stays open between pages, so a slow reader holds nothing up.
import { createHash } from "node:crypto";
import { servedMembers } from "../../core/kept-lists/index.ts";
import { type ListFormatName, listFormats } from "../../formats/block-lists/index.ts";
import { Host } from "../../values/indicators/indicator-types.ts";
import { hiddenParentsOf } from "./hidden-parents.ts";
import { ListWriter, Room } from "./list-writer.ts";
import { toEntry } from "./rules.ts";
import { formatObjection } from "./safeguards.ts";
import type { CurrentList } from "./update.ts";

/** It is the same on every node, and differs after any change to the list's text. */
export const entityTagOf = ({ state }: CurrentList, format: ListFormatName) =>
  createHash("sha256")
    .update(JSON.stringify([state.list_id, state.serial, state.clock, format]))
    .digest("base64url")
    .slice(0, 27);

/** The best entries come first, since a device may cut a long list off. */
export async function* listText({ rules, state }: CurrentList, format: ListFormatName): AsyncGenerator<string> {
  const { scope, list, exclusions } = rules;
  // The rows say what is listed in the list's own format. In another, other members may fit, and take the room.
  const isOwnFormat = format === list.format;
  const [writer, room] = [new ListWriter(format, exclusions), new Room(list.max)];
  const needsHiddenParents = listFormats[format].passThrough?.needsHiddenParents;
  // This is held back until the first page is read, so that an early failure still gets an error status.
  let text = listFormats[format].header?.(state) ?? "";
  for await (const members of servedMembers(scope, list.id, { at: state.clock, onlyListed: isOwnFormat })) {
    const hosts: string[] = [];
    for (const member of members) {
      const entry = toEntry(scope, member.item_id, member, member.pieces?.split(","));
      if (!isOwnFormat && formatObjection(format, exclusions, entry)) continue;
      if (!room.admits(entry.pieces?.length)) continue;
      text += writer.write(entry);
      if (needsHiddenParents && entry.type === Host) hosts.push(entry.summary);
    }
    writer.noteHiddenParents(await hiddenParentsOf(rules, format, hosts));
    if (text) yield text;
    text = "";
    if (room.isFull) break;
  }
  text += writer.finish();
  if (text) yield text;
}
