// One attribute, or a few that are added together.
import {
  type AttributeHit,
  type AttributeOutcome,
  addAttributes,
  deleteAttribute,
  type Extras,
  editAttribute,
  type SentRecord,
  viewAttribute,
} from "../../../core/misp-events/index.ts";
import { download } from "../../../core/routes/index.ts";
import { knownGoodTest } from "../../../features/warning-lists/index.ts";
import { attributeValuesOf } from "../../../formats/misp/writing/indicator-values.ts";
import { halvesOfValue } from "../../../formats/misp/writing/write-events.ts";
import { textOf } from "../../../formats/reading/json-values.ts";
import { invalid, notFound, Refusal } from "../../../values/errors.ts";
import { recogniseUnannounced } from "../../../values/indicators/recognise.ts";
import { quote } from "../../../values/text.ts";
import { MispFailure, notSaved, saving } from "../failures.ts";
import { Asked, namesIn } from "../request/asked.ts";
import { fieldsIn, readFlag, unwrap } from "../request/parameters.ts";
import { recordsIn, sentAttribute, takeDeletedTags } from "../request/records.ts";
import { idIn, type MispCall, type MispRoute, readerOf } from "../route.ts";
import { readValue } from "../search/warnings.ts";
import { findEvent, removeTags } from "./events.ts";

export async function findAttribute(call: MispCall, id: string, extras?: Extras): Promise<AttributeHit> {
  const hit = await viewAttribute(readerOf(call), id, extras);
  if (!hit) throw notFound(`no attribute ${quote(id)}.`);
  return hit;
}

async function view(call: MispCall): Promise<object> {
  const hit = await viewAttribute(readerOf(call), idIn(call), { attachments: true });
  if (hit) return { Attribute: { ...hit.attribute, event_uuid: hit.event.uuid } };
  // MISP's own status here is 405, but a HEAD request gets 404, which is how PyMISP asks whether one exists.
  throw new MispFailure(call.request.method === "HEAD" ? 404 : 405, `There is no attribute ${quote(idIn(call))}.`);
}

function addedView({ attribute }: AttributeHit): object {
  const [value1, value2 = ""] = halvesOfValue(attribute);
  return { ...attribute, value1, value2 };
}

/** One that was saved comes alone, and any other number as a list. Nothing saved is a failure. */
function added(outcomes: readonly AttributeOutcome[]): object {
  const saved = outcomes.flatMap((outcome) => outcome.saved ?? []);
  const failed = outcomes.flatMap(({ errors }, at) => (errors ? [[`attribute_${at}`, errors] as const] : []));
  const errors = failed.length > 0 ? Object.fromEntries(failed) : undefined;
  const [first] = saved;
  if (!first) throw notSaved("Could not add Attribute", outcomes.length === 1 ? outcomes[0]?.errors : errors);
  if (saved.length > 1) return { Attribute: saved.map(addedView), errors };
  const AttributeTag = (first.attribute.Tag ?? []).map((Tag) => ({
    attribute_id: first.attribute.id,
    tag_id: Tag.id,
    Tag,
  }));
  // PyMISP reads a list whenever it sent several.
  return outcomes.length > 1
    ? { Attribute: [addedView(first)], errors }
    : { Attribute: addedView(first), AttributeTag };
}

/** An attribute may ask not to be saved if its value is on a warning list. */
async function refuseListed(call: MispCall, attributes: readonly SentRecord[]): Promise<void> {
  const wary = attributes.filter(({ enforceWarninglist }) => readFlag("enforceWarninglist", enforceWarninglist));
  if (wary.length === 0) return;
  const isListed = await knownGoodTest(call.caller);
  const halves = wary.flatMap(({ type, value }) => halvesOfValue({ type: textOf(type), value: textOf(value) }));
  const listed = halves.find((half) => isListed(readValue(half)));
  if (listed === undefined) return;
  // Scripts look for MISP's words here.
  const reason = `${quote(listed)} trips over a warninglist and enforceWarninglist is enforced.`;
  throw notSaved("Could not add Attribute", reason);
}

async function add(call: MispCall): Promise<object> {
  const attributes = recordsIn("Attribute", unwrap(call.body, "Attribute")).map(sentAttribute);
  if (attributes.length === 0) throw invalid("Send an attribute with a type and a value, or a list of them.");
  await refuseListed(call, attributes);
  const breakOnDuplicate = readFlag("breakOnDuplicate", call.named.breakOnDuplicate) ?? true;
  const write = () => addAttributes(readerOf(call), idIn(call), attributes, { breakOnDuplicate });
  return added(await saving("Could not add Attribute", call.origin, write));
}

