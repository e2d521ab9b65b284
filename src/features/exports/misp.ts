// An export as MISP's JSON, or as the folder of a MISP feed in a zip.
import type { CallerScope } from "../../core/access/index.ts";
import type { ExportChoice } from "../../core/exporting/index.ts";
import { type ExportedEvents, selectEvents } from "../../core/misp-events/index.ts";
import { download } from "../../core/routes/index.ts";
import { writeEvents } from "../../formats/misp/writing/write-events.ts";
import { feedFiles } from "../../formats/misp/writing/write-feed.ts";

const EVERYTHING = { attachments: true, sightings: true };

async function* asBytes(text: AsyncIterable<string> | string[]): AsyncGenerator<Buffer> {
  for await (const part of text) if (part) yield Buffer.from(part);
}

async function* zippedFeed({ events }: ExportedEvents): AsyncGenerator<Buffer> {
  const { makeZip } = await import("client-zip");
  async function* entries() {
    // A feed's reader removes nothing that is merely left out, so it is also told of the indicators that were deleted.
    for await (const { name, text } of feedFiles(events({ ...EVERYTHING, withErased: true }), events({})))
      yield { name, input: asBytes(text) };
  }
  for await (const bytes of makeZip(entries())) yield Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export async function exportMisp(scope: CallerScope, choice: ExportChoice, format: "misp" | "misp-feed") {
  const [selected, { name }] = [await selectEvents(scope, choice), scope.owner];
  return format === "misp"
    ? download(writeEvents(selected.events(EVERYTHING)), "application/json", `${name}.misp.json`)
    : download(zippedFeed(selected), "application/zip", `${name}.misp-feed.zip`);
}
