// The built server as a real process, on the engine of the running Vitest project.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import pg from "pg";
import { inject } from "vitest";
import { enc, unique } from "./helpers.ts";
import { runInProcess } from "./in-process.mjs";
import { afterFile } from "./run/after-file.ts";
import { SHORT_LIFE } from "./run/short-life.ts";
import { readAnswer, User } from "./user.ts";

export const engine = inject("postgresUrl") ? "postgres" : "sqlite";
export const command = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

const scratch = inject("scratch");
const newFolder = () => mkdtempSync(join(scratch, "t"));

/** The flag that makes Node.js load a file of test/support/preload into a server. */
export const preload = (name) => `--import=${new URL(`preload/${name}.mjs`, import.meta.url)}`;

/** The environment that changes some values of src/core/storage/tuning.ts. Passwords are cheap to hash by default. */
export const tuned = (values) => ({ THREATKEEP_TEST_TUNING: JSON.stringify({ passwordCost: 16, ...values }) });

/** A path in a new folder, which is removed after the test file. */
export function tempPath(name) {
  const folder = newFolder();
  afterFile(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return join(folder, name);
}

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
  constructor({ data = tempPath("data"), env = {}, outlivesFile = false } = {}) {
    Object.assign(this, { data, env });
    if (!outlivesFile) afterFile(() => this.stop("SIGKILL"));
  }

  get #environment() {
    const inherited = Object.entries(process.env).filter(([name]) => !/^THREATKEEP_|_proxy$/i.test(name));
    // Node.js 22 and later keep compiled code in this folder, and so start sooner.
    const cache = { NODE_COMPILE_CACHE: join(scratch, "compiled") };
    return { ...Object.fromEntries(inherited), ...cache, ...tuned(), ...this.env };
  }

  /** A second start takes the same port. */
  async start(...flags) {
    const args = [command, "serve", "--data", this.data, "--port", this.port ?? 0, "--json", ...flags].map(String);
    const options = { env: this.#environment, stdio: ["ignore", "pipe", "pipe", "ipc"] };
    this.process = spawn(process.execPath, [...SHORT_LIFE, preload("die-with-parent"), ...args], options);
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

  get isRunning() {
    return this.process?.exitCode === null && this.process.signalCode === null;
  }

  /** Gives the exit code. */
  async stop(signal = "SIGTERM") {
    if (this.isRunning) {
      this.process.kill(signal);
      await once(this.process, "close");
    }
    return this.process?.exitCode;
  }

  /** An unsigned request for a path, or for a link that the server gave out. The target goes byte for byte. */
  fetch(link, { method = "GET", headers, body, origin = this.url, agent = false } = {}) {
    const options = {
      method,
      headers,
      path: link.replace(/^https?:\/\/[^/]+/, ""),
      ca: readFileSync(this.caFile),
      agent,
    };
    return new Promise((resolve, reject) => {
      const { request } = origin.startsWith("https") ? https : http;
      request(origin, options, (response) => resolve(readAnswer(response)))
        .on("error", reject)
        .end(body);
    });
  }

  /** Runs a command in a process of its own, as a person would, and gives `{ code, stdout, stderr }`. */
  run(...args) {
    const words = [...SHORT_LIFE, command, ...args, "--data", this.data].map(String);
    return new Promise((resolve) => {
      execFile(process.execPath, words, { env: this.#environment, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  }

  /** As `run`, but in the test's own process, which is far quicker. It has no standard input. */
  runHere(...args) {
    return runInProcess(command, [...args, "--data", this.data].map(String), this.#environment);
  }

  /** Runs a command that must succeed, and gives its JSON. */
  async cli(...args) {
    const { code, stdout, stderr } = await this.runHere(...args, "--json");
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
    return (await this.sqlEach([statement]))[0];
  }

  /** The rows of each of several statements, which share a connection. */
  async sqlEach(statements) {
    const url = this.env.THREATKEEP_DATABASE_URL;
    if (url) {
      const client = new pg.Client(url);
      client.setTypeParser(pg.types.builtins.INT8, Number);
      await client.connect();
      try {
        const results = [];
        for (const statement of statements) results.push((await client.query(statement)).rows);
        return results;
      } finally {
        await client.end();
      }
    }
    const db = new Database(join(this.data, "threatkeep.db"), { timeout: 30_000 });
    try {
      return statements.map((statement) => {
        const prepared = db.prepare(statement);
        return prepared.reader ? prepared.all() : prepared.run();
      });
    } finally {
      db.close();
    }
  }

  set(key, value, owner) {
    return this.admin.put(`/v2/admin/settings/${key}${owner ? `?owner=${enc(owner)}` : ""}`, { value });
  }
}

const withDatabase = async (env) =>
  engine === "postgres" ? { THREATKEEP_DATABASE_URL: await createDatabase(), ...env } : env;

/** A server with an empty database of its own, not yet started. */
export const newServer = async (env = {}) => new Server({ env: await withDatabase(env) });

let certificate = null;

/** Making a certificate is a tenth of a first start, so a worker's servers reuse the first one that was made. */
async function startWithCertificate(server, flags = []) {
  const file = join(server.data, "tls.pem");
  if (certificate) {
    mkdirSync(server.data, { mode: 0o700 });
    writeFileSync(file, certificate, { mode: 0o600 });
  }
  await server.start(...flags);
  if (!flags.includes("--tls-cert")) certificate ??= readFileSync(file);
  return server;
}

/** A server with an empty database of its own. It costs about two seconds: prefer `sharedServer`. */
export const startServer = async (...flags) => startWithCertificate(await newServer(), flags);

/** Servers with empty databases that may pull from each other. All of a worker's servers have the same certificate. */
export async function startPeers(count) {
  const { caFile } = await sharedServer();
  async function startPeer() {
    const server = await startWithCertificate(await newServer({ NODE_EXTRA_CA_CERTS: caFile }));
    await server.set("feedsAllowPrivate", true);
    return server;
  }
  return Promise.all(Array.from({ length: count }, startPeer));
}

/** What a test file can change for every organization at once, apart from settings and exclusions. */
const INSTANCE_WIDE = ["types/indicatorTypes", "types/attributeTypes", "warningLists"];

const instanceWideState = async ({ admin }) =>
  JSON.stringify(await Promise.all(INSTANCE_WIDE.map((path) => admin.get(`/v2/${path}`))));

let shared = null;

/** Puts settings and exclusions back. A server that the file changed in another way is replaced. */
async function handBack(lent) {
  const { server, pristine, credentials } = lent;
  shared = null;
  if (!server.isRunning) return;
  // A second node on the same folder writes its own address there, and the commands would go on using it.
  writeFileSync(join(server.data, "admin.json"), credentials);
  for (const setting of await server.admin.all("/v2/admin/settings")) {
    if (JSON.stringify(setting.value) === JSON.stringify(setting.default)) continue;
    await server.admin.delete(`/v2/admin/settings/${setting.key}`);
  }
  for (const { type, value } of await server.admin.all("/v2/admin/exclusions")) {
    await server.admin.delete(`/v2/admin/exclusions/${enc(type)}/${enc(value)}`);
  }
  if ((await instanceWideState(server)) === pristine) shared = lent;
  else await server.stop("SIGKILL");
}

/**
 * The server that a worker's files use one after another. It holds the organizations of earlier files, so make your
 * own with `server.org()`. Call this once, at the top of the file.
 */
export async function sharedServer() {
  if (!shared) {
    // It stands half an hour off any whole zone, so that a use of local time shows.
    const env = await withDatabase({ TZ: "Asia/Kolkata" });
    const server = new Server({ data: join(newFolder(), "data"), env, outlivesFile: true });
    await startWithCertificate(server);
    const credentials = readFileSync(join(server.data, "admin.json"));
    shared = { server, credentials, pristine: await instanceWideState(server) };
  }
  const lent = shared;
  afterFile(() => handBack(lent));
  return Object.assign(lent.server, { log: "" });
}
