// Pulls a MISP feed or a MISP server. Both list their events with a timestamp, and give each event by itself.

import { objectOf, textOf } from "../../../formats/reading/json-values.ts";
import type { Note } from "../../../formats/reading/report.ts";
import { bufferSource, collect, limited } from "../../../io/bytes.ts";
import { type Download, StatusRefusal, type Validators } from "../../../io/download.ts";
import type { JsonPath } from "../../../io/json-stream.ts";
import { invalid, Refusal } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import { DAY, type Millis, SECOND } from "../../../values/time.ts";
import { isUuid } from "../../../values/uuid.ts";
import { inside, without } from "./connectors.ts";
import type { Copy } from "./copy.ts";
import { type Peer, piecesOf, type Question } from "./peer.ts";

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
  /** When the index was made, in seconds by the clock of the server. */
  madeAt?: number;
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
        if (!isUuid(uuid)) throw invalid(`${subject} names ${quote(uuid)}, which is not the UUID of an event.`);
        timestamps.set(uuid, Math.trunc(Number(objectOf(value).timestamp)) || 0);
      }
      if (timestamps.size > MAX_EVENTS) throw invalid(`${subject} lists more than ${MAX_EVENTS} events.`);
    }
    const madeAt = (Date.parse(answer.header("date") ?? "") || Date.now()) / SECOND;
    return { timestamps, validators: answer.validators, madeAt };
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

/** A file store answers 403 for what it does not have, and so may a server for an event that is no longer ours to see. */
const MISSING = [403, 404, 410];

interface Fetched {
  json?: string;
  isMissing?: boolean;
  refusal?: Refusal;
}

/** One event that cannot be had must not hold up all the others. A failure of the whole server ends the run. */
async function fetchEvent(peer: Peer, url: URL, uuid: string): Promise<Fetched> {
  try {
    const subject = `The request for the event ${uuid}`;
    return { json: await peer.ask({ url, subject }, (answer) => textOfEvent(answer, uuid.toLowerCase())) };
  } catch (error) {
    const status = error instanceof StatusRefusal ? error.status : 0;
    const isMissing = MISSING.includes(status);
    if (error instanceof Refusal && (isMissing || status === 500 || error.kind === "tooLarge"))
      return { isMissing, refusal: error };
    throw error;
  }
}

/** An event also leaves the index while it is being edited. One that stays away for this long was taken back. */
const LONGEST_EDIT = 7 * DAY;

/** A small server may well take back most of its events at once, as when a threatkeep undoes two imports. */
const FEW_EVENTS = 10;

/** Drops the unlisted events that are gone. A listing of everything takes the index at its word. */
async function dropGone(peer: Peer, copy: Copy, { event }: Addresses, unlisted: string[], total: number) {
  const { cursor } = copy;
  const [gone, waiting]: [string[], Record<string, Millis>] = [[], {}];
  for (const uuid of unlisted) {
    const since = cursor.unlistedSince?.[uuid] ?? Date.now();
    const isFinal = cursor.listingRun !== undefined || Date.now() - since > LONGEST_EDIT;
    if (isFinal || (await fetchEvent(peer, event(uuid), uuid)).isMissing) gone.push(uuid);
    else waiting[uuid] = since;
  }
  await copy.drop(gone, total, FEW_EVENTS);
  cursor.unlistedSince = gone.length < unlisted.length ? waiting : undefined;
}

/** No index has this timestamp. */
const UNSETTLED = -1;

const NOT_FETCHED =
  "Some listed events were missing, refused, malformed or larger than 32 MiB. An earlier version of each still counts, and the next run asks again.";

export async function pullEvents(peer: Peer, copy: Copy, addresses: Addresses): Promise<Note[]> {
  const [{ cursor }, { index, event }] = [copy, addresses];
  const { timestamps, validators, madeAt = 0 } = await readIndex(peer, { ...index, validators: cursor.validators });
  if (!timestamps) return [];
  cursor.validators = undefined;
  const [stored, skipped] = [await copy.versions(), [] as string[]];
  let [firstRefusal, isSettled] = [undefined as Refusal | undefined, true];
  for (const [uuid, version] of timestamps) {
    // A listing of everything is not trusted to the timestamps, since a lazy publisher may leave them as they are.
    if (stored.get(uuid) === version && cursor.listingRun === undefined) continue;
    const { json, refusal } = await fetchEvent(peer, event(uuid), uuid);
    firstRefusal ??= refusal;
    // Within the same second it may change again and keep its timestamp, so the next run asks for it once more.
    const isFresh = Math.abs(version - madeAt) <= 1;
    isSettled &&= !isFresh;
    if (json) await copy.save([{ key: uuid, version: isFresh ? UNSETTLED : version, json }], { olderWins: true });
    else skipped.push(uuid);
  }
  if (skipped.length > 0 && skipped.length === timestamps.size) {
    throw invalid(`None of the listed events could be fetched. ${firstRefusal?.message ?? "They are malformed."}`);
  }
  const unlisted = [...stored.keys()].filter((uuid) => !timestamps.has(uuid));
  await dropGone(peer, copy, addresses, unlisted, stored.size);
  if (isSettled && skipped.length === 0 && !cursor.unlistedSince) cursor.validators = validators;
  return skipped.length > 0 ? [{ text: NOT_FETCHED, count: skipped.length, examples: skipped.slice(0, 3) }] : [];
}
