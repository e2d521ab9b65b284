// What the callers of this folder ask for, and what they get.

import type { EventContents, MispAttribute, MispEventHeader, MispObject } from "../../formats/misp/writing/shapes.ts";
import type { JsonObject } from "../../formats/reading/json-values.ts";
import { Refusal } from "../../values/errors.ts";
import type { CallerScope } from "../access/scope.ts";

/** A caller in each owner that they read. Private indicators are left out, as from all that leaves the server. */
export interface MispReader {
  scopes: readonly CallerScope[];
  /** Where the caller is an admin, they also get the events that are for another organization. Not for MISP's API. */
  asKeeper?: boolean;
}

/** An integer id, or a UUID. */
export type MispId = string;

/** At least one of `any`, each of `all`, and none of `none`. Case is ignored, and a `%` at either end is a wildcard. */
export interface Choice {
  any?: readonly string[];
  all?: readonly string[];
  none?: readonly string[];
}

/** Both ends are inclusive. */
export interface Range<T> {
  from?: T;
  to?: T;
}

/** Every filter that is given must hold. Times are seconds since 1970. */
export interface MispSearch {
  /** The whole value or either half of it. An address or a host is also found by its canonical form. */
  value?: Choice;
  type?: Choice;
  category?: Choice;
  objectRelation?: Choice;
  /** Of the attribute or of its event. */
  uuid?: Choice;
  /** Ids or UUIDs. */
  eventId?: Choice;
  /** The author's id, name or UUID. */
  org?: Choice;
  /** On the attribute or on its event, by name or id. */
  tags?: Choice;
  /** Of the event alone, as the index takes them. */
  eventTags?: Choice;
  info?: Choice;
  threatLevel?: Choice;
  analysis?: Choice;
  /** The event's. */
  distribution?: Choice;
  eventTimestamp?: Range<number>;
  attributeTimestamp?: Range<number>;
  publishTimestamp?: Range<number>;
  /** The event's date, as "2026-03-01". */
  date?: Range<string>;
  toIds?: boolean;
  published?: boolean;
  /** The default is `live`. */
  deleted?: "live" | "both" | "only";
  /** Found anywhere in a value, a comment, a tag or the event's title. */
  text?: string;
  /** Leaves out the attributes whose indicators are no longer active. */
  excludeDecayed?: boolean;
  /** Any further test, such as that of the warning lists. It is applied before the page is cut. */
  keeps?(hit: AttributeHit): boolean;

  /** The default is by rising id or, in a search by the timestamp of what is searched for, by rising timestamp. */
  order?: { by: "id" | "timestamp"; descending?: boolean };
  limit?: number;
  /** From 1. */
  page?: number;
  /**
   * The same for each page of one search, such as the request's text without its page. A page then goes on from where
   * the one before it ended, so it is as quick as the first and misses nothing that writers have moved.
   */
  pagingKey?: string;
}

/** What goes out only when it is asked for. */
export interface Extras {
  /** The `data` of attachments and samples. */
  attachments?: boolean;
  /** `Sighting`: those that the source sent, and our own observations and votes. */
  sightings?: boolean;
  /** For a server that pulls: tags that name the owners that each event and value came through. */
  via?: boolean;
  /** An event's `RelatedEvent`: those that share an indicator with it. */
  related?: boolean;
}

export interface AttributeHit {
  attribute: MispAttribute;
  /** It has no `attribute_count`. A stand-in event is dated by this attribute. */
  event: MispEventHeader;
  /** Without its attributes and references. */
  object?: MispObject;
  /** The indicators that it stands for: the name of the type, and the stored summary. */
  indicators: { id: number; type: string; summary: string; active: boolean; confidence: number | null }[];
}

/**
 * In an event search, `toIds`, `deleted`, `tags.none`, `excludeDecayed` and `keeps` trim the contents. The other
 * filters only choose events.
 */
export interface FoundEvent {
  header: MispEventHeader;
  /** Nothing is read until it is iterated. Give it to `writeEvent`. */
  contents: EventContents;
}

/** Why a record could not be saved, by the name of the field that is wrong. */
export type FieldErrors = Record<string, string[]>;

export type MispFailure = "invalid" | "stale" | "exists" | "blocked";

/** A write that MISP answers in a shape of its own. Any other refusal is a plain `notFound` or `roleTooLow`. */
export class MispRefusal extends Refusal {
  constructor(
    readonly failure: MispFailure,
    message: string,
    readonly errors?: FieldErrors,
    /** With `exists`: the id of the stored event, if the caller may see it. */
    readonly eventId?: string,
  ) {
    super(failure === "invalid" ? "invalid" : "conflict", message);
  }
}

/** A record as a client sent it, unwrapped. The caller fills in the defaults of its type, `category` and `to_ids`. */
export type SentRecord = JsonObject;

/** One for each attribute that was sent, in order. */
export type AttributeOutcome = { saved: AttributeHit; errors?: undefined } | { saved?: undefined; errors: FieldErrors };

export interface SavedEvent extends FoundEvent {
  /** The attributes that were left out. The rest of the event is saved. */
  rejected: { value: string; errors: FieldErrors }[];
}

export interface NewSighting {
  /** Either one attribute, or every attribute that has one of the values. */
  attribute?: MispId;
  values?: readonly string[];
  /** "0" is an observation, "1" a false-positive vote, and "2" an expiry, which is only recorded. */
  type: "0" | "1" | "2";
  source?: string;
  /** In seconds. */
  timestamp?: number;
}
