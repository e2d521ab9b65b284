// Pulls a TAXII 2.1 collection, a page at a time.
import { digestOf } from "../../../core/storage/index.ts";
import { isObject, objectOf, textOf } from "../../../formats/reading/json-values.ts";
import type { Download } from "../../../io/download.ts";
import { invalid } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import { inside, without } from "./connectors.ts";
import { Copy, type PeerRecord } from "./copy.ts";
import { type Peer, piecesOf } from "./peer.ts";

export const TAXII_JSON = "application/taxii+json;version=2.1";

/** A server may filter a page down to nothing, but not this many in a row. */
const MAX_PAGES_WITHOUT_NEWS = 50;

/** A long run of pages is followed only while they are fairly full. The next run goes on from there. */
const [PAGES_ON_TRUST, FEWEST_PER_PAGE] = [1000, 10];

const subject = "The TAXII server";

interface Page {
  more: boolean;
  next?: string;
  /** When its last object was added. */
  addedLast?: string;
  /** It starts with an object that no earlier page of this run started with. */
  hasNews: boolean;
  count: number;
}

/** A revoked version ranks above a live one of the same time. */
function recordOf(value: unknown): PeerRecord {
  const [{ id, modified, created, revoked }, json] = [objectOf(value), JSON.stringify(value)];
  const version = 2 * (Date.parse(textOf(modified ?? created)) || 0) + Number(revoked === true);
  // What has no usable id is kept all the same, so that the reader can say what is wrong with it.
  return { key: /^[\w-]{1,300}$/.test(textOf(id)) ? textOf(id) : digestOf(json), version, json };
}

const notAPage = (value: unknown) =>
  invalid(`${subject} answered with ${quote(JSON.stringify(value))}, and not with a page of objects.`);

async function savePage(answer: Download, copy: Copy, met: Set<string>): Promise<Page> {
  const page: Page = { more: false, addedLast: answer.header("x-taxii-date-added-last"), hasNews: false, count: 0 };
  let [records, size]: [PeerRecord[], number] = [[], 0];
  // An answer with fields of its own, and none of a page, is an excuse. Only `{}` stands for an empty page.
  let [isPage, excuse] = [false, undefined as unknown];
  function enter(path: readonly unknown[], container: string): boolean {
    const isObjects = container === "array" && path.join() === "objects";
    isPage ||= isObjects;
    return isObjects || (container === "object" && path.length === 0);
  }
  for await (const pieces of piecesOf(answer, { enter, subject: "The TAXII server's answer" })) {
    for (const { path, value, length } of pieces) {
      const [field, index] = path;
      if (field === "more") [isPage, page.more] = [true, value === true || value === "true"];
      else if (field === "type" && value === "bundle") isPage = true;
      else if (field === "objects" && index === undefined && value === null) isPage = true;
      else if (field === "next") page.next = textOf(value) || undefined;
      else if (field === undefined || field === "title" || field === "error" || field === "http_status") {
        throw notAPage(value);
      } else if (field === "objects" && index !== undefined && isObject(value)) {
        const record = recordOf(value);
        size += length;
        page.count++;
        if (index === 0) page.hasNews = met.size < met.add(`${record.key} ${record.version}`).size;
        if (!Copy.isFull(records.push(record), size)) continue;
        await copy.save(records);
        [records, size] = [[], 0];
      } else if (!String(field).startsWith("x_")) excuse ??= value;
    }
  }
  if (!isPage && excuse !== undefined) throw notAPage(excuse);
  await copy.save(records);
  return page;
}

function pageAt(objects: URL, addedAfter?: string, next?: string): URL {
  const url = new URL(objects);
  if (addedAfter) url.searchParams.set("added_after", addedAfter);
  if (next) url.searchParams.set("next", next);
  return url;
}

/** Fetches what was added since the cursor. The caller saves the cursor of the last page. */
export async function pullCollection(peer: Peer, copy: Copy): Promise<void> {
  const objects = inside(without(peer.url, /\/objects\/?$/), "objects/");
  const { cursor } = copy;
  const [asked, met] = [new Set<string>(), new Set<string>()];
  let [addedAfter, next, addedLast] = [cursor.addedAfter, undefined as string | undefined, cursor.addedAfter];
  for (let [withoutNews, count] = [0, 0]; withoutNews < MAX_PAGES_WITHOUT_NEWS; ) {
    const url = pageAt(objects, addedAfter, next);
    if (asked.has(url.search)) throw invalid(`${subject} repeats a cursor, so its pages would never end.`);
    asked.add(url.search);
    const page = await peer.ask({ url, subject, accept: TAXII_JSON }, (answer) => savePage(answer, copy, met));
    if (page.addedLast && page.addedLast !== addedLast) {
      // Objects that share a time may run over several pages, so a time is passed only once a later one has come.
      [cursor.addedAfter, addedLast] = [addedLast, page.addedLast];
      if (page.more) await copy.save([]);
    }
    if (!page.more) {
      cursor.addedAfter = addedLast;
      return;
    }
    count += page.count;
    if (asked.size >= PAGES_ON_TRUST && count < asked.size * FEWEST_PER_PAGE) {
      throw invalid(`${subject} pages for ever: it has more after ${asked.size} pages, which held ${count} objects.`);
    }
    next = page.next;
    if (!next) addedAfter = addedLast;
    withoutNews = page.hasNews ? 0 : withoutNews + 1;
  }
  throw invalid(`${subject} pages for ever: ${MAX_PAGES_WITHOUT_NEWS} pages in a row brought nothing new.`);
}
