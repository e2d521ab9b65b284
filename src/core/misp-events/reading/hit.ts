import type { MispEventHeader } from "../../../formats/misp/writing/shapes.ts";
import type { Stamp } from "../../../values/time.ts";
import type { AttributeHit } from "../model.ts";
import type { EventFacts } from "./headers.ts";
import type { View } from "./view.ts";

/** An attribute as this folder passes it around. */
export interface Hit extends AttributeHit {
  view: View;
  id: number;
  eventId: number;
  /** That of its event. A stand-in event has none. */
  groupId?: number;
  /** Its timestamp in microseconds. */
  at: Stamp;
  /** The indicator whose stamp that is, if it is not the record's own. */
  datedBy?: number;
  /** Absent for an attribute that is made of an indicator. */
  record?: { id: number; hasData: boolean; isErased: boolean; hidesTexts: boolean };
}

const BRIEF = [
  ...["id", "uuid", "info", "date", "threat_level_id", "analysis", "distribution", "sharing_group_id", "published"],
  ...["timestamp", "publish_timestamp", "extends_uuid", "disable_correlation", "locked", "proposal_email_lock"],
  ...["org_id", "orgc_id", "Org", "Orgc", "Tag"],
];

const briefs = new WeakMap<EventFacts, MispEventHeader>();

/** The header without its galaxies and its other texts, which would first have to be searched for hidden values. */
export function briefOf(event: EventFacts): MispEventHeader {
  const brief =
    briefs.get(event) ?? (Object.fromEntries(BRIEF.map((name) => [name, event.header[name]])) as MispEventHeader);
  briefs.set(event, brief);
  return brief;
}
