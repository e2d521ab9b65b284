// Imports and feeds, as the API shows them.

import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { ListRemoval } from "../features/block-lists/schema.ts";
import type * as feeds from "../features/feeds/schema.ts";
import type * as imports from "../features/imports/schema.ts";
import type * as sources from "../features/sources/schema.ts";
import { path, type Query, type RequestOptions, type Transport } from "./transport.ts";
import type { Widened } from "./widened.ts";

export type IntakeJob = imports.IntakeJob;
export type Import = Widened<imports.Import, ImportSettings>;
export type Source = sources.Source;
export type Feed = Widened<feeds.Feed, ImportSettings>;
export type FeedRun = feeds.FeedRun;
export type TaxiiCollection = feeds.TaxiiCollection;

/** The options that an import or a feed can be given. */
export interface ImportSettings {
  source?: string;
  tag?: string[];
  label?: string;
  /** "malicious", "benign" or "context". */
  verdict?: string;
  /** From "A", the most reliable, to "E". The default is "C". */
  reliability?: string;
  rating?: number | string;
  confidence?: number | string;
  /** A duration, such as "30d". */
  expires?: string;
  /** The id of a group to link everything to. */
  group?: number | string;
  type?: string;
  column?: string[];
  format?: string;
  encoding?: string;
  dateOrder?: string;
}

interface Watching<T> {
  owner?: string;
  onProgress?(job: T): void;
}

export interface ImportRequest extends ImportSettings, Watching<Import> {
  fileName?: string;
  dryRun?: boolean;
  /** Counts what the file says as the word of the person who imports it. */
  overrule?: boolean;
  /** Keeps the original as a Report, under its own title. */
  report?: boolean;
  /** Keeps the original as a Report of this name. */
  reportName?: string;
  /** Values that are not to be imported. */
  leaveOut?: string[];
  /** An import that is sent again with the same key is made only once. */
  idempotencyKey?: string;
}

export interface ImportedFile {
  name: string;
  content: string | Uint8Array | AsyncIterable<Uint8Array>;
}

async function untilFinished<T extends IntakeJob>(
  started: T,
  read: () => Promise<T>,
  { onProgress }: Watching<T>,
): Promise<T> {
  let job = started;
  for (let pause = 10; ["queued", "running", "undoing"].includes(job.status); pause = Math.min(pause * 1.5, 250)) {
    onProgress?.(job);
    await sleep(pause);
    job = await read();
  }
  return job;
}

/** Each call resolves when the job has ended, whether it completed or failed. */
export class Intake {
  constructor(private readonly transport: Transport) {}

  async #import(method: string, target: string, options?: RequestOptions): Promise<Import> {
    return (await this.transport.data<{ import: Import }>(method, target, options)).import;
  }

  #follow(started: Import, watching: Watching<Import>) {
    const read = () => this.#import("GET", `/v2/imports/${started.id}`, { query: { owner: started.ownerName } });
    return untilFinished(started, read, watching);
  }

  /** `content` is a buffer or a stream. */
  async import(
    content: RequestOptions["body"],
    { onProgress, idempotencyKey, ...query }: ImportRequest = {},
  ): Promise<Import> {
    const body = typeof content === "string" ? Buffer.from(content) : content;
    return this.#follow(await this.#import("POST", "/v2/imports", { body, query, idempotencyKey }), { onProgress });
  }

  /** Sends several files as one import, in a zip that is made on the way. */
  async importFiles(files: Iterable<ImportedFile>, request: ImportRequest = {}): Promise<Import> {
    const { makeZip } = await import("client-zip");
    function* entries() {
      for (const { name, content } of files) yield { name, input: content };
    }
    return this.import(Readable.from(makeZip(entries()), { objectMode: false }), { fileName: "files.zip", ...request });
  }

  async undo(id: number | string, watching: Watching<Import> = {}): Promise<Import> {
    return this.#follow(
      await this.#import("POST", path`/v2/imports/${id}/undo`, { query: { owner: watching.owner } }),
      watching,
    );
  }

  /** Stops an import that is queued or running, and takes back what it wrote. */
  async cancel(id: number | string, watching: Watching<Import> = {}): Promise<Import> {
    return this.#follow(
      await this.#import("POST", path`/v2/imports/${id}/cancel`, { query: { owner: watching.owner } }),
      watching,
    );
  }

  /** With `undo`, all that the feed brought is taken back too. Resolves with what the block lists lost, if anything. */
  async removeFeed(name: string, query: { owner?: string; undo?: boolean } = {}): Promise<ListRemoval[] | undefined> {
    type Answer = { data?: { removedFromLists?: ListRemoval[] } };
    return (await this.transport.request<Answer>("DELETE", path`/v2/feeds/${name}`, { query })).data?.removedFromLists;
  }

  /** The collections of the TAXII 2.1 server at `url`. The `url` of each can be added as a feed. */
  async browseTaxii(
    url: string,
    { header, owner }: { header?: string[]; owner?: string } = {},
  ): Promise<TaxiiCollection[]> {
    const options = { body: { url, header }, query: { owner } };
    return (await this.transport.data<{ collection: TaxiiCollection[] }>("POST", "/v2/taxiiCollections", options))
      .collection;
  }

  async #run(method: string, target: string, query: Query): Promise<FeedRun> {
    return (await this.transport.data<{ run: FeedRun }>(method, target, { query })).run;
  }

  async runFeed(name: string, { force, ...watching }: Watching<FeedRun> & { force?: boolean } = {}): Promise<FeedRun> {
    const { id } = await this.#run("POST", path`/v2/feeds/${name}/runs`, { owner: watching.owner, force });
    return this.finishRun(name, id, watching);
  }

  /** Waits for a run of a feed that has been started already. */
  async finishRun(name: string, id: number, watching: Watching<FeedRun> = {}): Promise<FeedRun> {
    const read = () => this.#run("GET", path`/v2/feeds/${name}/runs/${id}`, { owner: watching.owner });
    return untilFinished(await read(), read, watching);
  }
}
