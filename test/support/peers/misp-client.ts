// A client of MISP's API, which sends what PyMISP sends.
import { Agent } from "node:https";
import { pluck, unique } from "../helpers.ts";

/** PyMISP adds these to every search. */
const FLAGS = Object.fromEntries(
  `withAttachments metadata enforceWarninglist includeEventUuid includeEventTags sgReferenceOnly includeContext
  headerless includeSightings includeDecayScore includeCorrelations excludeDecayed`
    .split(/\s+/)
    .map((name) => [name, 0]),
);

/** A new connection for each request would cost more than most of the requests. */
const agent = new Agent({ keepAlive: true });

export class MispClient {
  constructor(server, { userName, key }) {
    Object.assign(this, { server, userName, key });
  }

  /** A new user of the organization, with a key. `fields` are those of POST /v2/admin/users. */
  static async add(server, organization, role = "editor", fields = {}) {
    const user = { userName: unique("tool-"), organization, role, kind: "misp", ...fields };
    return new MispClient(server, await server.admin.client.users.add(user));
  }

  /** The same user at another node, or at a restored copy. */
  at(server) {
    return new MispClient(server, this);
  }

  /** Any answer. With a body it is a POST. */
  call(path, body, method = body === undefined ? "GET" : "POST") {
    const headers = { authorization: this.key, accept: "application/json", "content-type": "application/json" };
    const text = body === undefined || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    return this.server.fetch(path, { method, headers, body: text, agent });
  }

  /** Fails the test unless the status is 200, and gives the body. */
  async ok(path, body) {
    const answer = await this.call(path, body);
    if (answer.status !== 200) throw new Error(`${path}: ${answer.status} ${answer.text.slice(0, 500)}`);
    return answer.headers["content-type"].startsWith("application/json") ? answer.body : answer.text;
  }

  addEvent = async (event) => (await this.ok("/events/add", event)).Event;
  event = async (id, body) => (await this.ok(`/events/view/${id}`, body)).Event;

  search = (subject, query) => this.ok(`/${subject}/restSearch`, { returnFormat: "json", ...FLAGS, ...query });
  attributes = async (query) => (await this.search("attributes", query)).response.Attribute;
  events = async (query) => (await this.search("events", query)).response.map(({ Event }) => Event);
  /** In the order of the alphabet. */
  values = async (query) => pluck(await this.attributes(query), "value");
}
