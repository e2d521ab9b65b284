// The objects of one STIX 2 file, to groups, indicators and retractions. Each is also kept whole. They refer to each
// other in any order, so each step here is a reading of the whole file.
import { oneLine } from "../../io/text.ts";
import type { LabelDraft } from "../../values/drafts.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import type { Millis } from "../../values/time.ts";
import { DetailReader, type Details, levelOfLabel } from "../reading/details.ts";
import { DistinctValues } from "../reading/distinct.ts";
import { Findings } from "../reading/findings.ts";
import { type JsonObject, objectOf, textOf, textsOf } from "../reading/json-values.ts";
import { asNarrowed } from "../reading/typed/conditions.ts";
import { contextOf, type Fact } from "../reading/typed/context.ts";
import { strictest } from "../reading/typed/markings.ts";
import { noteOlderVersion, timeOf, Versions } from "../reading/typed/versions.ts";
import { attributesIn } from "./stix2-attributes.ts";
import { GROUP_TYPES, groupIn, ruleIn } from "./stix2-groups.ts";
import { Markings } from "./stix2-markings.ts";
import {
  isFromMisp,
  isMispLabel,
  isReference,
  isRevoked,
  languageOf,
  originOfObject,
  recipientsOf,
  verdictOf,
} from "./stix2-objects.ts";
import { MAX_REMEMBERED, Relations } from "./stix2-relations.ts";
import { tiesOf } from "./stix2-ties.ts";
import { isObservable, observableRecord, patternRecords, type ValueRecord } from "./stix2-values.ts";

/** Objects that give no item, but whose content reaches others. */
const ABOUT_OTHERS = new Set(["bundle", "marking-definition", "relationship"]);
const BYSTANDERS = "Skipped references to outside analysis, and the recipients of mails.";

const keysOf = ({ type, value }: Recognised) => value.keys.map((key) => `${type.name} ${key}`);

/** What an observable takes from the `observed-data` that refers to it. */
interface Observation {
  id: string;
  details: Details;
}

export class Bundle {
  readonly #versions = new Versions();
  readonly #markings = new Markings();
  readonly #relations: Relations;
  /** Takes the notes and rejections of the early steps, since a later step makes them again. */
  readonly #ignored: Findings;
  readonly #types = new Set<string>();
  #bundleLabel?: LabelDraft;
  #newestChange?: Millis;
  readonly #observations = new Map<string, Observation>();
  readonly #sightings = new Map<string, Millis>();
  /** The ids of observables that are only the address of a write-up, or the recipient of a mail. */
  readonly #bystanders = new DistinctValues();
  readonly #namedByIndicators = new DistinctValues();

  constructor(private readonly found: Findings) {
    this.#relations = new Relations(found);
    this.#ignored = new Findings(found.options);
  }

