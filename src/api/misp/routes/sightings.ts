// Sightings: reporting one, listing and searching them, and taking one back.
import { COSTS } from "../../../core/admission/index.ts";
import {
  type AttributeHit,
  addSightings,
  deleteSighting,
  listSightings,
  type MispReader,
  type NewSighting,
  searchAttributes,
  sightedAttributes,
  viewAttribute,
} from "../../../core/misp-events/index.ts";
import type { MispSighting } from "../../../formats/misp/writing/shapes.ts";
import { objectOf } from "../../../formats/reading/json-values.ts";
import { invalid, Refusal } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import { DAY, SECOND } from "../../../values/time.ts";
import { jsonArray, textAnswer } from "../answers.ts";
import { MispFailure } from "../failures.ts";
import { Asked, namesIn } from "../request/asked.ts";
import { fieldsIn, overlap, readSeconds, readText } from "../request/parameters.ts";
import { acknowledge, idIn, type MispCall, type MispRoute, readerOf } from "../route.ts";
import { fitsTerms, readPage } from "../search/read-search.ts";

const TYPES = ["0", "1", "2"] as const;

/** PyMISP sends back all the fields of a sighting that it was given. */
const HARMLESS_IN_SIGHTING = namesIn("id uuid value values attribute_id attribute_uuid event_id org_id Organisation");

function readSighting(call: MispCall): NewSighting {
  const [body] = [call.body].flat();
  const asked = new Asked([call.named, fieldsIn(body ?? {}, "Sighting")]);
  const [type, time] = [asked.text("type") ?? "0", asked.raw("timestamp") ?? asked.raw("date_sighting")];
  const known = TYPES.find((one) => one === type);
  if (!known) throw invalid("type must be 0 for a sighting, 1 for a false positive or 2 for an expiry.");
  const timestamp = time === undefined ? undefined : readSeconds("timestamp", time, Date.now());
  if (time !== undefined && timestamp === undefined) throw invalid("timestamp must be seconds since 1970.");
  // A client that sends its local time may be hours ahead. Only an expiry may lie further in the future.
  if (known !== "2" && (timestamp ?? 0) * SECOND > Date.now() + DAY) throw invalid("timestamp is in the future.");
  const values = [asked.raw("values") ?? asked.raw("value") ?? []].flat().map((one) => readText("value", one));
  const attribute = idIn(call) || asked.text("attribute_uuid", "attribute_id", "id", "uuid");
  if (!attribute && values.length === 0) throw invalid("Name what was sighted, as `id`, `uuid`, `value` or `values`.");
  const most = call.caller.directory.setting("maxLookupValues");
  if (values.length > most) throw new Refusal("tooLarge", `Report at most ${most} values at once (maxLookupValues).`);
  const sighting = { type: known, source: asked.text("source"), timestamp };
  asked.refuseOthers(new Set([...HARMLESS_IN_SIGHTING, "date_sighting"]));
  // Beside a value, a UUID in the body is the sighting's own.
  return attribute && (idIn(call) || values.length === 0) ? { ...sighting, attribute } : { ...sighting, values };
}

async function add(call: MispCall): Promise<object> {
  const Sighting = (await addSightings(readerOf(call), readSighting(call))).at(-1);
  return Sighting ? { Sighting } : { message: "Could not add the Sighting. No attribute matches it." };
}

const listed = ({ Organisation, ...Sighting }: MispSighting) => ({ Sighting, Organisation });

function contextIn(given: string | undefined): "attribute" | "event" | undefined {
  if (given === undefined || given === "attribute" || given === "event") return given;
  throw invalid(`The context must be attribute or event, not ${quote(given)}.`);
}

async function list(call: MispCall): Promise<object> {
  const [id, context = "attribute", org_id] = call.positional;
  const asked = Asked.in(call, { id, context, org_id });
  const [wanted, kind, org] = [asked.text("id"), contextIn(asked.text("context")), asked.terms("org_id")];
  asked.refuseOthers(namesIn("returnFormat"));
  if (!wanted || !kind) throw invalid("Name the attribute or the event, as `id` and `context`.");
  const sightings = await listSightings(readerOf(call), kind, wanted);
  return sightings.filter((one) => !org || fitsTerms(namesOfAuthor(one), org)).map(listed);
}

