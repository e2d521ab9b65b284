// What a file says about its indicators, from the many ways in which files say it.

import { oneLine, storable } from "../../io/text.ts";
import { findTlpLabel } from "../../values/access.ts";
import type { LabelDraft } from "../../values/drafts.ts";
import { readNumber } from "../../values/fields.ts";
import { fold } from "../../values/text.ts";
import { idInViaTag, withViaId } from "../../values/via.ts";
import type { DateOrder } from "./dates.ts";
import { readDate } from "./dates.ts";
import type { Details, Findings } from "./findings.ts";

const DATE_FIELDS = ["firstSeen", "lastSeen", "expiresAt"] as const;
type DateField = (typeof DATE_FIELDS)[number];
export type DetailField = "description" | "source" | "tags" | "labels" | "rating" | "confidence" | DateField;
export type { Details };

export const isDateField = (field: string): field is DateField => DATE_FIELDS.some((name) => name === field);

const MAX_TEXT = 65_536;
const MAX_TAGS = 100;

/** What files write where they have nothing to say. */
export const isBlank = (text: string) =>
  text.length < 9 && /^(|[-–—?]+|n\/?a|#n\/a|none|null|nil|nan|unknown|\(empty\)|\\N)$/i.test(text);

/** TLP:AMBER, from "amber", "tlp:amber" or "TLP AMBER". */
export function tlpLabel(text: string): LabelDraft | undefined {
  const [, colour, strict] = /^(?:tlp[ :_-]*)?(clear|white|green|amber|red)([ +_-]*strict)?$/i.exec(text.trim()) ?? [];
  const label = colour ? findTlpLabel(`TLP:${colour}${strict ? "+STRICT" : ""}`) : undefined;
  return label && { name: label.name };
}

export const levelOfLabel = (label?: LabelDraft) => (label && findTlpLabel(label.name)?.level) ?? 0;

/** The words of STIX's scale, and their usual neighbours. */
const CONFIDENCE_WORDS = new Map(
  Object.entries({ none: 0, low: 15, med: 50, medium: 50, moderate: 50, high: 85, "very high": 95, confirmed: 100 }),
);

function readScore(text: string, maximum: number, scale = 1): number | undefined {
  const plain = text.slice(0, 30).normalize("NFKC");
  const number = readNumber(plain.replace(",", ".").replace(/%$/, "")) ?? -1;
  const score = plain.endsWith("%") ? number : number * scale;
  return score >= 0 && score <= maximum ? score : undefined;
}

/** What a column as a whole shows, and one cell may not. */
export interface Spelling {
  dateOrder?: DateOrder;
  /** Confidence runs from 0 to 1. */
  fractions?: boolean;
}

export const isFraction = (text: string) => /^0?[.,]\d+$/.test(text);

/** Gathers the details of one record. What cannot be read is left out with a note, and the record still counts. */
export class DetailReader {
  readonly details: Details;

  /** The record adds to the `inherited` tags and links, and replaces the rest. */
  constructor(
    private readonly found: Findings,
    inherited?: Details,
  ) {
    this.details = { ...inherited };
  }

  /** Takes text or a number, and ignores anything else, as JSON may hold anything. */
  set(field: DetailField, input: unknown, spelling: Spelling = {}): this {
    const text = typeof input === "string" || typeof input === "number" ? String(input).trim() : "";
    if (isBlank(text) && !(field === "labels" && /^(unknown|\?+)$/i.test(text))) return this;
    if (field === "tags") this.#addTag(text);
    else if (field === "labels") this.#addLabel(text);
    else if (field === "description" || field === "source") this.details[field] = storable(text.slice(0, MAX_TEXT));
    else if (isDateField(field)) this.#setDate(field, text, spelling);
    else this.#setScore(field, text, spelling);
    return this;
  }

  addTags(tags: unknown): this {
    if (Array.isArray(tags)) for (const tag of tags) this.set("tags", tag);
    return this;
  }

  addVia(ids: readonly string[]): this {
    // Only a feed heeds them.
    if (this.found.options.viaId) for (const id of ids) this.details.via = withViaId(this.details.via, id);
    return this;
  }

  #addTag(text: string) {
    const viaId = idInViaTag(text);
    if (viaId !== undefined) return void this.addVia([viaId]);
    const [tag, tags = []] = [oneLine(text, 128), this.details.tags];
    if (/^tlp/i.test(tag) && (tlpLabel(tag) || /^tlp ?:(?!ex:)/i.test(tag))) return this.#addLabel(tag);
    if (tags.length >= MAX_TAGS) return this.found.note(`Left out tags beyond the first ${MAX_TAGS} of a record.`, tag);
    if (tag && !tags.some((known) => fold(known) === fold(tag))) this.details.tags = [...tags, tag];
  }

  /** The strictest marking holds. One that cannot be read is taken for the strictest of all. */
  #addLabel(text: string) {
    const known = tlpLabel(text);
    if (!known) this.found.note("Labelled values TLP:RED because their marking is not a TLP colour.", text);
    const [label, held] = [known ?? { name: "TLP:RED" }, this.details.labels?.[0]];
    if (!held || levelOfLabel(label) > levelOfLabel(held)) this.details.labels = [label];
  }

  #setDate(field: DateField, text: string, { dateOrder }: Spelling) {
    const time = readDate(text, this.found.options.dateOrder ?? dateOrder, this.found.epoch);
    if (typeof time !== "number") {
      if (text !== "0") this.found.noteUnreadDate(time, text);
    } else if (time > 0) {
      // Programs write the year 1 or 1970 for "never".
      this.details[field] = time;
    }
  }

  #setScore(field: "rating" | "confidence", text: string, { fractions = isFraction(text) }: Spelling) {
    const score =
      field === "rating"
        ? readScore(text, 5)
        : (CONFIDENCE_WORDS.get(text.toLowerCase()) ?? readScore(text, 100, fractions ? 100 : 1));
    if (score !== undefined) this.details[field] = field === "rating" ? score : Math.round(score);
    else
      this.found.note(`Left out each ${field} that is not a number from 0 to ${field === "rating" ? 5 : 100}.`, text);
  }
}
