// A TAXII client that behaves as cabby and taxii2-client do.
import { parseXml } from "../xml.ts";

const NAMESPACE = "http://taxii.mitre.org/messages/taxii_xml_binding-1.1";
const BINDING = "urn:taxii.mitre.org:message:xml:1.1";

export const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();
export const titlesIn = (parts) => parts.flatMap((part) => part.texts("Title"));

export const isLive = ({ revoked, valid_until }) => !revoked && !(Date.parse(valid_until) <= Date.now());

export class TaxiiClient {
  constructor(server, { userName, password }, owner) {
    Object.assign(this, { server, userName, password, owner });
    this.authorization = `Basic ${Buffer.from(`${userName}:${password}`).toString("base64")}`;
  }

  /** A new TAXII account in that organization. `fields` are such as `clearance`. */
  static async add(server, owner, fields) {
    return new TaxiiClient(server, await server.user(owner, "reader", { kind: "taxii", ...fields }), owner);
  }

  /** Any answer of TAXII 1.1, with its parsed message as `xml`. */
  async post(service, body, headers) {
    const standard = { "content-type": "application/xml", "x-taxii-content-type": BINDING, "x-taxii-accept": BINDING };
    const all = { ...standard, authorization: this.authorization, ...headers };
    const answer = await this.server.fetch(`/taxii/${service}/`, { method: "POST", headers: all, body });
    return Object.assign(answer, { xml: parseXml(answer.text) });
  }

  ask(service, name, { attributes = "", children = "", headers } = {}) {
    return this.post(
      service,
      `<${name} xmlns="${NAMESPACE}" message_id="m7" ${attributes}>${children}</${name}>`,
      headers,
    );
  }

  /** The first part of a poll. */
  async poll({ begin, end, parameters = "", collection = this.owner } = {}) {
    const time = (name, value) => (value ? `<${name}>${value}</${name}>` : "");
    const times = time("Exclusive_Begin_Timestamp", begin) + time("Inclusive_End_Timestamp", end);
    const children = `${times}<Poll_Parameters>${parameters}</Poll_Parameters>`;
    return (await this.ask("poll", "Poll_Request", { attributes: `collection_name="${collection}"`, children })).xml;
  }

  async part({ attributes: { collection_name, result_id } }, number) {
    const attributes = `collection_name="${collection_name}" result_id="${result_id}" result_part_number="${number}"`;
    return (await this.ask("poll", "Poll_Fulfillment", { attributes })).xml;
  }

  /** Every part. Like cabby, it reads only the first `more`, and then asks until a part has no block. */
  async pollAll(options) {
    const parts = [await this.poll(options)];
    if (parts[0].name !== "Poll_Response") throw new Error(parts[0].one("Message").text);
    while (parts[0].attributes.more === "true") {
      const next = await this.part(parts[0], parts.length + 1);
      if (next.name !== "Poll_Response") throw new Error(next.one("Message").text);
      if (!next.one("Content_Block")) break;
      parts.push(next);
    }
    return parts;
  }

  /** Any answer of TAXII 2.1. */
  get(link, { method, headers } = {}) {
    const all = { authorization: this.authorization, accept: "application/taxii+json;version=2.1", ...headers };
    return this.server.fetch(link, { method, headers: all });
  }

  /** The path of an owner's collection, found as a client would find it. */
  async collection(owner = this.owner) {
    const root = (await this.get("/taxii2/")).body.default;
    const { id } = (await this.get(`${root}collections/`)).body.collections.find(({ title }) => title === owner);
    return `${root}collections/${id}/`;
  }

  /** Every page, following `next`. */
  async pages(filters = {}, resource = "objects") {
    this.path ??= await this.collection();
    const ask = (more) => this.get(`${this.path}${resource}/?${new URLSearchParams({ ...filters, ...more })}`);
    const pages = [await ask()];
    while (pages.at(-1).body.more) pages.push(await ask({ next: pages.at(-1).body.next }));
    if (pages.at(-1).status !== 200) throw new Error(pages.at(-1).text);
    return pages;
  }

  async objects(filters, resource) {
    return (await this.pages(filters, resource)).flatMap(({ body }) => body.objects ?? []);
  }

  /** Keeps a copy of a collection as a SIEM does. `pull` gives what has changed, and `live` the copy's live objects. */
  follow(title = this.owner, filters = {}) {
    const [client, copy] = [new TaxiiClient(this.server, this, title), new Map()];
    let added_after = "";
    async function pull() {
      const pages = await client.pages({ ...filters, added_after });
      added_after = pages.at(-1).headers["x-taxii-date-added-last"] ?? added_after;
      const news = pages.flatMap(({ body }) => body.objects ?? []);
      for (const object of news) copy.set(object.id, object);
      return news;
    }
    return { client, pull, live: () => [...copy.values()].filter(isLive) };
  }
}
