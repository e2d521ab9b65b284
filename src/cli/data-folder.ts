// The files of an installation that live beside its database.
import { randomBytes } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import type { Credentials } from "../client/index.ts";
import { messageOf } from "../values/errors.ts";

const SHORTEST_SECRET = 16;

/** Flushes a folder to disk, so that a file that was just created or renamed in it survives a crash. */
export function syncFolder(path: string): void {
  if (process.platform === "win32") return;
  const folder = openSync(path, "r");
  fsyncSync(folder);
  closeSync(folder);
}

/** How the commands on this machine reach the server. */
export type Access = Pick<Credentials, "url" | "caFile" | "serverName">;

export class DataFolder {
  readonly path: string;

  constructor(path: string) {
    this.path = resolve(path);
  }

  get adminFile(): string {
    return this.file("admin.json");
  }

  /** What a command line needs to name this folder, with a space before it. It is empty for the default one. */
  get option(): string {
    return this.path === resolve("threatkeep-data") ? "" : ` --data ${JSON.stringify(this.path)}`;
  }

  /** What `openStore` needs to find the database. */
  get database() {
    const warn = (warning: string) => void process.stderr.write(`threatkeep: ${warning}\n`);
    return { folder: this.path, url: process.env.THREATKEEP_DATABASE_URL || undefined, warn };
  }

  get isEmpty(): boolean {
    return !existsSync(this.path) || readdirSync(this.path).length === 0;
  }

  get hasSqlite(): boolean {
    return existsSync(this.file("threatkeep.db"));
  }

  file(name: string): string {
    return join(this.path, name);
  }

  create(): void {
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw new Error(`Cannot create the data folder ${this.path}: ${messageOf(error)}. Choose another with --data.`);
    }
  }

  read(name: string): string | undefined {
    return existsSync(this.file(name)) ? readFileSync(this.file(name), "utf8") : undefined;
  }

  /**
   * Writes a file completely and durably, or not at all. With `keepExisting`, the first of several nodes to write it
   * wins.
   */
  write(name: string, content: string, { mode = 0o600, keepExisting = false } = {}): void {
    const temporary = this.file(`.${name}.${randomBytes(6).toString("hex")}`);
    try {
      writeFileSync(temporary, content, { mode, flush: true });
      (keepExisting ? linkSync : renameSync)(temporary, this.file(name));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    } finally {
      rmSync(temporary, { force: true });
    }
    syncFolder(this.path);
  }

  /** The encryption key: THREATKEEP_SECRET, or else the folder's own. */
  existingSecret(): string | undefined {
    const given = process.env.THREATKEEP_SECRET?.trim();
    if (given && given.length < SHORTEST_SECRET) {
      throw new Error(
        `THREATKEEP_SECRET must have at least ${SHORTEST_SECRET} characters. Make one with "openssl rand -hex 32".`,
      );
    }
    return given || this.read("secret.key")?.trim();
  }

  /** The encryption key. It is created if there is none. */
  secret(): string {
    const existing = this.existingSecret();
    if (existing !== undefined) return existing;
    this.write("secret.key", `${randomBytes(32).toString("hex")}\n`, { keepExisting: true });
    return this.secret();
  }

  #readJson<T>(name: string): T | undefined {
    try {
      return JSON.parse(this.read(name) ?? "");
    } catch {
      return undefined;
    }
  }

  /** Undefined if admin.json is missing or unreadable. */
  admin(): Credentials | undefined {
    return this.#readJson("admin.json");
  }

  /** Where the server last listened. It is in a file of its own, so that it is still known if admin.json is lost. */
  lastAccess(): Access | undefined {
    return this.#readJson("server.json");
  }

  /** Writes only what differs, so that a server can start on a full disk. */
  updateAccess(access: Access): void {
    const differs = (known?: Access) =>
      known?.url !== access.url || known.caFile !== access.caFile || known.serverName !== access.serverName;
    const admin = this.admin();
    if (admin && differs(admin)) this.writeAdmin({ ...admin, ...access });
    if (differs(this.lastAccess())) this.write("server.json", `${JSON.stringify(access)}\n`);
  }

  writeAdmin({ url, owner, userName, accessId, secretKey, caFile, serverName }: Credentials): void {
    this.write(
      "admin.json",
      `${JSON.stringify({ url, owner, userName, accessId, secretKey, caFile, serverName }, null, 2)}\n`,
    );
  }
}
