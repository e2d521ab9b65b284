// Pulls a MISP feed or a MISP server. Both list their events with a timestamp, and give each event by itself.
import { objectOf, textOf } from "../../../formats/reading/json-values.ts";
import type { Note } from "../../../formats/reading/report.ts";
import { bufferSource, collect, limited } from "../../../io/bytes.ts";
import { type Download, StatusRefusal, type Validators } from "../../../io/download.ts";
import type { JsonPath } from "../../../io/json-stream.ts";
import { invalid, Refusal } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import { inside, without } from "./connectors.ts";
import type { Copy } from "./copy.ts";
import { type Peer, piecesOf, type Question } from "./peer.ts";

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const MAX_EVENT_BYTES = 32 * 1024 * 1024;
const MAX_EVENTS = 1_000_000;

/** Where the events are listed, and where each of them is. */
export interface Addresses {
  index: Question;
  event(uuid: string): URL;
}

export function feedAddresses(url: URL): Addresses {
  const folder = without(url, /\/manifest\.json$/);
  return {
    index: { url: inside(folder, "manifest.json"), subject: "The MISP feed's manifest" },
    event: (uuid) => inside(folder, `${uuid}.json`),
  };
}

/** What MISP itself asks of another server. Deleted attributes come too, so that they are taken back. */
const AS_MISP_PULLS = "deleted[]:0/deleted[]:1/excludeGalaxy:1/includeEventCorrelations:0/excludeLocalTags:1";

export const serverAddresses = (url: URL): Addresses => ({
  index: { url: inside(url, "events/index"), subject: "The MISP server's index", json: { minimal: 1, published: 1 } },
  event: (uuid) => inside(url, `events/view/${uuid}/${AS_MISP_PULLS}`),
});

interface Index {
  /** By the event's UUID. Undefined if the index has not changed. */
  timestamps?: Map<string, number>;
  validators: Validators;
}

export function readIndex(peer: Peer, question: Question): Promise<Index> {
  const { subject } = question;
  return peer.ask(question, async (answer) => {
    if (!answer.body) return { validators: answer.validators };
    const timestamps = new Map<string, number>();
    for await (const pieces of piecesOf(answer, { enter: (path) => path.length === 0, subject })) {
      for (const { path, value } of pieces) {
        const uuid = typeof path[0] === "string" ? path[0] : textOf(objectOf(value).uuid);
        // A UUID becomes part of an address, so anything else could lead outside the feed's folder.
        if (!UUID.test(uuid)) throw invalid(`${subject} names ${quote(uuid)}, which is not the UUID of an event.`);
        timestamps.set(uuid, Math.trunc(Number(objectOf(value).timestamp)) || 0);
      }
      if (timestamps.size > MAX_EVENTS) throw invalid(`${subject} lists more than ${MAX_EVENTS} events.`);
    }
    return { timestamps, validators: answer.validators };
  });
}

const isWrapper = (step: unknown) => typeof step === "number" || step === "response" || step === "Event";

/** The event's text, if it is whole JSON and is the event that was asked for. */
async function textOfEvent(answer: Download, uuid: string): Promise<string | undefined> {
  if (!answer.body) return undefined;
  const bytes = await collect(limited(answer.body, MAX_EVENT_BYTES, "The event"));
  const enter = (path: JsonPath, container: string) =>
    path.every(isWrapper) || (container === "array" && path.slice(0, -1).every(isWrapper));
  let isThatEvent = false;
  const options = { enter, subject: "The event", maxPieceLength: MAX_EVENT_BYTES };
  try {
    for await (const pieces of piecesOf({ ...answer, body: bufferSource(bytes).read() }, options)) {
      isThatEvent ||= pieces.some(({ path, value }) => path.at(-1) === "uuid" && textOf(value).toLowerCase() === uuid);
    }
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
  return isThatEvent ? new TextDecoder().decode(bytes) : undefined;
}

const isMissing = (error: unknown) => error instanceof StatusRefusal && [404, 410].includes(error.status);

/** One event that cannot be had must not hold up all the others. Any other failure ends the run. */
async function fetchEvent(peer: Peer, url: URL, uuid: string): Promise<{ json?: string; isMissing?: boolean }> {
  try {
    const subject = `The request for the event ${uuid}`;
    return { json: await peer.ask({ url, subject }, (answer) => textOfEvent(answer, uuid.toLowerCase())) };
  } catch (error) {
    if (isMissing(error) || (error instanceof Refusal && error.kind === "tooLarge"))
      return { isMissing: isMissing(error) };
    throw error;
  }
}

const NOT_FETCHED =
  "Some listed events were missing, malformed or larger than 32 MiB. An earlier version of each still counts, and the next run asks again.";

export async function pullEvents(peer: Peer, copy: Copy, { index, event }: Addresses): Promise<Note[]> {
  const { cursor } = copy;
  const { timestamps, validators } = await readIndex(peer, { ...index, validators: cursor.validators });
  if (!timestamps) return [];
  cursor.validators = undefined;
  const [stored, skipped] = [await copy.versions(), [] as string[]];
  for (const [uuid, version] of timestamps) {
    // A listing of everything is not trusted to the timestamps, since a lazy publisher may leave them as they are.
    if (stored.get(uuid) === version && cursor.listingRun === undefined) continue;
    const { json } = await fetchEvent(peer, event(uuid), uuid);
    if (json) await copy.save([{ key: uuid, version, json }], { olderWins: true });
    else skipped.push(uuid);
  }
  // An event also leaves the index while it is being edited, so it is dropped only once the server says that it is gone.
  const [unlisted, gone] = [[...stored.keys()].filter((uuid) => !timestamps.has(uuid)), [] as string[]];
  for (const uuid of unlisted) if ((await fetchEvent(peer, event(uuid), uuid)).isMissing) gone.push(uuid);
  await copy.drop(gone, stored.size);
  if (skipped.length === 0 && gone.length === unlisted.length) cursor.validators = validators;
  return skipped.length > 0 ? [{ text: NOT_FETCHED, count: skipped.length, examples: skipped.slice(0, 3) }] : [];
}
