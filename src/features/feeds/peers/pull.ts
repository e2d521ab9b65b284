// One pull of a connector: it brings our copy up to date, and gives the copy as if it were one download.

import type { Scope, Tx } from "../../../core/access/index.ts";
import { digestOf } from "../../../core/storage/index.ts";
import type { Note } from "../../../formats/reading/report.ts";
import { limited } from "../../../io/bytes.ts";
import type { Download, Validators } from "../../../io/download.ts";
import { Refusal } from "../../../values/errors.ts";
import { DAY } from "../../../values/time.ts";
import { type FeedRow, optionsOf } from "../feeds.ts";
import { type Connector, connectorFor, mayBeFolder } from "./connectors.ts";
import { ALL_OF_IT, Copy, type Cursor, storedCursor } from "./copy.ts";
import { feedAddresses, pullEvents, readIndex, serverAddresses } from "./misp.ts";
import { type Peer, peerOf } from "./peer.ts";
import { pullCollection } from "./taxii.ts";

/** TAXII does not tell of an object that was deleted without being revoked. Only a new listing shows that. */
const RELISTING_INTERVAL = 7 * DAY;

const addressDigestOf = ({ origin, pathname, search }: URL) => digestOf(origin + pathname + search);

/** The connector that the feed's settings call for, or that an earlier run found for the same address. */
export async function connectorOf(scope: Scope, feed: FeedRow): Promise<Connector | undefined> {
  const [{ url }, { format }] = [peerOf(scope, feed.request), optionsOf(feed)];
  const named = connectorFor(url, format);
  if (named || format) return named;
  const cursor = await storedCursor(scope, feed.id);
  return cursor?.addressDigest === addressDigestOf(url) && cursor.connector === "misp-feed" ? "misp-feed" : undefined;
}

/** For an address that gave no file: whether it is the folder of a MISP feed. */
export async function hasManifest(scope: Scope, feed: FeedRow, signal: AbortSignal): Promise<boolean> {
  const peer = peerOf(scope, feed.request, signal);
  if (optionsOf(feed).format || !mayBeFolder(peer.url)) return false;
  try {
    return Boolean((await readIndex(peer, feedAddresses(peer.url).index)).timestamps);
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

export interface Pull {
  scope: Scope;
  feed: FeedRow;
  connector: Connector;
  run: { id: number; force: boolean };
  /** What the last good run was given, if that need not be read again. */
  known: Validators;
  signal: AbortSignal;
  commit(work: (tx: Tx) => Promise<void>): Promise<void>;
}

function cursorFor({ connector, run }: Pull, { url }: Peer, stored?: Cursor): Cursor {
  const addressDigest = addressDigestOf(url);
  const isSame = stored?.connector === connector && stored.addressDigest === addressDigest;
  if (isSame && stored.listingRun !== undefined && (!run.force || stored.listingRun === run.id)) return stored;
  const isDue =
    connector === "taxii" && (!stored?.addedAfter || Date.now() - (stored.listedAt ?? 0) > RELISTING_INTERVAL);
  if (isSame && !run.force && !isDue) return stored;
  return { connector, addressDigest, revision: stored?.revision ?? 0, listingRun: run.id };
}

export async function pull(pulling: Pull): Promise<{ answer: Pick<Download, "validators" | "body">; notes: Note[] }> {
  const { scope, feed, connector, run, known, signal, commit } = pulling;
  const peer = peerOf(scope, feed.request, signal);
  const cursor = cursorFor(pulling, peer, await storedCursor(scope, feed.id));
  const maxBytes = scope.directory.setting("maxUploadBytes");
  const copy = new Copy(scope, { feedId: feed.id, ...run, maxBytes }, cursor, commit);
  let notes: Note[] = [];
  if (connector === "taxii") {
    await pullCollection(peer, copy);
    if (cursor.listingRun !== undefined) await copy.dropUnlisted();
  } else {
    notes = await pullEvents(peer, copy, (connector === "misp-feed" ? feedAddresses : serverAddresses)(peer.url));
  }
  if (cursor.listingRun !== undefined) Object.assign(cursor, { listingRun: undefined, listedAt: Date.now() });
  await copy.save([]);

  const validators = { etag: `${cursor.addressDigest} ${cursor.revision}` };
  if (validators.etag === known.etag) return { answer: { validators }, notes };
  const text = copy.text(connector === "taxii" ? '{"objects":[' : '{"response":[', "]}");
  const body = limited(text, maxBytes, ALL_OF_IT);
  return { answer: { validators, body }, notes };
}
