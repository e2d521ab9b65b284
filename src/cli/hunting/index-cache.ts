// The hunting index on this machine. Each owner's keys are kept in a file, and brought up to date before each use.
import { createHash, randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import type { HuntOptions, IndexKeys } from "../../client/hunting.ts";
import type { Client } from "../../client/index.ts";
import { HuntIndex } from "../../values/scanning/hunt-index.ts";
import type { DataFolder } from "../data-folder.ts";

/** In the data folder if this machine has one, and otherwise among the user's caches. */
export function cacheFolderFor(folder: DataFolder): string {
  if (existsSync(folder.adminFile)) return folder.file("hunt-cache");
  return join(process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), ".cache"), "threatkeep");
}

/** A file is a line of JSON and then the keys. One that is damaged would miss hits, so it is not used. */
async function load(file: string): Promise<IndexKeys | undefined> {
  try {
    const content = await readFile(file);
    const keys = content.subarray(content.indexOf("\n") + 1);
    const { etag, wholeBytes, checksum } = JSON.parse(content.toString("utf8", 0, content.length - keys.length));
    return checksum === crc32(keys, crc32(`${etag} ${wholeBytes}`)) ? { etag, keys, wholeBytes } : undefined;
  } catch {
    return undefined;
  }
}

/** A hunt works without its cache, only more slowly, so a failure to write is passed over. */
async function save(file: string, { etag, keys, wholeBytes }: IndexKeys): Promise<void> {
  const temporary = `${file}.${randomBytes(6).toString("hex")}`;
  const head = JSON.stringify({ etag, wholeBytes, checksum: crc32(keys, crc32(`${etag} ${wholeBytes}`)) });
  try {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(temporary, [`${head}\n`, keys], { mode: 0o600 });
    await rename(temporary, file);
  } catch {
    await rm(temporary, { force: true }).catch(() => {});
  }
}

export class IndexCache {
  #index?: HuntIndex;
  /** By owner, the ETag of the keys that are in the index. */
  #etags = new Map<number, string>();
  /** Whether there is any indicator to hunt for. */
  isEmpty = true;

  constructor(
    readonly client: Client,
    readonly folder: string,
    readonly options: HuntOptions,
  ) {}

  #fileOf(ownerId: number): string {
    const { accessId } = this.client.credentials;
    const name = createHash("sha256").update(`${accessId} ${ownerId} ${Boolean(this.options.includeInactive)}`);
    return join(this.folder, `${name.digest("hex").slice(0, 32)}.keys`);
  }

  /** The index as of now. It is the same object as before if nothing was added. */
  async current(): Promise<HuntIndex> {
    const parts = new Map<number, IndexKeys>();
    for (const { id, name } of await this.client.hunting.owners(this.options)) {
      const held = await load(this.#fileOf(id));
      const fresh = await this.client.hunting.keys({ ...this.options, owner: name }, held);
      if (fresh !== held) await save(this.#fileOf(id), fresh);
      parts.set(id, fresh);
    }
    if (this.#index && [...parts].every(([id, { etag }]) => this.#etags.get(id) === etag)) return this.#index;
    const keys = [...parts.values()].map((part) => part.keys);
    this.#etags = new Map([...parts].map(([id, { etag }]) => [id, etag]));
    this.isEmpty = keys.every(({ length }) => length === 0);
    this.#index = HuntIndex.of(keys, SharedArrayBuffer);
    return this.#index;
  }
}
