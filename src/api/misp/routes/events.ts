// One event: reading it, adding it, changing it and publishing it.
import { scopeIn } from "../../../core/access/index.ts";
import { COSTS } from "../../../core/admission/index.ts";
import {
  addEvent,
  deleteEvent,
  detachTag,
  type Extras,
  editEvent,
  eventIndex,
  type FoundEvent,
  type MispSearch,
  publishEvent,
  type SavedEvent,
  type SentRecord,
  viewAttribute,
  viewEvent,
} from "../../../core/misp-events/index.ts";
import { notFound } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import { textAnswer } from "../answers.ts";
import { saving } from "../failures.ts";
import { Asked, namesIn } from "../request/asked.ts";
import { fieldsIn, readFlag } from "../request/parameters.ts";
import { sentEvent, type TagRemoval, takeDeletedTags } from "../request/records.ts";
import { acknowledge, idIn, type MispCall, type MispRoute, readerOf } from "../route.ts";
import { eventTagsOf } from "../search/attribute-view.ts";
import { eventText } from "../search/event-view.ts";
import { HARMLESS } from "../search/read-search.ts";
import { unlistedTest } from "../search/warnings.ts";

export async function findEvent(call: MispCall, id: string, trim?: MispSearch, extras?: Extras): Promise<FoundEvent> {
  const event = await viewEvent(readerOf(call), id, trim, extras);
  if (!event) throw notFound(`no event ${quote(id)}.`);
  return event;
}

/** Here 1 adds the deleted attributes to the others, and 2 gives them alone. */
function deletedIn(asked: Asked): MispSearch["deleted"] {
  const given = [asked.raw("deleted") ?? []].flat();
  if (given.length === 1 && [2, "2", "only"].includes(given[0] as string)) return "only";
  return given.some((one) => readFlag("deleted", one)) ? "both" : "live";
}

const HARMLESS_IN_VIEW = new Set([...HARMLESS, ...namesIn("includeDecayScore includeCorrelations")]);

async function view(call: MispCall): Promise<object> {
  const asked = Asked.in(call);
  const trim = {
    deleted: deletedIn(asked),
    toIds: asked.flagFilter("to_ids"),
    keeps: asked.flag("enforceWarninglist") ? await unlistedTest(call.caller) : undefined,
  };
  const extras = {
    attachments: asked.flag("includeAttachments") ?? true,
    sightings: !asked.flag("noSightings"),
    related: asked.flag("includeEventCorrelations") ?? true,
    // Only a server that pulls asks for this.
    via: asked.flag("excludeLocalTags"),
  };
  const [isExtended, withoutLocalTags] = [asked.flag("extended"), asked.flag("excludeLocalTags")];
  asked.refuseOthers(HARMLESS_IN_VIEW);
  const found = await findEvent(call, idIn(call), trim, extras);
  const event = isExtended ? await withExtensions(call, found, trim, extras) : found;
  // TheHive, which leaves the word "view" out of the path, reads an event as it reads an entry of the index.
  if (!/\/view\//i.test(call.url)) event.header.EventTag = eventTagsOf(event.header.id, event.header.Tag);
  return textAnswer(
    call,
    eventText(event, { withoutLocalTags, metadata: asked.flag("metadata") || call.request.method === "HEAD" }),
  );
}

/** The event, together with the contents of the events that extend it. */
async function withExtensions(
  call: MispCall,
  event: FoundEvent,
  trim: MispSearch,
  extras: Extras,
): Promise<FoundEvent> {
  await call.ticket.reserve(COSTS.stream);
  const { headers } = await eventIndex(readerOf(call), {}, { minimal: true });
  const extensions = headers.filter(
    ({ extends_uuid }) => String(extends_uuid).toLowerCase() === event.header.uuid.toLowerCase(),
  );
  const all = [event];
  for (const { id } of extensions) all.push(await findEvent(call, id, trim, extras));
  async function* joined<T>(listOf: (contents: FoundEvent["contents"]) => AsyncIterable<T> | Iterable<T> | undefined) {
    for (const { contents } of all) yield* listOf(contents) ?? [];
  }
  const extensionEvents = Object.fromEntries(
    extensions.map(({ id, info, uuid, Orgc }) => [id, { id, info, uuid, Orgc }]),
  );
  return {
    header: { ...event.header, extensionEvents },
    contents: {
      Attribute: joined((one) => one.Attribute),
      Object: joined((one) => one.Object),
      EventReport: joined((one) => one.EventReport),
    },
  };
}

/** Only the tags of that event and of its attributes are removed. */
export async function removeTags(call: MispCall, removals: readonly TagRemoval[], eventId: string): Promise<void> {
  const reader = readerOf(call);
  for (const { holder, name } of removals) {
    const isOwn = holder === idIn(call) || (await viewAttribute(reader, holder))?.event.id === eventId;
    if (isOwn) await saving("Could not remove the tag", call.origin, () => detachTag(reader, holder, name));
  }
}

/** As in MISP, an event is saved without the attributes that are wrong, and `errors` then says which those are. */
async function* savedText(event: SavedEvent, metadata: boolean): AsyncGenerator<string> {
  if (event.rejected.length === 0) return yield* eventText(event, { metadata });
  let opening = `{"errors":${JSON.stringify({ Attribute: event.rejected })},`;
  for await (const piece of eventText(event, { metadata })) {
    yield opening ? opening + piece.slice(1) : piece;
    opening = "";
  }
}

async function save(call: MispCall, failure: string, write: (event: SentRecord) => Promise<SavedEvent>) {
  const metadata = readFlag("metadata", call.named.metadata) === true;
  // The answer may be long, and must not be refused for want of memory once the event is saved.
  if (!metadata) await call.ticket.reserve(COSTS.stream);
  const event = sentEvent(fieldsIn(call.body, "Event"));
  const removals = takeDeletedTags(event, idIn(call));
  const saved = await saving(failure, call.origin, () => write(event));
  await removeTags(call, removals, saved.header.id);
  const current = removals.length > 0 ? await findEvent(call, saved.header.id) : saved;
  return textAnswer(call, savedText({ ...saved, ...current }, metadata));
}

const publishing = (action: string, published: boolean, message: string): MispRoute => ({
  path: `/events/${action}/:event`,
  action: `${published ? "Publish" : "Unpublish"} a MISP event`,
  async handle(call) {
    const write = () => publishEvent(readerOf(call), idIn(call), published);
    return acknowledge(call, message, (await saving("Could not publish the event", call.origin, write)).id);
  },
});

export const eventRoutes: MispRoute[] = [
  { path: "/events/view/:event", handle: view },
  {
    path: "/events/add",
    action: "Add a MISP event",
    handle: (call) => save(call, "Could not add Event", (event) => addEvent(scopeIn(call.caller), event)),
  },
  {
    path: "/events/edit/:event",
    action: "Change a MISP event",
    handle: (call) => save(call, "Could not edit Event", (event) => editEvent(readerOf(call), idIn(call), event)),
  },
  publishing("publish", true, "Event published."),
  publishing("alert", true, "Event published. threatkeep sends no mail about it."),
  publishing("unpublish", false, "Event unpublished."),
  {
    path: "/events/delete/:event",
    action: "Delete a MISP event",
    async handle(call) {
      const write = () => deleteEvent(readerOf(call), idIn(call));
      return acknowledge(call, "Event deleted.", (await saving("Could not delete the event", call.origin, write)).id);
    },
  },
];
