// An event's attributes and objects, to indicators and retractions.
import type { Origin } from "../../values/drafts.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import { DetailReader, levelOfLabel } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { type JsonObject, listOf, objectOf, textOf } from "../reading/json-values.ts";
import { contextOf, type Fact } from "../reading/typed/context.ts";
import { noteOlderVersion, timeOf, Versions } from "../reading/typed/versions.ts";
import {
  factName,
  fileOfRelation,
  holdsHash,
  holdsIndicator,
  isAboutOthers,
  isHashOfSomethingElse,
  readAttributeValue,
} from "./attribute-types.ts";
import type { Galaxies } from "./galaxies.ts";
import type { Given } from "./keeping.ts";
import { deletionOf, type Inherited, inheritedFrom, isSet, originOfObject, originOfRecord } from "./records.ts";

const typeOf = (attribute: JsonObject) => textOf(attribute.type).trim().toLowerCase();
const textOfValue = (attribute: JsonObject) => textOf(attribute.value).trim();
const relationOf = (attribute: JsonObject) => textOf(attribute.object_relation);
const membersOf = (object: JsonObject) => listOf(object.Attribute).map(objectOf);

/** An attribute that leaves the flag out is for detection. */
const isForDetection = ({ to_ids }: JsonObject) => to_ids === undefined || to_ids === null || isSet(to_ids);

/** Sightings of the other types are false positives and expiries. */
const sightingTimes = ({ Sighting }: JsonObject) =>
  listOf(Sighting)
    .map(objectOf)
    .flatMap(({ type, date_sighting }) => ((textOf(type) || "0") === "0" && timeOf(date_sighting)) || []);

/** One attribute, or the hashes that an object gives for one file. */
interface AttributeSet {
  attributes: JsonObject[];
  origin?: Origin;
  facts?: Fact[];
}

export class AttributeReader {
  /** What the attributes that were read last gave. The caller empties it. */
  readonly given: Given = new Map();
  readonly #versions = new Versions();

  constructor(
    private readonly found: Findings,
    private readonly galaxies: Galaxies,
  ) {}

  surveyAttribute(attribute: JsonObject): void {
    this.#versions.survey(originOfRecord(attribute), isSet(attribute.deleted));
  }

  surveyObject(object: JsonObject): void {
    this.#versions.survey(originOfObject(object), isSet(object.deleted));
    for (const attribute of membersOf(object)) this.surveyAttribute(attribute);
  }

  readAttribute(line: number, attribute: JsonObject, event: Inherited): void {
    const [type, value] = [typeOf(attribute), textOfValue(attribute)];
    if (!this.#isLive(line, attribute, event)) {
      if (isSet(attribute.deleted) && holdsHash(type) && Number(textOf(attribute.object_id)) > 0) {
        this.found.note("These deleted hashes belong to objects. Import their events to take them off Files.", value);
      }
    } else if (!type || !value) {
      this.found.reject(line, type || value, "The attribute needs both a type and a value.");
    } else if (!holdsIndicator(this.found, type, value)) {
      this.found.skipType(type, value, event.name && "their event");
    } else if (!this.#isReference(attribute)) {
      this.#add(line, { attributes: [attribute], origin: originOfRecord(attribute) }, event);
    }
  }

  readObject(line: number, object: JsonObject, event: Inherited): void {
    const [template, origin] = [textOf(object.name), originOfObject(object)];
    if (!this.#versions.isNewest(origin, isSet(object.deleted))) {
      noteOlderVersion(this.found, template);
      return;
    }
    const inherited = inheritedFrom(this.found, object, event);
    const members = membersOf(object).filter((attribute) => this.#isLive(line, attribute, inherited));
    const { entries, describing } = this.#sort(template, members, origin);
    const hadHashes = membersOf(object).some((attribute) => holdsHash(typeOf(attribute)));
    const hasHashes = members.some((attribute) => holdsHash(typeOf(attribute)));
    if (origin && (inherited.deletedAt !== undefined || (hadHashes && !hasHashes))) {
      this.found.retract(line, { ...origin, version: Math.max(origin.version, inherited.deletedAt ?? 0) });
    }
    if (inherited.deletedAt !== undefined) this.found.note("Took back objects that are marked as deleted.", template);
    if (entries.length === 0) {
      for (const attribute of describing)
        this.found.skipType(typeOf(attribute), textOfValue(attribute), event.name && "their event");
      return;
    }
    const facts = describing.flatMap((attribute) => this.#describe(attribute, inherited));
    for (const entry of entries) this.#add(line, { ...entry, facts }, inherited);
  }

  /** False for an older version, and for a deleted attribute, which it retracts. */
  #isLive(line: number, attribute: JsonObject, outer: Inherited): boolean {
    const [origin, deletedAt] = [originOfRecord(attribute), deletionOf(attribute, outer)];
    if (!this.#versions.isNewest(origin, isSet(attribute.deleted))) {
      noteOlderVersion(this.found, textOfValue(attribute));
      return false;
    }
    if (deletedAt === undefined) return true;
    if (origin) this.found.retract(line, { ...origin, version: deletedAt });
    const note = origin
      ? "Took back attributes that are marked as deleted."
      : "Skipped deleted attributes with no UUID.";
    this.found.note(note, textOfValue(attribute));
    return false;
  }

  /** Whether it points at a write-up or a registrant, and accuses nobody. It notes those that do. */
  #isReference(attribute: JsonObject): boolean {
    const [type, value] = [typeOf(attribute), textOfValue(attribute)];
    if (isSet(attribute.to_ids) || holdsHash(type)) return false;
    if (attribute.category === "External analysis")
      this.found.note("Made no indicators of references to outside analysis.", value);
    else if (/^whois-|^dns-soa/.test(type))
      this.found.note("Made no indicators of the contacts of registrations.", value);
    else return false;
    return true;
  }

