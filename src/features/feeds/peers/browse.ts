// Lists the collections of a TAXII 2.1 server, from any of its addresses.
import type { Scope } from "../../../core/access/index.ts";
import { type JsonObject, listOf, objectOf, textOf } from "../../../formats/reading/json-values.ts";
import { limited } from "../../../io/bytes.ts";
import { oneLine } from "../../../io/text.ts";
import { invalid } from "../../../values/errors.ts";
import { newRequest } from "../../downloads/index.ts";
import { requireManager } from "../feeds.ts";
import type { TaxiiCollection } from "../schema.ts";
import { inside, without } from "./connectors.ts";
import { type Peer, peerOf, piecesOf } from "./peer.ts";
import { TAXII_JSON } from "./taxii.ts";

const MAX_ROOTS = 20;
const MAX_ANSWER_BYTES = 2_000_000;

const read = (peer: Peer, url: URL): Promise<JsonObject> =>
  peer.ask({ url, subject: "The TAXII server", accept: TAXII_JSON }, async (answer) => {
    const subject = "The TAXII server's answer";
    const body = answer.body && limited(answer.body, MAX_ANSWER_BYTES, subject);
    let found: unknown;
    for await (const pieces of piecesOf({ ...answer, body }, { enter: () => false, subject }))
      found ??= pieces[0]?.value;
    return objectOf(found);
  });

/** The addresses in the answer have no credentials, so that they can be shown. */
const collectionsIn = (folder: URL, { collections }: JsonObject): TaxiiCollection[] =>
  listOf(collections)
    .map(objectOf)
    .filter(({ id }) => /^[\w-]{1,100}$/.test(textOf(id)))
    .map(({ id, title, description, can_read }) => ({
      title: oneLine(textOf(title) || textOf(id), 200),
      description: oneLine(textOf(description), 500) || undefined,
      canRead: can_read !== false,
      url: folder.origin + inside(folder, `${id}/objects/`).pathname,
    }));

export async function browse(scope: Scope, address: string, header?: string[]): Promise<TaxiiCollection[]> {
  requireManager(scope);
  const peer = peerOf(scope, newRequest(scope, address, header));
  const start =
    peer.url.pathname === "/" ? inside(peer.url, "taxii2/") : inside(without(peer.url, /(?<=\/collections)\/.*/), "");
  const first = await read(peer, start);
  if (start.pathname.endsWith("/collections/")) return collectionsIn(start, first);
  if (!first.api_roots && !first.versions) {
    throw invalid(
      "This is neither the discovery address of a TAXII 2.1 server, such as https://HOST/taxii2/, nor an API root.",
    );
  }
  const named = listOf(first.api_roots).flatMap((root) =>
    URL.canParse(textOf(root), start.href) ? new URL(textOf(root), start) : [],
  );
  const roots = first.api_roots ? named.filter(({ origin }) => origin === start.origin) : [start];
  if (roots.length === 0 && named[0]) {
    throw invalid(
      `The API roots are on another server, which was not given the credentials. Browse ${oneLine(named[0].href, 200)}.`,
    );
  }
  const found: TaxiiCollection[] = [];
  for (const root of roots.slice(0, MAX_ROOTS)) {
    const folder = inside(root, "collections/");
    found.push(...collectionsIn(folder, await read(peer, folder)));
  }
  return found;
}
