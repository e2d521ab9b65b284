// Tags on events and attributes. Where the record itself cannot be changed, the tag is a person's, on its item.
import { mispTag, tagsIn } from "../../../formats/misp/writing/fields.ts";
import type { MispTag } from "../../../formats/misp/writing/shapes.ts";
import type { JsonObject } from "../../../formats/reading/json-values.ts";
import { oneLine } from "../../../io/text.ts";
import { fold } from "../../../values/text.ts";
import type { MispId, MispReader } from "../model.ts";
import { loadEvents } from "../reading/headers.ts";
import { retag } from "../reading/overlay.ts";
import { viewsOf } from "../reading/view.ts";
import { findAttribute } from "../searching/search-attributes.ts";
import { invalidRecord } from "./checks.ts";
import { inheritorsOf } from "./events.ts";
import { retagImported } from "./imported-tags.ts";
import { Merge } from "./merge.ts";
import { inAttribute, inEvent, openEvent, requireUnlocked } from "./open.ts";
import { tagItem } from "./own-attributes.ts";
import { changed, dropOwnLinks, laterThan, restate } from "./restate.ts";

export interface Tagged {
  kind: "Event" | "Attribute";
  id: string;
  tag: MispTag;
}

const isNamed = (wanted: string) => (tag: MispTag) => fold(tag.name) === fold(wanted) || tag.id === wanted;

/** False if the record is that way already. */
function setTag(record: JsonObject, tag: MispTag, isOn: boolean): boolean {
  if (tagsIn(record).some(isNamed(tag.name)) === isOn) return false;
  if (isOn) record.Tag = [...tagsIn(record), tag];
  else retag(record, [{ tags: { added: [], removed: [tag.name] } }]);
  return true;
}

const tagEvent = (reader: MispReader, id: MispId, name: string, isOn: boolean, local: boolean) =>
  inEvent(reader, id, async (writing, event): Promise<Tagged> => {
    const { facts } = event;
    const tag = facts.header.Tag.find(isNamed(name)) ?? mispTag(name, { local });
    const next = changed(writing, event, tag.local ? { published: event.header.published } : {});
    if (facts.isSent && !event.locked && setTag(next.header, tag, isOn)) {
      const merge = new Merge(writing, facts.id);
      await dropOwnLinks(writing, event);
      await merge.all(inheritorsOf({ Tag: [tag] }) === "own");
      await restate(writing, next, merge.contents, { mayHide: true });
      await retagImported(writing, { id: facts.id, header: next.header }, tag.name);
    }
    const shown = (await loadEvents(writing, [facts.id])).get(facts.id);
    if (shown?.group && shown.header.Tag.some(isNamed(tag.name)) !== isOn)
      await tagItem(writing, shown.group.id, tag.name, isOn);
    return { kind: "Event", id: facts.header.id, tag };
  });

const tagAttribute = (reader: MispReader, id: MispId, name: string, isOn: boolean, local: boolean) =>
  inAttribute(reader, id, async (writing, hit): Promise<Tagged> => {
    const tag = hit.attribute.Tag?.find(isNamed(name)) ?? mispTag(name, { local });
    const event = hit.record && (await openEvent(writing, hit.eventId));
    if (event && hit.indicators.length === 0) requireUnlocked(event);
    const merge = new Merge(writing, hit.eventId);
    const stored = event && !event.locked ? await merge.openAttribute(hit) : undefined;
    if (event && stored && setTag(stored, tag, isOn)) {
      stored.timestamp = laterThan(writing, hit.attribute);
      if (!isOn && tag.is_galaxy) await dropOwnLinks(writing, event).then(() => merge.all(true));
      await restate(
        writing,
        changed(writing, event, tag.local ? { published: event.header.published } : {}),
        merge.contents,
        { mayHide: true },
      );
      await retagImported(writing, { id: hit.eventId, header: event.header }, tag.name, hit.attribute.uuid);
    }
    const shown = await findAttribute([writing], hit.attribute.uuid);
    if (shown && (shown.attribute.Tag?.some(isNamed(tag.name)) ?? false) !== isOn)
      for (const { id } of shown.indicators) await tagItem(writing, id, tag.name, isOn);
    return { kind: "Attribute", id: hit.attribute.id, tag };
  });

async function setTagOn(reader: MispReader, id: MispId, sent: string, isOn: boolean, local = false): Promise<Tagged> {
  const name = oneLine(sent, 255);
  if (!name) throw invalidRecord("tag", { tag: ["The tag must not be empty."] });
  return ((await findAttribute(viewsOf(reader), id)) ? tagAttribute : tagEvent)(reader, id, name, isOn, local);
}

/** `id` names an event or an attribute. Adding a tag that it has already is not an error. */
export const attachTag = (reader: MispReader, id: MispId, tag: string, { local = false } = {}) =>
  setTagOn(reader, id, tag, true, local);

export const detachTag = (reader: MispReader, id: MispId, tag: string) => setTagOn(reader, id, tag, false);
