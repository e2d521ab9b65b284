// A read-only TAXII 2.1 server with one API root.

import { STATUS_CODES } from "node:http";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import Negotiator from "negotiator";
import type { Caller } from "../../core/access/index.ts";
import type { Ticket } from "../../core/admission/index.ts";
import { STIX_MEDIA_TYPE, stix2Indicator, versionOf } from "../../formats/stix/write-stix2.ts";
import { quote } from "../../values/text.ts";
import { formatStamp } from "../../values/time.ts";
import { addRetryAfter, describeFailure } from "../http/failures.ts";
import type { Site } from "../threatconnect/mount.ts";
import { authenticate, httpError, send, ticketOf } from "./access.ts";
import { type Collection, type CollectionEntry, collectionsOf, collectionWithId } from "./collections.ts";
import { itemIdsOf, type PageKind, type Query, type Resource, readPage, stixIdOf } from "./objects.ts";

const MEDIA_TYPE = "application/taxii+json;version=2.1";
const ROOT = "/taxii2/main";
const COLLECTION = `${ROOT}/collections/:collection`;

interface Context {
  caller: Caller;
  params: { collection?: string; object?: string };
  query: Query;
  origin: string;
  ticket: Ticket;
}

const resource = (body: object): Resource => ({ json: JSON.stringify(body) });

async function collectionOf({ caller, params: { collection = "" } }: Context): Promise<Collection> {
  const found = await collectionWithId(caller, collection);
  if (found) return found;
  throw httpError(404, `The collection ${quote(collection)} does not exist, or you are not a member of it.`);
}

const describeCollection = ({ id, title, description }: Collection) => ({
  id,
  title,
  description,
  can_read: true,
  can_write: false,
  media_types: [STIX_MEDIA_TYPE],
});

const versionIn = (entry: CollectionEntry) =>
  entry.state === "context" ? formatStamp(entry.version) : versionOf(entry);

const objects: PageKind = {
  member: "objects",
  entryOf: (entry) => (entry.state === "context" ? JSON.parse(entry.json) : stix2Indicator(entry)),
};
const versions: PageKind = { member: "versions", entryOf: versionIn };
const manifest: PageKind = {
  member: "objects",
  entryOf: (entry) => ({
    id: stixIdOf(entry),
    date_added: formatStamp(entry.changedAt),
    version: versionIn(entry),
    media_type: STIX_MEDIA_TYPE,
  }),
};

const ofCollection = (kind: PageKind) => async (context: Context) =>
  readPage(await collectionOf(context), context.query, kind, context.ticket);

/** An unknown object gives 404. One that the filters leave out gives an empty page. */
const ofObject = (kind: PageKind) => async (context: Context) => {
  const [collection, id] = [await collectionOf(context), context.params.object ?? ""];
  const ids = itemIdsOf(collection, [id]);
  const mayExist = ids.length > 0 || collection.hasContext;
  const [found] = mayExist ? await (await collection.open()).read({ after: 0, ids, refs: [id] }, 1) : [];
  if (!found) throw httpError(404, `This collection has no object ${quote(id)}.`);
  return readPage(collection, { ...context.query, "match[id]": id }, kind, context.ticket);
};

function nothingHere(): never {
  throw httpError(
    404,
    "There is nothing at this path. Start at /taxii2/. The server is read-only, so it has no status resource.",
  );
}

const ROUTES: Record<string, (context: Context) => Resource | Promise<Resource>> = {
  "/taxii2": ({ origin }) =>
    resource({ title: "threatkeep", default: `${origin}${ROOT}/`, api_roots: [`${origin}${ROOT}/`] }),
  [ROOT]: ({ caller }) =>
    resource({
      title: "threatkeep",
      versions: [MEDIA_TYPE],
      max_content_length: caller.directory.setting("maxBodyBytes"),
    }),
  [`${ROOT}/collections`]: async ({ caller }) =>
    resource({ collections: (await collectionsOf(caller)).map(describeCollection) }),
  [COLLECTION]: async (context) => resource(describeCollection(await collectionOf(context))),
  [`${COLLECTION}/objects`]: ofCollection(objects),
  // Older versions of Elastic's integration fail on the `{}` that TAXII requires for an empty page.
  [`${COLLECTION}/elastic/objects`]: ofCollection({ ...objects, spellsOutEmpty: true }),
  [`${COLLECTION}/manifest`]: ofCollection(manifest),
  [`${COLLECTION}/objects/:object`]: ofObject(objects),
  [`${COLLECTION}/objects/:object/versions`]: ofObject(versions),
  "/taxii2/*": nothingHere,
};

/** With the charset, which a client may name in its Accept header or leave out. */
const OFFERED = [`${MEDIA_TYPE};charset=utf-8`];

function checkRequest({ method, headers }: FastifyRequest): void {
  if (method !== "GET" && method !== "HEAD") throw httpError(403, "This TAXII server is read-only.");
  if (!headers.accept || new Negotiator({ headers }).mediaType(OFFERED)) return;
  throw httpError(406, `This server answers only ${MEDIA_TYPE}, but Accept is ${quote(headers.accept)}.`);
}

async function errorHandler(error: unknown, request: FastifyRequest, reply: FastifyReply) {
  const { status, message } = describeFailure(error, request);
  addRetryAfter(error, reply);
  const body = { title: STATUS_CODES[status], description: message, http_status: String(status) };
  await send(reply, status, MEDIA_TYPE, JSON.stringify(body));
  return reply;
}

export function mountTaxii2(app: FastifyInstance, site: Site): void {
  for (const [url, handle] of Object.entries(ROUTES)) {
    app.all<{ Params: Context["params"]; Querystring: Query }>(url, { errorHandler }, async (request, reply) => {
      const caller = await authenticate(site, request, reply);
      checkRequest(request);
      const { params, query } = request;
      const ticket = ticketOf(site, caller, reply);
      await ticket.during(async () => {
        const { json, headers = {} } = await handle({ caller, params, query, origin: site.originOf(request), ticket });
        await send(reply.headers(headers), 200, MEDIA_TYPE, json, ticket);
      });
      return reply;
    });
  }
}