  get hasGroups(): boolean {
    return [...GROUP_TYPES.keys()].some((type) => this.#types.has(type));
  }

  get hasRelations(): boolean {
    const related = ["bundle", "relationship", "observed-data", "sighting", "observable"];
    return this.hasGroups || related.some((type) => this.#types.has(type));
  }

  /** The first step: versions, and what each marking means. */
  survey(object: JsonObject): void {
    const [type, origin] = [textOf(object.type), originOfObject(object)];
    this.#types.add(isObservable(type) ? "observable" : type);
    if (type === "marking-definition") this.#markings.define(object);
    else if (origin?.version) this.#newestChange = Math.max(origin.version, this.#newestChange ?? 0);
    this.#versions.survey(origin, isRevoked(object));
  }

  /** The second step: what objects say of each other. */
  relate(object: JsonObject): void {
    const type = textOf(object.type);
    // An older version still tells which observables are not the source's accusation.
    if (type === "indicator" && (this.#types.has("observable") || this.#types.has("observed-data"))) {
      const records =
        languageOf(object) === "stix" ? patternRecords(this.#ignored, 0, textOf(object.pattern), false) : [];
      for (const key of records.flatMap(({ values }) => values.flatMap(keysOf))) this.#namedByIndicators.addText(key);
      this.#ignored.take();
    }
    if (!this.#isNewest(object) || (isRevoked(object) && type !== "observed-data")) return;
    const { label } = this.#markings.of(ABOUT_OTHERS.has(type) ? this.found : this.#ignored, object);
    if (type === "bundle") this.#bundleLabel = strictest(this.#bundleLabel, label);
    this.#relations.add(object, label);
    for (const id of isReference(object) ? textsOf(object.object_refs) : recipientsOf(object))
      this.#bystanders.addText(id);
    if (type === "observed-data") this.#rememberObservation(object);
    if (type === "sighting") this.#rememberSighting(object);
  }

  endRelations(): void {
    this.#relations.inheritMarkings();
  }

  /** The third step. Groups come before the values that link to them. */
  addGroup(line: number, object: JsonObject): void {
    if (!GROUP_TYPES.has(textOf(object.type)) || isRevoked(object) || !this.#isNewest(object)) return;
    this.#keep(line, object, () =>
      this.found.addGroup(line, { ...groupIn(this.found, object), ...this.#detailsOf(object) }),
    );
  }

  /** The last step, which accounts for every object. */
  addValues(line: number, object: JsonObject): void {
    const example = textOf(object.pattern) || textOf(object.name) || textOf(object.value) || textOf(object.id);
    if (!this.#isNewest(object)) noteOlderVersion(this.found, example);
    else if (isRevoked(object) || !GROUP_TYPES.has(textOf(object.type)))
      this.#keep(line, object, () => this.#read(line, object, example));
  }

  #keep(line: number, object: JsonObject, read: () => void) {
    const [{ found }, origin] = [this, originOfObject(object)];
    if (!origin || !textOf(object.type) || object.type === "bundle") return read();
    const own = this.#markings.of(this.#ignored, object).label;
    const label = strictest(own ?? this.#relations.inheritedBy(textOf(object.id)), this.#bundleLabel);
    const revoked = isRevoked(object);
    const ties = tiesOf(revoked ? this.#ignored : found, object, (id) => this.#versions.holds(id));
    const json = JSON.stringify(object);
    found.keepWhole(
      line,
      { origin, json, revoked, ownLevel: levelOfLabel(own), labels: label && [label], ...ties },
      read,
    );
  }

  #read(line: number, object: JsonObject, example: string) {
    const [{ found }, type, origin] = [this, textOf(object.type), originOfObject(object)];
    if (isRevoked(object)) {
      if (origin) found.retract(line, origin);
      found.note(
        origin ? "Took back objects that are marked as revoked." : "Skipped revoked objects with no id.",
        example,
      );
    } else if (isReference(object) || this.#bystanders.hasText(textOf(object.id))) {
      found.note(BYSTANDERS, example);
    } else if (type === "indicator" && languageOf(object) === "stix") {
      this.#addIndicator(line, object);
    } else if (type === "indicator") {
      const rule = ruleIn(found, object);
      if (rule) found.addGroup(line, { ...rule, ...this.#detailsOf(object) });
    } else if (type === "observed-data") {
      this.#addEmbedded(line, object);
    } else if (isObservable(type)) {
      this.#addObservable(line, object, this.#detailsOf(object, this.#observations.get(textOf(object.id))));
    } else if (!type) {
      found.reject(line, JSON.stringify(object), "This is not a STIX object, because it has no type.");
    } else if (!origin && type !== "bundle") {
      found.note("Skipped objects that give no item and have no id.", type);
    } else if (!ABOUT_OTHERS.has(type)) {
      found.note("Kept for export the objects that are neither groups nor indicators.", type);
    }
  }

  #isNewest(object: JsonObject): boolean {
    return this.#versions.isNewest(originOfObject(object), isRevoked(object));
  }

  #rememberObservation(object: JsonObject) {
    const observation = { id: textOf(object.id), details: this.#ownDetails(this.#ignored, object, {}) };
    // Markings are handed down by `Relations`, since several observations may refer to one observable.
    observation.details.labels = undefined;
    // A retraction ends whatever has its origin, and the observables stay as context.
    if (isRevoked(object)) observation.details.origin = undefined;
    for (const id of textsOf(object.object_refs)) {
      const known = this.#observations.get(id)?.details;
      const isLater = (observation.details.lastSeen ?? 0) > (known?.lastSeen ?? 0);
      // Past the limit, only those that keep a value from being blocked are remembered.
      const hasRoom = this.#observations.size < MAX_REMEMBERED || observation.details.verdict;
      if (known ? isLater : hasRoom) this.#observations.set(id, observation);
    }
  }

  #rememberSighting({ sighting_of_ref, last_seen, first_seen }: JsonObject) {
    const [id, time] = [textOf(sighting_of_ref), timeOf(last_seen ?? first_seen)];
    if (!time || this.#sightings.size >= MAX_REMEMBERED) return;
    this.#sightings.set(id, Math.max(time, this.#sightings.get(id) ?? 0));
  }

  #addIndicator(line: number, object: JsonObject) {
    const [{ found }, pattern, name] = [this, textOf(object.pattern), oneLine(textOf(object.name), 1000)];
    const records = patternRecords(found, line, pattern, isFromMisp(object)).filter(({ values }) => values.length > 0);
    if (records.length === 0) return;
    const reader = new DetailReader(found, this.#detailsOf(object));
    const lowerName = name.toLowerCase();
    // A name that only repeats the value says nothing.
    const repeatsValue = records.some(({ values }) =>
      values.some(({ value }) => value.summary.toLowerCase().includes(lowerName)),
    );
    const shared: Fact[] = [
      ["Name", repeatsValue || !reader.details.description || reader.details.description === name ? "" : name],
      ["Category", /^misp:category="(.*)"$/m.exec(textsOf(object.labels).join("\n"))?.[1] ?? ""],
      [
        "Indicator types",
        textsOf(object.indicator_types)
          .filter((kind) => kind !== "malicious-activity")
          .join(", ")
          .slice(0, 1000),
      ],
    ];
    if (!reader.details.description && !repeatsValue) reader.set("description", object.name);
    for (const record of records) {
      const facts: Fact[] = record.isNarrowed ? [["Pattern", pattern.slice(0, 1000)], ...shared] : shared;
      const details = record.isNarrowed
        ? asNarrowed(found, reader.details, record.values[0]?.value.summary)
        : reader.details;
      this.#addRecord(line, { ...record, facts: [...facts, ...record.facts] }, details);
    }
  }

  /** STIX 2.0 has its observables inside the observation. */
  #addEmbedded(line: number, observation: JsonObject) {
    const objects = Object.entries(objectOf(observation.objects)).map(([key, each]) => [key, objectOf(each)] as const);
    const recipients = new Set(objects.flatMap(([, object]) => recipientsOf(object)));
    const details = objects.length > 0 ? this.#detailsOf(observation) : {};
    for (const [key, object] of objects) {
      const [type, example] = [textOf(object.type), textOf(object.value ?? object.name)];
      if (recipients.has(key)) this.found.note(BYSTANDERS, example);
      else if (isObservable(type)) {
        const marked = new DetailReader(this.found, details).set(
          "labels",
          this.#markings.of(this.found, object).label?.name,
        );
        this.#addObservable(line, object, marked.details);
      } else this.found.skipType(type, example);
    }
  }

  /** Where an indicator names the same value, it alone decides whether, and for how long, the value is blocked. */
  #addObservable(line: number, object: JsonObject, details: Details) {
    const record = observableRecord(this.found, line, object);
    const isNamed = record.values.flatMap(keysOf).some((key) => this.#namedByIndicators.hasText(key));
    this.#addRecord(line, record, isNamed ? { ...details, verdict: details.verdict ?? "context" } : details);
  }

  #addRecord(line: number, { values, facts }: ValueRecord, details: Details) {
    if (values.length === 0) return;
    const context = contextOf(this.found, facts);
    const attributes = details.attributes ? [...details.attributes, ...(context ?? [])] : context;
    this.found.add(line, values, { ...details, attributes });
  }

  /** What the object says itself, over what it inherits. */
  #ownDetails(found: Findings, object: JsonObject, inherited: Details): Details {
    const { label, tags } = this.#markings.of(found, object);
    const { details } = new DetailReader(found, inherited)
      .set("labels", label?.name)
      .set("description", object.description ?? object.x_opencti_description)
      .set("confidence", object.confidence)
      .set("rating", object.x_threatkeep_rating)
      .set("firstSeen", object.first_observed)
      .set("lastSeen", object.last_observed)
      .set("expiresAt", object.valid_until)
      .addVia(textsOf(object.x_threatkeep_via))
      .addTags(tags.filter((tag) => !isMispLabel(tag)));
    details.origin ??= originOfObject(object);
    details.verdict = verdictOf(object) ?? details.verdict;
    details.validFrom = timeOf(object.valid_from);
    // Only these objects show, when they go out again, that an attribute was removed or hidden here.
    if (object.type === "indicator" || GROUP_TYPES.has(textOf(object.type)))
      details.attributes = attributesIn(found, object);
    return details;
  }

  #detailsOf(object: JsonObject, observation?: Observation): Details {
    const [id, relations] = [textOf(object.id), this.#relations];
    const own = this.#ownDetails(this.found, object, { ...observation?.details });
    const label = strictest(own.labels?.[0] ?? relations.inheritedBy(id), this.#bundleLabel);
    const links = [id, observation?.id].flatMap((each) => (each && relations.linksOf(each, label)) || []);
    // An object with no date of a sighting was last vouched for when it was last changed.
    const changed = timeOf(object.modified ?? object.created) ?? own.validFrom ?? this.#newestChange;
    const lastSeen = Math.max(own.lastSeen ?? changed ?? 0, this.#sightings.get(id) ?? 0) || undefined;
    const firstSeen = own.firstSeen ?? (lastSeen && Math.min(lastSeen, own.validFrom ?? lastSeen));
    return { ...own, labels: label && [label], links: links.length > 0 ? links : undefined, firstSeen, lastSeen };
  }
}
