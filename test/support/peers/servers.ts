import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { serveFeed } from "./feed.ts";

export const uuid = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;

/** A server on loopback whose `answer(url, request)` gives JSON, or a status and headers around it. */
async function serveJson(answer) {
  const host = await serveFeed();
  const peer = { origin: new URL(host.url).origin, asked: [], headers: host.requests };
  host.handle = async (request, response) => {
    peer.asked.push(request.url);
    const url = new URL(request.url, peer.origin);
    const sent = { method: request.method, body: await text(request) };
    const { status = 200, headers, json } = peer.instead?.(url) ?? answer(url, sent) ?? { status: 404 };
    // As most servers do when they are asked to.
    const packed = gzipSync(typeof json === "string" ? json : (JSON.stringify(json) ?? ""));
    response.writeHead(status, { ...headers, "content-encoding": "gzip" }).end(packed);
  };
  return peer;
}

export const stixHost = (number, fields) => ({
  ...{ type: "indicator", spec_version: "2.1", id: `indicator--${uuid(number)}`, pattern_type: "stix" },
  ...{ created: "2026-01-01T00:00:00Z", modified: "2026-01-01T00:00:00Z", valid_from: "2026-01-01T00:00:00Z" },
  pattern: `[domain-name:value = 'h${number}.example']`,
  ...fields,
});

/** A TAXII 2.1 server with pages of two. Each call of `add` gives its objects one time of their own. */
export async function serveTaxii() {
  let clock = 0;
  const folder = "/root/collections/";
  const peer = await serveJson(({ pathname, searchParams }) => {
    if (pathname === "/taxii2/") return { json: { title: "Peer", api_roots: ["/root/", "https://other.example/"] } };
    if (pathname === folder) {
      return { json: { collections: [1, 2].map((id) => ({ id: uuid(id), title: `Set ${id}`, can_read: id === 1 })) } };
    }
    if (pathname !== `${folder}${uuid(1)}/objects/`) return undefined;
    const later = peer.entries.filter(({ added }) => added > (searchParams.get("added_after") ?? ""));
    const from = Number(searchParams.get("next"));
    const [page, more] = [later.slice(from, from + 2), later.length > from + 2];
    if (page.length === 0) return { json: {} };
    const json = { objects: page.map(({ object }) => object), more, next: more ? String(from + 2) : undefined };
    return { json, headers: { "x-taxii-date-added-last": page.at(-1).added } };
  });
  return Object.assign(peer, {
    url: `${peer.origin}${folder}${uuid(1)}/`,
    entries: [],
    add(...objects) {
      const added = new Date(Date.UTC(2026, 0, 1, 0, 0, ++clock)).toISOString();
      peer.entries.push(...objects.map((object) => ({ added, object })));
    },
  });
}

/** The same events as a MISP feed in `/feed/`, and as a MISP server. Those in `unlisted` are in neither index. */
export async function serveMisp() {
  let clock = 1_770_000_000;
  const peer = await serveJson(({ pathname }, { method, body }) => {
    const listed = [...peer.events.values()].filter((event) => !peer.unlisted.has(event.uuid));
    if (pathname === "/feed/manifest.json") {
      return { json: Object.fromEntries(listed.map(({ uuid, info, timestamp }) => [uuid, { info, timestamp }])) };
    }
    if (pathname === "/events/index" && method === "POST" && JSON.parse(body).published) {
      return { json: listed.map(({ uuid, timestamp }) => ({ uuid, timestamp })) };
    }
    const Event = peer.events.get(/^\/(?:feed|events\/view)\/([\da-f-]{36})/.exec(pathname)?.[1]);
    return Event && { json: { Event } };
  });
  return Object.assign(peer, {
    events: new Map(),
    unlisted: new Set(),
    /** Each host is a number, or a number with more fields of its attribute. */
    put(number, hosts, fields) {
      const timestamp = String(++clock);
      const Attribute = hosts
        .map((host) => [host].flat())
        .map(([id, own]) => ({ uuid: uuid(100 + id), type: "domain", value: `h${id}.example`, timestamp, ...own }));
      peer.events.set(uuid(number), { uuid: uuid(number), info: `Event ${number}`, timestamp, Attribute, ...fields });
    },
  });
}
