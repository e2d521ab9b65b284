// One signed-in user of a test server, with short forms for what tests do all the time.
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { expect } from "vitest";
import { Client } from "../../src/client/index.ts";
import { pluck } from "./helpers.ts";

export async function readAnswer(response) {
  const wire = await buffer(response);
  const bytes = response.headers["content-encoding"] === "gzip" ? gunzipSync(wire) : wire;
  return {
    status: response.statusCode,
    headers: response.headers,
    bytes,
    get text() {
      return bytes.toString();
    },
    get body() {
      return JSON.parse(bytes.toString());
    },
  };
}

export class User {
  constructor(credentials, scheme = "SVC") {
    Object.assign(this, { credentials, scheme, userName: credentials.userName, owner: credentials.owner });
    this.client = new Client(credentials, { scheme });
  }

  /** The same user in the SDKs' dialect. */
  get sdk() {
    return new User(this.credentials, "TC");
  }

  /** The same user at another node, or at a restored copy. */
  at(server) {
    return new User({ ...this.credentials, url: server.url, caFile: server.caFile }, this.scheme);
  }

  /** Any answer, as `{ status, headers, bytes, text, body }`. */
  async call(method, target, body, headers) {
    return readAnswer(await this.client.send(method, target, { body, headers }));
  }

  /** Fails the test unless the call succeeds, and gives its `data`, or the whole answer if there is none. */
  async ok(method, target, body) {
    const answer = await this.call(method, target, body);
    if (answer.status >= 300) throw new Error(`${method} ${target}: ${answer.status} ${answer.text.slice(0, 500)}`);
    return answer.body.data ?? answer.body;
  }

  get = (target) => this.ok("GET", target);
  post = (target, body) => this.ok("POST", target, body);
  put = (target, body) => this.ok("PUT", target, body);
  delete = (target) => this.ok("DELETE", target);

  /** Expects a failure with that status, and gives its message. */
  async refused(status, method, target, body) {
    const answer = await this.call(method, target, body);
    expect(answer.status, `${method} ${target}: ${answer.text.slice(0, 300)}`).toBe(status);
    expect(answer.body.message).toBeTruthy();
    return answer.body.message;
  }

  count = async (target = "/v2/indicators") => (await this.get(target)).resultCount;
  /** Every entry of a list. */
  all = (target) => this.client.all(target);
  names = async (target) => pluck(await this.all(target), "name");
  summaries = async (target = "/v2/indicators") => pluck(await this.all(target), "summary");
  batch = (file, settings) => this.client.batch(file, settings);

  /** Creates an indicator, and gives its path. */
  async indicator(branch, body, query = "") {
    await this.post(`/v2/indicators/${branch}${query}`, body);
    return `/v2/indicators/${branch}/${encodeURIComponent(Object.values(body)[0])}`;
  }

  host = (hostName, fields, query) => this.indicator("hosts", { hostName, ...fields }, query);
}
