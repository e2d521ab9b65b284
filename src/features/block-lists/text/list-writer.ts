import type { ListEntry, NestedName, PassedName, TextFormat } from "../../../formats/block-lists/format.ts";
import { type ListFormatName, textFormat } from "../../../formats/block-lists/index.ts";
import type { Exclusions } from "../../../values/indicators/exclusions.ts";
import { Host } from "../../../values/indicators/indicator-types.ts";

/** Writes a list's entries in one format. `finish` passes through the excluded names below the noted hosts. */
export class ListWriter {
  readonly #format: TextFormat;
  readonly #passed = new Map<string, PassedName>();
  readonly #hiddenParents: NestedName[] = [];

  constructor(
    format: ListFormatName,
    private readonly exclusions: Exclusions,
  ) {
    this.#format = textFormat(format);
  }

  write(entry: ListEntry): string {
    const format = this.#format;
    if (!entry.pieces || format.joinsPieces) return format.write(entry);
    return entry.pieces.map((summary) => format.write({ ...entry, summary, parts: [summary] })).join("");
  }

  /** The hosts among the entries that have an excluded name below them, or that may have a hidden parent. */
  hostsThatMatter(entries: readonly ListEntry[]): string[] {
    const { passThrough } = this.#format;
    if (!passThrough) return [];
    const mayHaveHiddenParent = (host: string) => passThrough.needsHiddenParents && host.split(".").length > 3;
    const hosts = entries.filter(({ type }) => type === Host).map(({ summary }) => summary);
    return hosts.filter((host) => this.exclusions.namesBelow(host).length > 0 || mayHaveHiddenParent(host));
  }

  noteHosts(hosts: readonly string[]): void {
    for (const host of hosts) this.#noteNamesBelow(host);
  }

  #noteNamesBelow(listedParent: string): void {
    for (const { summary: name, subdomains } of this.exclusions.namesBelow(listedParent)) {
      const isNearest = listedParent.length > (this.#passed.get(name)?.listedParent.length ?? 0);
      if (isNearest) this.#passed.set(name, { name, subdomains: subdomains === 1, listedParent });
    }
  }

  noteHiddenParents(names: readonly NestedName[]): void {
    this.#hiddenParents.push(...names);
    // An excluded name among them must be passed, even if the domain above it has only just joined the list.
    for (const { listedParent } of names) this.#noteNamesBelow(listedParent);
  }

  finish(): string {
    return this.#format.passThrough?.write([...this.#passed.values()], this.#hiddenParents) ?? "";
  }
}

/** The room that `max` leaves, as a list's members are offered to it, best first. */
export class Room {
  #left: number;

  constructor(max: number) {
    this.#left = max || Number.POSITIVE_INFINITY;
  }

  get isFull(): boolean {
    return this.#left === 0;
  }

  /** A cut block takes room for each of its pieces, and is passed over unless all of them fit. */
  admits(pieceCount = 1): boolean {
    if (pieceCount > this.#left) return false;
    this.#left -= pieceCount;
    return true;
  }
}
