// A hunt in the browser. The files never leave it: the index comes here, and only candidates go to the server.
import type { Confirmation, HuntOwner } from "../../../src/features/hunt/schema.ts";
import { HitSummary, type IndicatorHits } from "../../../src/formats/logs/hit-summary.ts";
import { type Hit, Hunt, HuntedLog, type HuntTotals } from "../../../src/formats/logs/hunt.ts";
import { cutBlocks, isGzipped, peek } from "../../../src/io/logs/blocks.ts";
import { HuntIndex } from "../../../src/values/scanning/hunt-index.ts";
import { INDEX_HEADERS, requireIndexFormat } from "../../../src/values/scanning/keys.ts";
import { Sieve } from "../../../src/values/scanning/sieve.ts";
import { request, send, withQuery } from "../api/http.ts";

const MOST_HITS_KEPT = 10_000;

export interface HuntResult extends HuntTotals {
  indicators: IndicatorHits[];
  /** The first of them. */
  hits: Hit[];
  problems: { file: string; problem: string }[];
  hasIndicators: boolean;
}

async function fetchKeys(signal: AbortSignal): Promise<Uint8Array[]> {
  const { huntOwner } = await request<{ huntOwner: HuntOwner[] }>("GET", "/console/api/hunt/owners", undefined, signal);
  const parts: Uint8Array[] = [];
  for (const { name } of huntOwner) {
    const response = await send("GET", withQuery("/console/api/hunt/index", { owner: name }), undefined, signal);
    requireIndexFormat(response.headers.get(INDEX_HEADERS.format));
    parts.push(new Uint8Array(await response.arrayBuffer()));
  }
  return parts;
}

async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

async function* contentOf(file: File, onRead: (bytes: number) => void): AsyncGenerator<Uint8Array> {
  const { head } = await peek(chunksOf(file.slice(0, 2).stream()), 2);
  const counting = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
    transform(chunk, next) {
      onRead(chunk.length);
      next.enqueue(chunk);
    },
  });
  const stored = file.stream().pipeThrough(counting);
  yield* chunksOf(isGzipped(head) ? stored.pipeThrough(new DecompressionStream("gzip")) : stored);
}

/** The page is drawn again after this many milliseconds of scanning. */
const TURN = 50;

/** `onProgress` is told the share of the files that has been read. */
export async function huntFiles(
  files: readonly File[],
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<HuntResult> {
  const keys = await fetchKeys(signal);
  const sieve = new Sieve(HuntIndex.of(keys));
  const [summary, hits, problems] = [new HitSummary(), [] as Hit[], [] as HuntResult["problems"]];
  async function confirm(values: string[]) {
    const data = await request<{ confirmation: Confirmation[] }>(
      "POST",
      "/console/api/hunt/confirm",
      { values },
      signal,
    );
    return data.confirmation.map(({ matches }) => matches);
  }
  const hunt = new Hunt(sieve.index, confirm, (found) => {
    summary.add(found);
    hits.push(...found.slice(0, MOST_HITS_KEPT - hits.length));
  });
  const size = files.reduce((sum, file) => sum + file.size, 0);
  let [read, pausedAt] = [0, 0];
  const onRead = (bytes: number) => {
    read += bytes;
  };
  for (const file of files) {
    const log = new HuntedLog(file.name, file.lastModified);
    const report = (problem: string) => problems.push({ file: file.name, problem });
    for await (const block of cutBlocks(contentOf(file, onRead), { report })) {
      await hunt.take(log, block, sieve.sift(block.bytes));
      if (performance.now() - pausedAt < TURN) continue;
      onProgress(read / size);
      // A timer in a tab that is not in front waits a second, and there is nothing to draw there.
      if (!document.hidden) await new Promise((resolve) => setTimeout(resolve));
      signal.throwIfAborted();
      pausedAt = performance.now();
    }
  }
  await hunt.flush();
  const hasIndicators = keys.some(({ length }) => length > 0);
  return { ...hunt.totals, indicators: summary.worstFirst(), hits, problems, hasIndicators };
}