function namesOfAuthor({ org_id, Organisation }: MispSighting): string[] {
  const { name = "", uuid = "" } = objectOf(Organisation);
  return [org_id, String(name), String(uuid)];
}

async function* hitsIn(reader: MispReader, context: "attribute" | "event", ids: readonly string[]) {
  if (context === "event") return yield* searchAttributes(reader, { eventId: { any: ids } }, { sightings: true });
  for (const id of ids) yield [(await viewAttribute(reader, id, { sightings: true })) ?? []].flat();
}

/** Reads the filters at once, so that a refusal comes before any of the answer. */
function findSightings(call: MispCall, asked: Asked, context?: "attribute" | "event") {
  const [ids, reader] = [asked.terms("id")?.any, readerOf(call)];
  if (ids && !context) throw invalid("An id needs a context: end the path in /attribute or /event.");
  if (ids && ids.length > call.caller.directory.setting("maxLookupValues"))
    throw new Refusal("tooLarge", "The search has more ids than the setting maxLookupValues allows.");
  const { from = 0, to = Number.POSITIVE_INFINITY } =
    overlap(asked.period("from"), asked.until("to"), asked.period("last")) ?? {};
  const [type, source, org, uuid] = ["type", "source", "org_id", "uuid"].map((name) => asked.terms(name));
  const [withAttribute, withEvent, withUuids] = ["includeAttribute", "includeEvent", "includeUuid"].map((name) =>
    asked.flag(name),
  );
  const { limit, page = 1 } = readPage(asked);
  asked.refuseOthers(namesIn("returnFormat"));
  const fits = (one: MispSighting) =>
    Number(one.date_sighting) >= from &&
    Number(one.date_sighting) <= to &&
    (!type || fitsTerms([one.type], type)) &&
    (!source || fitsTerms([one.source], source)) &&
    (!uuid || fitsTerms([one.uuid], uuid)) &&
    (!org || fitsTerms(namesOfAuthor(one), org));
  const described = ({ attribute: { Sighting = [], ...Attribute }, event }: AttributeHit) =>
    Sighting.filter(fits).map((one) => ({
      ...one,
      value: Attribute.value,
      ...(withAttribute && { Attribute }),
      ...(withEvent && { Event: event }),
      ...(withUuids && { attribute_uuid: Attribute.uuid, event_uuid: event.uuid }),
    }));
  async function* pages() {
    await call.ticket.reserve(COSTS.stream);
    let [start, end] = limit ? [(page - 1) * limit, page * limit] : [0, Number.POSITIVE_INFINITY];
    for await (const hits of ids && context ? hitsIn(reader, context, ids) : sightedAttributes(reader, from * SECOND)) {
      const found = hits.flatMap(described);
      yield found.slice(Math.max(start, 0), end).map((Sighting) => ({ Sighting }));
      [start, end] = [start - found.length, end - found.length];
      if (end <= 0) return;
    }
  }
  return pages();
}

function search(call: MispCall): Promise<object> {
  const asked = Asked.in(call, { context: call.positional[0] });
  const format = asked.text("returnFormat") ?? "json";
  if (format !== "json") throw new MispFailure(404, `Invalid output format ${quote(format)}. Sightings come as json.`);
  return textAnswer(call, jsonArray(findSightings(call, asked, contextIn(asked.text("context"))), '{"response":', "}"));
}

export const sightingRoutes: MispRoute[] = [
  { path: "/sightings/add/:attribute", action: "Report a sighting", handle: add },
  { path: "/sightings/listSightings", handle: list },
  { path: "/sightings/restSearch", handle: search },
  {
    path: "/sightings/index",
    handle: (call) => textAnswer(call, jsonArray(findSightings(call, Asked.in(call, { id: idIn(call) }), "event"))),
  },
  {
    path: "/sightings/delete/:sighting",
    action: "Take back a sighting",
    async handle(call) {
      await deleteSighting(readerOf(call), idIn(call));
      return acknowledge(call, "Sighting successfully deleted.");
    },
  },
];
