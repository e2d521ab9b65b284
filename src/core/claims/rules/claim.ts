// A claim holds all that one source says of one item. The files in this folder are pure: they derive the item from
// its claims, and know nothing of the database.
import type { ClaimRole, LabelRow, SourceKind } from "../../../db/tables.ts";
import type { ItemFields } from "../../../values/items.ts";
import { fold } from "../../../values/text.ts";
import type { Millis, Stamp } from "../../../values/time.ts";
import { DESCRIPTION, SOURCE } from "../../../values/types/attribute-types.ts";
import type { Reliability, Verdict } from "../../../values/verdicts.ts";
import type { Via } from "../../../values/via.ts";

export interface Speaker {
  id: number;
  kind: SourceKind;
  /** Imports that were given the same source name share a series, in which only the newest speaks. */
  series?: string;
}

/** An attribute, as one claim gives it. */
export interface Text {
  /** Only a person's text has an id of its own. It is 0 until the text is first written. */
  id?: number;
  type: string;
  value: string;
  source?: string;
  xid?: string;
  labels?: LabelRow[];
  /** Keeps the text apart from an equal one that its writer was not cleared to see. */
  apart?: number;
}

export interface Occurrence {
  /** As the id of a text. */
  id?: number;
  fileName?: string;
  path?: string;
  date?: Millis;
}

export interface Statement {
  verdict?: Verdict;
  rating?: number;
  confidence?: number;
  /** A group's name. */
  name?: string;
  aliases?: string[];
  fields?: ItemFields;
  /** The displayed Description and Source. Unlike other attributes, they show only while they win. */
  description?: Text;
  source?: Text;
  tags?: string[];
  labels?: LabelRow[];
  attributes?: Text[];
  occurrences?: Occurrence[];
  /** The owners that passed it on to a feed. */
  via?: Via;
  /** Labels that a person put on texts, whoever gives those texts. */
  marks?: Text[];
  /** When a person made the claim. It dates each of their words that `at` does not. */
  saidAt?: Stamp;
  /** When a word was said. In a source's claim, it makes that word count as a person's. */
  at?: Record<string, Stamp>;
  /** Set where `at` only preserves what stored format 1 showed: the last id that had been given out by then. */
  preservedUpTo?: number;
  /** The keys of the things that a person removed while this source gave them. */
  removed?: string[];
  /** The hashes that the File had when these labels were given. If it is split, each of them keeps the labels. */
  labelledHashes?: number;
  /** On each copy of a claim that a correction split over several Files: the hashes that it had named together. */
  together?: string[];
  /** The XID of the piece that the claim is about, in a group that is made of several. Undefined for the group's own. */
  xid?: string;
  /** A person merged this piece with all that have the same `at`. `from` is the id of the group that it was in. */
  merge?: { at: Stamp; from: number };
  /** Pieces that share this number are never joined by themselves. */
  keptApart?: number;
}

export interface Claim {
  speaker: Speaker;
  /** Undefined for a create, a batch record, an import, a feed or a publication: the claims that are listed. */
  role?: ClaimRole;
  /** Which of a File's hashes the claim names, a bit for each. */
  hashes: number;
  /** The source's own id for the record, and that record's version. */
  origin?: string;
  version?: Millis;
  reliability: Reliability;
  /** The job or publication that last made or renewed it. */
  runId?: number;
  /** The source no longer lists the value, or calls it inactive. */
  withdrawn: boolean;
  /** The record was retracted, or has a newer version. */
  outdated: boolean;
  firstSeen: Millis;
  lastSeen: Millis;
  validFrom?: Millis;
  expiresAt?: Millis;
  /** These two follow from the rest and from the time. See `liveness.ts`. */
  live: boolean;
  dueAt?: Millis;
  said: Statement;
}

export const isPerson = ({ speaker, role }: Claim) => speaker.kind === "user" && role !== "kept";

/** Of these sources' records with one id, only the newest version counts, whichever of them sent it. */
export const sharesVersions = ({ kind }: Speaker) => kind === "import" || kind === "event";

export const isListed = ({ role }: Claim) => role === undefined;

export const DISPLAYED = [
  { field: "description", type: DESCRIPTION },
  { field: "source", type: SOURCE },
] as const;
export type DisplayedField = (typeof DISPLAYED)[number]["field"];

// A thing that can be removed has a key, by which `removed` names it.
export const tagKey = (name: string) => `tag ${fold(name)}`;
export const aliasKey = (name: string) => `alias ${fold(name)}`;
export const labelKey = ({ id, name_key }: LabelRow) => `label ${id || name_key}`;
export const textKey = ({ type, value, apart = 0 }: Text) => `text ${apart} ${type}\n${value}`;
export const textLabelKey = (text: Text, label: LabelRow) => `${labelKey(label)} on ${textKey(text)}`;
export const occurrenceKey = ({ fileName, path, date }: Occurrence) =>
  `occurrence ${JSON.stringify([fileName, path, date])}`;

/** A claim's list of removals is replaced and never changed, so its set stays true. */
const removals = new WeakMap<readonly string[], Set<string>>();

export function isRemoved({ said: { removed } }: Claim, key: string): boolean {
  if (!removed) return false;
  const keys = removals.get(removed) ?? new Set(removed);
  removals.set(removed, keys);
  return keys.has(key);
}

/** Every text of a statement, displayed or not. */
export function textsOf({ description, source, attributes }: Statement): Text[] {
  const texts = attributes ? [...attributes] : [];
  if (description) texts.push(description);
  if (source) texts.push(source);
  return texts;
}

/** Those of a statement's texts that have labels. They are few, even among thousands. */
export function labelledTextsOf({ description, source, attributes }: Statement): Text[] {
  const texts: Text[] = [];
  if (attributes) for (const text of attributes) if (text.labels) texts.push(text);
  if (description?.labels) texts.push(description);
  if (source?.labels) texts.push(source);
  return texts;
}

/** The keys of all that a statement gives and a person could remove. */
export function keysGivenBy(said: Statement): string[] {
  return [
    ...(said.tags ?? []).map(tagKey),
    ...(said.aliases ?? []).map(aliasKey),
    ...(said.labels ?? []).map(labelKey),
    ...(said.occurrences ?? []).map(occurrenceKey),
    ...textsOf(said).flatMap((text) => [textKey(text), ...(text.labels ?? []).map((one) => textLabelKey(text, one))]),
  ];
}

export const levelOfLabels = (labels: readonly LabelRow[] = []) =>
  labels.reduce((level, label) => Math.max(level, label.level), 0);

/** Such a claim says nothing else, so that it can be dropped as a whole. */
export const isAboutJoining = ({ said }: Claim) => said.merge !== undefined || said.keptApart !== undefined;