/** A deletion is soft, unless the body or the word after the id says otherwise. */
export const isHard = ({ body, positional, named }: MispCall) =>
  readFlag("hard", fieldsIn(body).hard ?? named.hard ?? positional[1]) === true;

async function* once(bytes: Buffer) {
  yield bytes;
}

async function downloadFile(call: MispCall): Promise<object> {
  const { attribute } = await findAttribute(call, idIn(call), { attachments: true });
  if (!attribute.data) throw notFound(`no file in the attribute ${quote(idIn(call))}.`);
  const [bytes, [name = "", md5]] = [Buffer.from(attribute.data, "base64"), halvesOfValue(attribute)];
  const fileName = attribute.type === "malware-sample" ? `${md5 ?? name}.zip` : name;
  const answer = download(once(bytes), "application/octet-stream", fileName, bytes.length);
  // TheHive takes all that follows `filename="` up to the last quote, and finds no name if more comes after it.
  answer.headers["content-disposition"] = String(answer.headers["content-disposition"]).replace(/; filename\*=.*/, "");
  return answer;
}

/** Adds an attribute for each word of a text that has the shape of an indicator. */
async function importText(call: MispCall): Promise<object> {
  const asked = Asked.in(call);
  const words = new Set(asked.text("value")?.split(/[\s,;"<>]+/));
  const isSoft = asked.raw("adhereToWarninglists") === "soft";
  const adheres = isSoft || asked.flag("adhereToWarninglists");
  const [distribution, isPreview] = [asked.text("distribution"), asked.flag("returnMetaAttributes")];
  asked.refuseOthers(namesIn("returnFormat disable_background_processing"));
  const most = call.caller.directory.setting("maxLookupValues");
  if (words.size > most)
    throw new Refusal("tooLarge", `The text has more than ${most} different words (maxLookupValues).`);
  const isListed = await knownGoodTest(call.caller);
  const found = [...words].flatMap((word) => recogniseUnannounced(word.replace(/[.!?]+$/, "")) ?? []);
  const attributes = found.flatMap((one) => {
    const isWarned = adheres && isListed(one);
    if (isWarned && !isSoft) return [];
    const more = { distribution, ...(isWarned && { to_ids: false }) };
    return attributeValuesOf(one.type, one.value.parts).map(({ type, value }) => ({ type, value, ...more }));
  });
  if (isPreview || attributes.length === 0) {
    await findEvent(call, idIn(call));
    return attributes.map((one) => ({ ...one, default_type: one.type, types: { [one.type]: one.type } }));
  }
  const write = () => addAttributes(readerOf(call), idIn(call), attributes, { breakOnDuplicate: false });
  const outcomes = await saving("Could not add Attribute", call.origin, write);
  return outcomes.flatMap(({ saved }) => saved?.attribute ?? []);
}

async function edit(call: MispCall, changes: SentRecord): Promise<object> {
  const removals = takeDeletedTags(changes, idIn(call));
  const write = () => editAttribute(readerOf(call), idIn(call), changes);
  const saved = await saving("Could not edit Attribute", call.origin, write);
  await removeTags(call, removals, saved.event_id);
  return { Attribute: removals.length > 0 ? (await findAttribute(call, saved.uuid)).attribute : saved };
}

export const attributeRoutes: MispRoute[] = [
  { path: "/attributes/view/:attribute", handle: view },
  { path: "/attributes/download/:attribute", handle: downloadFile },
  { path: "/attributes/add/:event", action: "Add attributes to a MISP event", handle: add },
  { path: "/events/freeTextImport/:event", action: "Add attributes to a MISP event", handle: importText },
  {
    path: "/attributes/edit/:attribute",
    action: "Change an attribute of a MISP event",
    handle: (call) => edit(call, sentAttribute(fieldsIn(call.body, "Attribute"))),
  },
  {
    path: "/attributes/restore/:attribute",
    action: "Restore an attribute of a MISP event",
    handle: (call) => edit(call, { deleted: false }),
  },
  {
    path: "/attributes/delete/:attribute",
    action: "Delete an attribute of a MISP event",
    async handle(call) {
      const write = () => deleteAttribute(readerOf(call), idIn(call), { hard: isHard(call) });
      await saving("Could not delete Attribute", call.origin, write);
      return { message: "Attribute deleted." };
    },
  },
];
