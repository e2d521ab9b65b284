// Events as JSON text, a chunk at a time, and the other files of a MISP feed.
import { createHash } from "node:crypto";
import type { EventContents, MispAttribute, MispEventHeader } from "./shapes.ts";

const LISTS = ["Attribute", "Object", "EventReport"] as const;

/** `{"Event": …}`. The header comes first, so that a reader can tell the format from the start of the text. */
export async function* writeEvent(header: MispEventHeader, contents: EventContents): AsyncGenerator<string> {
  yield `{"Event":${JSON.stringify(header).slice(0, -1)}`;
  for (const name of LISTS) {
    let before = `,"${name}":[`;
    for await (const records of contents[name] ?? []) {
      if (records.length === 0) continue;
      yield before + JSON.stringify(records).slice(1, -1);
      before = ",";
    }
    yield before === "," ? "]" : `${before}]`;
  }
  yield "}}";
}

/** `{"response": [{"Event": …}, …]}`, with a line for each event. */
export async function* writeEvents(
  events: AsyncIterable<{ header: MispEventHeader; contents: EventContents }>,
): AsyncGenerator<string> {
  let before = "\n";
  yield '{"response":[';
  for await (const { header, contents } of events) {
    yield before;
    yield* writeEvent(header, contents);
    before = ",\n";
  }
  yield "\n]}\n";
}

/** What `manifest.json` holds under the event's UUID. */
export function manifestEntry({ info, date, timestamp, analysis, threat_level_id, Orgc, Tag }: MispEventHeader) {
  const tags = Tag.map(({ name, colour }) => ({ name, colour }));
  return { info, date, timestamp, analysis, threat_level_id, Orgc: { name: Orgc.name, uuid: Orgc.uuid }, Tag: tags };
}

/** The halves of a composite value, or else the value itself. */
export function halvesOfValue({ type, value }: Pick<MispAttribute, "type" | "value">): string[] {
  const cut = /^(filename\||malware-sample$)/.test(type) ? value.lastIndexOf("|") : value.indexOf("|");
  const isComposite = cut >= 0 && (type.includes("|") || type === "malware-sample");
  return isComposite ? [value.slice(0, cut), value.slice(cut + 1)] : [value];
}

/** The attribute's lines in `hashes.csv`. */
export const hashLines = (attribute: Pick<MispAttribute, "type" | "value">, eventUuid: string) =>
  halvesOfValue(attribute)
    .map((half) => `${createHash("md5").update(half).digest("hex")},${eventUuid}\n`)
    .join("");
