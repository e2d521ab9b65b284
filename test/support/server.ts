// The built server as a real process, on the engine of the running Vitest project.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import pg from "pg";
import { afterAll, inject } from "vitest";
import { enc, unique } from "./helpers.ts";
import { readAnswer, User } from "./user.ts";

export const engine = inject("postgresUrl") ? "postgres" : "sqlite";
export const command = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), "threatkeep-test-"));
const servers = [];
afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop("SIGKILL")));
  rmSync(scratch, { recursive: true, force: true });
});

export const tempPath = (name) => join(mkdtempSync(join(scratch, "t")), name);

export function tempFile(name, content) {
  const file = tempPath(name);
  writeFileSync(file, content);
  return file;
}

/** The address of a new, empty database. */
export async function createDatabase(clusterUrl = inject("postgresUrl")) {
  const [name, client] = [unique("test_"), new pg.Client(clusterUrl)];
  await client.connect();
  await client.query(`create database ${name}`).finally(() => client.end());
  return Object.assign(new URL(clusterUrl), { pathname: `/${name}` }).href;
}

export class Server {
  log = "";

  /** `env` holds THREATKEEP_DATABASE_URL for PostgreSQL. Two servers with the same `data` and `env` are two nodes. */
  constructor({ data = tempPath("data"), env = {} } = {}) {
    Object.assign(this, { data, env });
    servers.push(this);
  }

  get #environment() {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("THREATKEEP_"));
    return { ...Object.fromEntries(inherited), ...this.env };
  }

  /** A second start takes the same port. */
  async start(...flags) {
    const args = [command, "serve", "--data", this.data, "--port", this.port ?? 0, "--json", ...flags].map(String);
    this.process = spawn(process.execPath, args, { env: this.#environment, stdio: ["ignore", "pipe", "pipe"] });
    this.process.stderr.on("data", (chunk) => {
      this.log += chunk;
    });
    const [ready] = await Promise.race([once(this.process.stdout, "data"), once(this.process, "close")]);
    if (!Buffer.isBuffer(ready)) throw new Error(`The server did not start: ${this.log}`);
    const credentials = {
      ...JSON.parse(readFileSync(join(this.data, "admin.json"), "utf8")),
      url: JSON.parse(ready).url,
    };
    const { url, caFile } = credentials;
    return Object.assign(this, { url, caFile, port: Number(new URL(url).port), admin: new User(credentials) });
  }

  /** Gives the exit code. */
  async stop(signal = "SIGTERM") {
    if (this.process?.exitCode === null && this.process.signalCode === null) {
      this.process.kill(signal);
      await once(this.process, "close");
    }
    return this.process?.exitCode;
  }

  /** An unsigned request for a path, or for a link that the server gave out. The target goes byte for byte. */
  fetch(link, { method = "GET", headers, body, origin = this.url } = {}) {
    const options = {
      method,
      headers,
      path: link.replace(/^https?:\/\/[^/]+/, ""),
      ca: readFileSync(this.caFile),
      agent: false,
    };
    return new Promise((resolve, reject) => {
      const { request } = origin.startsWith("https") ? https : http;
      request(origin, options, (response) => resolve(readAnswer(response)))
        .on("error", reject)
        .end(body);
    });
  }

  /** Runs a command as a person would, and gives `{ code, stdout, stderr }`. */
  run(...args) {
    const words = [command, ...args, "--data", this.data].map(String);
    return new Promise((resolve) => {
      execFile(process.execPath, words, { env: this.#environment, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  }

  /** Runs a command that must succeed, and gives its JSON. */
  async cli(...args) {
    const { code, stdout, stderr } = await this.run(...args, "--json");
    if (code !== 0) throw new Error(`threatkeep ${args.join(" ")}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** `fields` are those of POST /v2/admin/users, such as `clearance`. A `kind` other than api gives `{ userName, password }`. */
  async user(organization, role, fields = {}) {
    const { user } = await this.admin.post("/v2/admin/users", {
      userName: unique("user-"),
      organization,
      role,
      ...fields,
    });
    return user.password ? user : new User({ ...this.admin.credentials, ...user, owner: organization });
  }

  /** The administrator of a new, empty organization. */
  async org() {
    const { owner } = await this.admin.post("/v2/admin/owners", { name: unique("Blue Team ") });
    return this.user(owner.name, "admin");
  }

  /** Each member is `[user, role, clearance]`. Gives the community's name. */
  async community(...members) {
    const { owner } = await this.admin.post("/v2/admin/owners", { name: unique("Circle "), type: "Community" });
    for (const [{ userName }, role, clearance] of members) {
      await this.admin.put(`/v2/admin/owners/${enc(owner.name)}/members/${enc(userName)}`, { role, clearance });
    }
    return owner.name;
  }

  /** One statement, behind the server's back. Gives its rows. */
  async sql(statement) {
    const url = this.env.THREATKEEP_DATABASE_URL;
    if (url) {
      const client = new pg.Client(url);
      client.setTypeParser(pg.types.builtins.INT8, Number);
      await client.connect();
      return (await client.query(statement).finally(() => client.end())).rows;
    }
    const db = new Database(join(this.data, "threatkeep.db"), { timeout: 30_000 });
    try {
      const prepared = db.prepare(statement);
      return prepared.reader ? prepared.all() : prepared.run();
    } finally {
      db.close();
    }
  }

  set(key, value, owner) {
    return this.admin.put(`/v2/admin/settings/${key}${owner ? `?owner=${enc(owner)}` : ""}`, { value });
  }
}

/** A server with an empty database of its own, not yet started. */
export async function newServer(env = {}) {
  return new Server({ env: engine === "postgres" ? { THREATKEEP_DATABASE_URL: await createDatabase(), ...env } : env });
}

export const startServer = async (...flags) => (await newServer()).start(...flags);