  /** Parts an object's attributes into those that give indicators and those that describe them. */
  #sort(template: string, members: JsonObject[], origin?: Origin) {
    const [entries, describing]: [AttributeSet[], JsonObject[]] = [[], []];
    const files = new Map<string, AttributeSet>();
    const hasUrl = /^(url|http-request)$/.test(template) && members.some((member) => typeOf(member) === "url");
    for (const attribute of members) {
      const [type, value, relation] = [typeOf(attribute), textOfValue(attribute), relationOf(attribute)];
      const isPartOfUrl = hasUrl && /^(domain|host|uri)$/.test(relation);
      if (isPartOfUrl || (isAboutOthers(template, relation) && !isSet(attribute.to_ids))) {
        this.found.note("Made no indicators of attributes that only describe an object.", value);
      } else if (holdsHash(type) && isHashOfSomethingElse(template, relation)) {
        this.found.note(
          "Made no indicators of the hashes of certificates, sections and other things that are not files.",
          value,
        );
      } else if (!value || !holdsIndicator(this.found, type, value)) {
        describing.push(attribute);
      } else if (holdsHash(type)) {
        // The object says that these hashes are one file's, so a newer version of it corrects that File.
        const name = fileOfRelation(relation);
        const file = files.get(name) ?? { attributes: [], origin: origin ?? originOfRecord(attribute) };
        files.set(name, file);
        file.attributes.push(attribute);
      } else if (!this.#isReference(attribute)) {
        entries.push({ attributes: [attribute], origin: originOfRecord(attribute) });
      }
    }
    return { entries: [...entries, ...files.values()], describing };
  }

  /** An attribute that dates the object changes `inherited`. Any other is a fact about the object's indicators. */
  #describe(attribute: JsonObject, inherited: Inherited): Fact[] {
    const [name, value] = [relationOf(attribute) || typeOf(attribute), textOfValue(attribute)];
    const { labels } = inheritedFrom(this.found, attribute, inherited).details;
    if (levelOfLabel(labels?.[0]) > levelOfLabel(inherited.details.labels?.[0])) {
      this.found.note("Left out details that are more restricted than the object that they describe.", name);
      return [];
    }
    const field = name === "first-seen" ? "firstSeen" : name === "last-seen" ? "lastSeen" : undefined;
    if (!field) return [[factName(name), value]];
    inherited.details = new DetailReader(this.found, inherited.details).set(field, value).details;
    return [];
  }

  #add(line: number, { attributes, origin, facts: shared = [] }: AttributeSet, outer: Inherited) {
    const { found } = this;
    const read = attributes.map((one) => readAttributeValue(found, line, typeOf(one), textOfValue(one)));
    const values: Recognised[] = read.flatMap((one) => one.values);
    if (values.length === 0) return;
    for (const [at, attribute] of attributes.entries())
      this.given.set(attribute, { values: read[at]?.values ?? [], origin });
    const inherited = attributes.reduce((all: Inherited, attribute) => inheritedFrom(found, attribute, all), outer);
    const reader = new DetailReader(found, { ...inherited.details, origin });
    if (!attributes.some(isForDetection)) {
      reader.set("tags", "misp:not-for-detection").details.verdict = "context";
      found.note(
        "Kept as context, and not for blocking, the attributes whose to_ids flag is off.",
        values[0]?.value.summary,
      );
    }
    const { details } = reader;
    const sighted = attributes.flatMap(sightingTimes).reduce((latest, time) => Math.max(latest, time), 0);
    const dated = inherited.date ?? timeOf(attributes[0]?.timestamp);
    details.lastSeen = Math.max(details.lastSeen ?? dated ?? 0, details.firstSeen ?? 0, sighted) || undefined;
    details.firstSeen ??= details.lastSeen && Math.min(details.lastSeen, dated ?? details.lastSeen);
    const category: Fact = ["Category", textOf(attributes[0]?.category)];
    details.attributes = contextOf(found, [category, ...read.flatMap((one) => one.facts), ...shared.slice(0, 100)]);
    details.links = this.galaxies.linksOf(line, details);
    found.add(line, values, details);
  }
}
