import { buffer } from "node:stream/consumers";
import type { Confirmation, HuntOwner } from "../features/hunt/schema.ts";
import { type ConfirmedMatch, Confirmer, type LineMatch } from "../values/scanning/hits.ts";
import { HuntIndex } from "../values/scanning/hunt-index.ts";
import { INDEX_HEADERS, requireIndexFormat } from "../values/scanning/keys.ts";
import { Sieve } from "../values/scanning/sieve.ts";
import type { Transport } from "./transport.ts";

export interface HuntOptions {
  /** Without it, every owner that the user can read is hunted for. */
  owner?: string;
  filters?: string | readonly string[];
  includeInactive?: boolean;
}

/** One owner's part of the index. */
export interface IndexKeys {
  etag: string;
  keys: Uint8Array;
  /** How many of the bytes came with the whole index. The rest were added since. */
  wholeBytes: number;
}

export interface TextHit extends LineMatch {
  /** From 1. */
  line: number;
}

/** A feed that repeats its values adds their keys again. Beyond this much, the whole index is smaller. */
const isBloated = ({ keys, wholeBytes }: IndexKeys) => keys.length > 1.25 * wholeBytes + 1024 * 1024;

export class Hunting {
  /** By owner and by whether inactive indicators are among them. */
  readonly #held = new Map<string, IndexKeys>();

  constructor(private readonly api: Transport) {}

  /** The owners that have indicators to hunt for. */
  async owners({ owner }: HuntOptions = {}): Promise<HuntOwner[]> {
    return (await this.api.data<{ huntOwner: HuntOwner[] }>("GET", "/v2/hunt/owners", { query: { owner } })).huntOwner;
  }

  /** An owner's keys as they are now. Only what `held` lacks is fetched, and `held` itself comes back if that is nothing. */
  async keys({ owner, includeInactive }: HuntOptions, held?: IndexKeys): Promise<IndexKeys> {
    const response = await this.api.response("GET", "/v2/hunt/index", {
      query: { owner, includeInactive },
      headers: held ? { "if-none-match": held.etag } : {},
    });
    const [keys, etag] = [await buffer(response), String(response.headers.etag)];
    requireIndexFormat(response.headers[INDEX_HEADERS.format]);
    if (held && response.statusCode === 304) return held;
    if (!held || response.headers[INDEX_HEADERS.extent] === "whole") return { etag, keys, wholeBytes: keys.length };
    const grown = { etag, keys: Buffer.concat([held.keys, keys]), wholeBytes: held.wholeBytes };
    return isBloated(grown) ? this.keys({ owner, includeInactive }) : grown;
  }

  /** The indicators that each value matches, for up to 1,000 values. */
  async confirm(
    values: readonly string[],
    { owner, filters, includeInactive }: HuntOptions = {},
  ): Promise<ConfirmedMatch[][]> {
    const options = { query: { owner, filters, includeInactive }, body: { values } };
    const { confirmation } = await this.api.data<{ confirmation: Confirmation[] }>("POST", "/v2/hunt/confirm", options);
    return confirmation.map(({ matches }) => matches);
  }

  /** Scans a text here, and sends the server only the values that may be indicators. The index is kept for the next call. */
  async inText(text: string | Uint8Array, options: HuntOptions = {}): Promise<{ hits: TextHit[]; suppressed: number }> {
    const parts: Uint8Array[] = [];
    for (const { id, name } of await this.owners(options)) {
      const place = `${id} ${Boolean(options.includeInactive)}`;
      const held = await this.keys({ ...options, owner: name }, this.#held.get(place));
      this.#held.set(place, held);
      parts.push(held.keys);
    }
    const { lines } = new Sieve(HuntIndex.of(parts)).sift(typeof text === "string" ? Buffer.from(text) : text);
    const candidates = lines.map(({ candidates, splitUrls = [] }) => [
      ...candidates,
      ...splitUrls.map((value) => ({ value })),
    ]);
    const matches = await new Confirmer((values) => this.confirm(values, options)).matchesOf(candidates);
    const all = lines.flatMap(({ index }, place) =>
      (matches[place] ?? []).map((match) => ({ line: index + 1, ...match })),
    );
    const hits = all.filter(({ suppressed }) => !suppressed);
    return { hits, suppressed: all.length - hits.length };
  }
}
