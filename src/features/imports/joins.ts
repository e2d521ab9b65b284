// Predicts which stored Files an import would join. Files are joined when one record names a hash of each.
import type { Scope } from "../../core/access/index.ts";
import { itemsWithKeys } from "../../core/query/index.ts";
import type { IndicatorDraft } from "../../values/drafts.ts";
import { File } from "../../values/indicators/indicator-types.ts";
import { partsOf, valueFrom } from "../../values/indicators/indicator-value.ts";
import type { FileJoin } from "./options.ts";

/** Past this many hashes, the forecast forgets the earlier records, and so may miss a join that depends on them. */
const MAX_HASHES = 100_000;

interface JoinedFile {
  /** A hash or "" for each algorithm. */
  parts: string[];
  /** The summaries of the stored Files that it takes in. */
  stored: string[];
}

export class JoinForecast {
  readonly #byHash = new Map<string, JoinedFile>();
  readonly #joins = new Set<JoinedFile>();

  /** It sees only the Files that the caller may see. */
  constructor(private readonly scope: Scope) {}

  async add(drafts: IndicatorDraft[]): Promise<void> {
    const files = drafts.filter(({ type, value }) => type === File && value.keys.length > 1);
    if (files.length === 0) return;
    if (this.#byHash.size > MAX_HASHES) this.#byHash.clear();
    const keys = files.flatMap(({ value }) => value.keys);
    for (const { type, name } of await itemsWithKeys(this.scope, keys)) {
      const parts = type === File.name ? partsOf(File, name) : [];
      if (!parts.some((hash) => this.#byHash.has(hash))) this.#remember({ parts, stored: [name] });
    }
    for (const { value } of files) this.#join(value.parts);
  }

  #remember(file: JoinedFile) {
    for (const hash of file.parts) if (hash) this.#byHash.set(hash, file);
  }

  #join(hashes: string[]) {
    const known = [...new Set(hashes.flatMap((hash) => this.#byHash.get(hash) ?? []))];
    const byAlgorithm = hashes.map(
      (hash, at) => new Set([hash, ...known.map(({ parts }) => parts[at])].filter(Boolean)),
    );
    // A record whose hash contradicts a known one is rejected, and joins nothing.
    if (byAlgorithm.some(({ size }) => size > 1)) return;
    const joined = { parts: byAlgorithm.map(([hash = ""]) => hash), stored: known.flatMap(({ stored }) => stored) };
    for (const file of known) this.#joins.delete(file);
    if (joined.stored.length > 1) this.#joins.add(joined);
    this.#remember(joined);
  }

  get joins(): FileJoin[] {
    return [...this.#joins].map(({ parts, stored }) => ({ summary: valueFrom(File, parts).summary, stored }));
  }
}
