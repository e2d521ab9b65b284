// An attribute as a search gives it: with a little of its event and its object, and whatever else was asked for.
import { type AttributeHit, type MispReader, searchAttributes } from "../../../core/misp-events/index.ts";
import { isSet } from "../../../formats/misp/records.ts";
import type { MispEventHeader, MispTag } from "../../../formats/misp/writing/shapes.ts";
import { groupBy } from "../../../values/items.ts";
import { fold } from "../../../values/text.ts";
import { collect } from "../answers.ts";
import { decayScore } from "./decay.ts";
import type { Search } from "./read-search.ts";

const briefEvent = ({ id, uuid, info, org_id, orgc_id, distribution, publish_timestamp }: MispEventHeader) => ({
  id,
  uuid,
  info,
  org_id,
  orgc_id,
  distribution,
  publish_timestamp,
});

function eventInContext(
  { Galaxy, RelatedEvent, ShadowAttribute, ...event }: MispEventHeader,
  choices: TagChoices,
): object {
  return choices.withoutLocalTags ? { ...event, Tag: event.Tag.filter(({ local }) => !isSet(local)) } : event;
}

export interface TagChoices {
  eventTags?: boolean;
  /** A local tag is not to be passed on, so a server that pulls from this one asks for none. */
  withoutLocalTags?: boolean;
}

export function shownTags(own: readonly MispTag[] = [], event: MispEventHeader, choices: TagChoices) {
  const others = choices.eventTags ? event.Tag.filter((tag) => !own.some(({ id }) => id === tag.id)) : [];
  const tags: MispTag[] = [...own, ...others.map((tag) => ({ ...tag, inherited: 1 }))];
  const shown = choices.withoutLocalTags ? tags.filter(({ local }) => !isSet(local)) : tags;
  return shown.length > 0 ? shown : undefined;
}

/** An event's tags in the form that the index has. */
export const eventTagsOf = (event_id: string, tags: readonly MispTag[]) =>
  tags.map((Tag) => ({ id: Tag.id, event_id, tag_id: Tag.id, local: Tag.local, Tag }));

export function attributeView(hit: AttributeHit, includes: Partial<Search["includes"]> = {}): Record<string, unknown> {
  const { attribute, event, object } = hit;
  // V8 is several times slower with a copy that is made by spreading and then gains members.
  const view: Record<string, unknown> = Object.assign({}, attribute);
  view.Event = includes.context ? eventInContext(event, includes) : briefEvent(event);
  if (object)
    view.Object = { id: object.id, distribution: object.distribution, sharing_group_id: object.sharing_group_id };
  if (includes.eventTags || includes.withoutLocalTags) view.Tag = shownTags(attribute.Tag, event, includes);
  if (includes.eventUuid) view.event_uuid = event.uuid;
  if (includes.decayScore) view.decay_score = decayScore(hit);
  return view;
}

/** Of one chunk of a search. A value that is in very many events would otherwise make the answer grow as a square. */
const [MOST_RELATED, MOST_RELATED_EACH] = [5000, 20];

/** Adds `RelatedAttribute`: the attributes of other events that have the same value. */
export async function withCorrelations(reader: MispReader, hits: readonly AttributeHit[], views: object[]) {
  // A value that starts or ends with "%" would be taken for a pattern.
  const any = [...new Set(hits.map(({ attribute }) => attribute.value))].filter((value) => !/^%|%$/.test(value));
  const same = any.length > 0 ? await collect(searchAttributes(reader, { value: { any }, limit: MOST_RELATED })) : [];
  const byValue = groupBy(same, ({ attribute }) => fold(attribute.value));
  return hits.map(({ attribute, event }, at) => {
    const others = byValue.get(fold(attribute.value))?.filter((other) => other.event.id !== event.id) ?? [];
    return { ...views[at], RelatedAttribute: others.slice(0, MOST_RELATED_EACH).map((other) => attributeView(other)) };
  });
}
