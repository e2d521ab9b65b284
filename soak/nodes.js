// The built server as processes that are killed and started again, and the requests that go to whichever is up.
import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { ApiError, Client } from "../dist/client/index.js";

const command = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));

/** With small chunks, most kills fall in the middle of a job. With a short lease, the other node takes it over soon. */
const TUNING = { chunkSize: 10, lease: 4000, retryUnit: 200, passwordCost: 16 };

/** A node does not live long enough for optimising its code, or for saving memory, to pay off. */
const QUICK_START = ["--no-opt", "--single-threaded-gc", "--min-semi-space-size=32"];

export const NO_ANSWER = Symbol("no answer");

const isCutOff = (error) =>
  error instanceof ApiError
    ? error.status === 503
    : ["ECONNRESET", "ECONNREFUSED", "EPIPE", "ERR_STREAM_PREMATURE_CLOSE"].includes(error.code);

class Node {
  /** Set while the node is up. */
  client;

  constructor(data, env, onDeath) {
    Object.assign(this, { data, env, onDeath, log: `${data}.log` });
  }

  async start() {
    if (this.isClosed) return;
    const log = openSync(this.log, "a");
    const began = performance.now();
    const args = [...QUICK_START, command, "serve", "--data", this.data, "--port", "0", "--json"];
    const child = spawn(process.execPath, args, { env: this.env, stdio: ["ignore", "pipe", log] });
    closeSync(log);
    this.child = child;
    child.on("exit", (code, signal) => {
      if (!child.killed) this.onDeath(new Error(`A node ended by itself (${signal ?? code}). See ${this.log}.`));
    });
    const [ready] = await once(child.stdout, "data");
    this.secondsToStart = (performance.now() - began) / 1000;
    this.url = JSON.parse(ready).url;
    this.client = Client.fromFile(join(this.data, "admin.json"));
    this.ca = readFileSync(this.client.credentials.caFile);
  }

  async kill() {
    const { child, client } = this;
    this.client = undefined;
    if (child?.kill("SIGKILL")) await once(child, "exit");
    client?.close();
  }

  /** An unsigned GET that must succeed. `link` may name any node. */
  async fetch(link, options) {
    const { pathname, search } = new URL(link, this.url);
    const [response] = await once(get(this.url + pathname + search, { ca: this.ca, ...options }), "response");
    const body = await text(response);
    if (response.statusCode !== 200) throw new ApiError(response.statusCode, `${pathname}: ${body}`);
    return { body, headers: response.headers };
  }

  /** What `threatkeep doctor` finds. */
  doctor() {
    return new Promise((resolve, reject) => {
      const args = [command, "doctor", "--data", this.data, "--json"];
      execFile(process.execPath, args, { env: this.env }, (error, stdout) =>
        stdout ? resolve(JSON.parse(stdout).findings) : reject(error),
      );
    });
  }
}

export class Nodes {
  #turn = 0;

  /** With a `databaseUrl` there are two nodes, and otherwise one on SQLite. */
  constructor(folder, databaseUrl, onDeath) {
    const inherited = Object.entries(process.env).filter(([name]) => !/^THREATKEEP_|_proxy$/i.test(name));
    const env = {
      ...Object.fromEntries(inherited),
      NODE_COMPILE_CACHE: join(folder, "compiled"),
      THREATKEEP_TEST_TUNING: JSON.stringify(TUNING),
      ...(databaseUrl && { THREATKEEP_DATABASE_URL: databaseUrl, THREATKEEP_SECRET: randomBytes(32).toString("hex") }),
    };
    this.all = (databaseUrl ? ["first", "second"] : ["only"]).map((name) => new Node(join(folder, name), env, onDeath));
  }

  /** Waits for longer on a slow machine, where the requests would otherwise leave the jobs no time. */
  rest(milliseconds) {
    return sleep(milliseconds * Math.max(1, this.all[0].secondsToStart));
  }

  /** Sends a request to the next node that is up. It gives NO_ANSWER if nobody can know whether it was applied. */
  async tryOnce(request) {
    while (!this.all.some(({ client }) => client)) await sleep(50);
    const up = this.all.filter(({ client }) => client);
    const node = up[this.#turn++ % up.length];
    try {
      return await request(node.client, node);
    } catch (error) {
      if (isCutOff(error)) return NO_ANSWER;
      throw error;
    }
  }

  /** Ends the nodes for good. */
  async close() {
    for (const node of this.all) node.isClosed = true;
    await Promise.all(this.all.map((node) => node.kill()));
  }

  /** For a request that may safely be repeated. */
  async insist(request) {
    for (;;) {
      const answer = await this.tryOnce(request);
      if (answer !== NO_ANSWER) return answer;
      await sleep(25);
    }
  }
}
