// Turns each route of MISP's API into requests about a planted event, as sweep.ts does for the route table.
import { randomUUID } from "node:crypto";
import { mispRoutes } from "../../../src/api/misp/routes/index.ts";
import { enc } from "../helpers.ts";

export { mispRoutes };

/** Imports an event that has one of each kind of record, and reads it back through `misp`. */
export async function plantEvent(user, misp, owner, word, fields = {}) {
  const [uuid, named] = [randomUUID(), randomUUID()];
  const value = `event.${word}.example`;
  const file = { type: "attachment", value: `${word}.txt`, data: Buffer.from(word).toString("base64") };
  const reference = { uuid: randomUUID(), referenced_uuid: named, relationship_type: word };
  const member = { uuid: randomUUID(), object_relation: "url", type: "url", value: `https://${value}/` };
  const Event = {
    ...{ uuid, info: `${word} event`, distribution: "1", published: true, Orgc: { name: `${word} author` } },
    ...fields,
    Tag: [{ name: `${word} tag` }, ...(fields.Tag ?? [])],
    Attribute: [
      { uuid: named, type: "domain", value, to_ids: true, comment: word },
      { uuid: randomUUID(), ...file },
      ...(fields.Attribute ?? []),
    ],
    Object: [{ uuid: randomUUID(), name: "url", ObjectReference: [reference], Attribute: [member] }],
    EventReport: [{ uuid: randomUUID(), name: word, content: word }],
  };
  await user.client.intake.import(JSON.stringify({ Event }), { owner, format: "misp", source: `${word} events` });
  const { Sighting } = await misp.ok(`/sightings/add/${named}`, { source: word });
  const event = await misp.event(uuid);
  const [attribute, attachment] = event.Attribute;
  const [[object], [report], [tag]] = [event.Object, event.EventReport, event.Tag];
  const parts = { event, attribute, attachment, object, report, tag, organisation: event.Orgc };
  return { ...parts, reference: object.ObjectReference[0], sighting: Sighting, value, word };
}

const WORDS = { user: "me", warninglist: "1", type: "all" };

/** The route's paths, by id and by UUID. */
export function mispPathsOf({ path }, set) {
  const name = /:(\w+)$/.exec(path)?.[1];
  if (!name) return [path];
  const record = path.startsWith("/attributes/download") ? set.attachment : set[name];
  if (!record && !WORDS[name]) throw new Error(`${path}: say in misp-sweep.ts what :${name} stands for.`);
  const values = record ? [record.id, record.uuid].filter(Boolean) : [WORDS[name]];
  return values.map((value) => path.replace(`:${name}`, enc(value)));
}

/** A body that the route accepts. Where it names a record, that is one of the set's. */
export function mispBodyFor({ path }, set) {
  const attribute = { type: "domain", value: "swept.example", comment: "swept" };
  const bodies = [
    [
      /^\/events\/(add|edit)\b/,
      { info: "swept", date: "2025-01-01", Attribute: [attribute], Tag: [{ name: "swept" }] },
    ],
    [/^\/attributes\/(add|edit)\b/, attribute],
    [/^\/objects\/(add|edit)/, { name: "swept", Attribute: [{ ...attribute, object_relation: "domain" }] }],
    [/^\/eventReports\/(add|edit)/, { name: "swept", content: "swept" }],
    [/^\/eventReports\/index/, { event_id: set.event.id }],
    [
      /^\/objectReferences\/add/,
      { object_uuid: set.object.uuid, referenced_uuid: set.attribute.uuid, relationship_type: "swept" },
    ],
    [/freeTextImport/, { value: "swept-text.example" }],
    [/upload_sample/, { files: [{ filename: "swept", data: "c3dlcHQ=" }] }],
    [/Tag(\/|To|From)/, { uuid: set.attribute.uuid, tag: "swept" }],
    [/^\/tags\/add/, { name: "swept" }],
    [/^\/tags\/search/, { tagname: "%" }],
    [/^\/sightings\/add/, { value: set.value, source: "swept" }],
    [/listSightings/, { context: "event", id: set.event.id }],
    [/checkValue/, [set.value]],
    [/^\/organisations\/index/, { scope: "all" }],
  ];
  return bodies.find(([pattern]) => pattern.test(path))?.[1] ?? {};
}

/** For each filter of a search, a value that selects the set's event. */
export const mispFiltersFor = ({ event, attribute, value, word }) => ({
  ...{ value, type: "attachment", category: "Network activity", object_relation: "url", uuid: attribute.uuid },
  ...{ eventid: event.id, org: event.Orgc.name, tags: `${word}%`, event_tags: `${word} tag`, eventinfo: `%${word}%` },
  ...{ timestamp: 1, event_timestamp: 1, attribute_timestamp: 1, publish_timestamp: 1, from: 1, to: "2999-01-01" },
  ...{ threat_level_id: 4, analysis: 0, to_ids: 1, published: 1, deleted: [0, 1], searchall: word },
  ...{ excludeDecayed: 1, enforceWarninglist: 1, order: "timestamp desc", limit: 1000 },
});

/** Asks a search for all that it can show. */
export const EVERY_INCLUSION = Object.fromEntries(
  "withAttachments includeEventTags includeEventUuid includeContext includeSightings includeCorrelations includeDecayScore"
    .split(" ")
    .map((name) => [name, 1]),
);
