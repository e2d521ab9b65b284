// A MISP feed's folder: a file for each event, and two that index them.

import { isUuid } from "../../../values/uuid.ts";
import { uuidOfText } from "./fields.ts";
import type { EventContents, MispAttribute, MispEventHeader } from "./shapes.ts";
import { hashLines, manifestEntry, writeEvent } from "./write-events.ts";

type Events = AsyncIterable<{ header: MispEventHeader; contents: EventContents }>;

/** A UUID becomes the name of a file, so whatever else a source has called its event must not. */
const uuidOf = ({ uuid }: MispEventHeader) => (isUuid(uuid) ? uuid : uuidOfText(uuid));

async function* hashes(events: Events): AsyncGenerator<string> {
  for await (const { header, contents } of events) {
    const linesOf = (attributes: MispAttribute[]) =>
      attributes.map((attribute) => (attribute.deleted ? "" : hashLines(attribute, uuidOf(header)))).join("");
    for await (const attributes of contents.Attribute) yield linesOf(attributes);
    for await (const objects of contents.Object ?? []) yield linesOf(objects.flatMap(({ Attribute }) => Attribute));
  }
}

/**
 * Each file is to be read before the next is asked for. The events are read a second time, as `again`, so that their
 * hashes need not be held. The manifest comes last, and so names no file that is not there yet.
 */
export async function* feedFiles(
  events: Events,
  again: Events,
): AsyncGenerator<{ name: string; text: AsyncIterable<string> | string[] }> {
  const manifest = new Map<string, string>();
  for await (const { header, contents } of events) {
    const uuid = uuidOf(header);
    if (manifest.has(uuid)) continue;
    manifest.set(uuid, `"${uuid}":${JSON.stringify(manifestEntry(header))}`);
    yield { name: `${uuid}.json`, text: writeEvent({ ...header, uuid }, contents) };
  }
  yield { name: "hashes.csv", text: hashes(again) };
  yield { name: "manifest.json", text: [`{${[...manifest.values()].join(",\n")}}\n`] };
}
