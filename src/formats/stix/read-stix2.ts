// STIX 2.0 and 2.1: a bundle, a TAXII envelope, or bare objects. Objects refer to each other in any
// order, so markings and links are read first, then groups, then values.

import { type JsonPath, splitJson } from "../../io/json-stream.ts";
import { oneLine, storable } from "../../io/text.ts";
import type { LinkDraft } from "../../values/drafts.ts";
import { readDate } from "../reading/dates.ts";
import { DetailReader, type Details, tlpLabel } from "../reading/details.ts";
import { type Findings, type FoundGroup, groupLink } from "../reading/findings.ts";
import { type ImportFile, type ImportFormat, stepThrough } from "../reading/format.ts";
import { hasField, isJsonLines, isObject, type JsonObject, listOf, objectOf, textOf } from "../reading/json-values.ts";
import { observableValues, patternValues } from "./stix2-pattern.ts";

const GROUP_TYPES = new Map<string, FoundGroup["type"]>([
  ["report", "Report"],
  ["grouping", "Event"],
  ["incident", "Incident"],
  ["campaign", "Campaign"],
  ["intrusion-set", "Intrusion Set"],
  ["threat-actor", "Adversary"],
  ["malware", "Threat"],
]);
const RULE_TYPES = new Map(Object.entries({ yara: "YARA", snort: "Snort", suricata: "Suricata" }));

/** The markings of TLP 1 and 2 that a bundle need not define. */
const STANDARD_MARKINGS = Object.entries({
  "613f2e26-407d-48c7-9eca-b8e91df99dc9": "TLP:WHITE",
  "34098fce-860f-48ae-8e50-ebd3cc5e41da": "TLP:GREEN",
  "f88d31f6-486f-44da-b317-01333bde0b82": "TLP:AMBER",
  "5e57c739-391a-4eb3-b6be-7d15ca92d5ed": "TLP:RED",
  "94868c89-83c2-464b-929b-a1a8aa3c8487": "TLP:CLEAR",
  "bab4a63c-aed9-4cf5-a766-dfca5abac2bb": "TLP:GREEN",
  "55d920b0-5e8b-4f79-9ee9-91f868d9b421": "TLP:AMBER",
  "939a9414-2ddd-4d32-a0cd-375ea402b003": "TLP:AMBER+STRICT",
  "e828b379-4e03-4974-9ac4-e53a884c97c1": "TLP:RED",
}).map(([uuid, name]) => [`marking-definition--${uuid}`, name] as const);

/** Links are the one thing that must be held in memory. */
const MAX_LINKED = 250_000;

async function* objectsOf(file: ImportFile): AsyncGenerator<{ line: number; object: JsonObject }[]> {
  const hasEnvelope = hasField(file, /^objects\./) && !hasField(file, /^type$/, /^observed-data$/);
  const manyRoots = isJsonLines(file);
  const enter = (path: JsonPath, container: "array" | "object") =>
    path.length === 0 ? container === "array" || hasEnvelope : path.length === 1 && path[0] === "objects";
  for await (const pieces of splitJson(file.text(), { enter, manyRoots })) {
    yield pieces.flatMap(({ line, value }) =>
      (objectOf(value).type === "bundle" ? listOf(objectOf(value).objects) : [value])
        .filter(isObject)
        .map((object) => ({ line, object })),
    );
  }
}

const isGroupId = (id: string) => GROUP_TYPES.has(id.split("--")[0] ?? "");
const textsOf = (value: unknown) => listOf(value).map(textOf);
/** MISP's exports label each object with its bookkeeping. */
const isMispLabel = (label: string) => /^misp:[\w-]+=/.test(label);

class Bundle {
  readonly #markings = new Map<string, string>(STANDARD_MARKINGS);
  /** From an object's id to the groups that it is linked to. */
  readonly #links = new Map<string, string[]>();
  /** Observables that are only the address of a write-up. */
  readonly #references = new Set<string>();
  hasGroups = false;

  constructor(private readonly found: Findings) {}

  survey(object: JsonObject): void {
    const id = textOf(object.id);
    this.hasGroups ||= GROUP_TYPES.has(textOf(object.type));
    if (object.type === "marking-definition") {
      const names = [objectOf(object.definition).tlp, object.name, objectOf(object.definition).statement];
      const label = names.map((name) => tlpLabel(textOf(name))).find(Boolean);
      if (label && this.#markings.size < 10_000) this.#markings.set(id, label.name);
    } else if (object.type === "relationship") {
      const [source, target] = [textOf(object.source_ref), textOf(object.target_ref)];
      if (isGroupId(target)) this.#link(source, target);
      if (isGroupId(source)) this.#link(target, source);
    } else if (isGroupId(id)) {
      for (const member of textsOf(object.object_refs)) this.#link(member, id);
    } else if (this.#isReference(object) && this.#references.size < MAX_LINKED) {
      for (const member of textsOf(object.object_refs)) this.#references.add(member);
    }
  }

  addGroup(line: number, object: JsonObject): void {
    const type = GROUP_TYPES.get(textOf(object.type));
    if (!type || object.revoked === true) return;
    const dateField = { Report: "publishDate", Event: "eventDate", Incident: "eventDate", Campaign: "firstSeen" }[
      type as string
    ];
    const date = readDate(textOf(object.published ?? object.first_seen ?? object.created));
    const fields = dateField && typeof date === "number" ? { [dateField]: date } : undefined;
    this.found.addGroup(line, {
      type,
      id: textOf(object.id),
      name: textOf(object.name),
      fields,
      ...this.#detailsOf(object),
    });
  }

  addValues(line: number, object: JsonObject): void {
    const [{ found }, pattern, language] = [this, textOf(object.pattern), textOf(object.pattern_type) || "stix"];
    if (object.revoked === true) {
      found.note("Skipped revoked objects.", pattern || textOf(object.id));
      return;
    }
    if (this.#isReference(object) || this.#references.has(textOf(object.id))) {
      found.note("Skipped references to outside analysis.", textOf(object.value));
      return;
    }
    if (object.type === "indicator" && language !== "stix") {
      this.#addRule(line, object, language);
      return;
    }
    const observables =
      object.type === "observed-data" ? Object.values(objectOf(object.objects)).map(objectOf) : [object];
    const records =
      object.type === "indicator"
        ? patternValues(found, line, pattern)
        : observables.map((each) => observableValues(found, line, each));
    for (const values of records.filter((record) => record.length > 0)) {
      const reader = new DetailReader(found, this.#detailsOf(object));
      const name = object.type === "indicator" ? textOf(object.name) : "";
      // A name that only repeats the value says nothing.
      if (
        !reader.details.description &&
        !values.some(({ value }) => value.summary.toLowerCase().includes(name.toLowerCase()))
      ) {
        reader.set("description", name);
      }
      found.add(line, values, reader.details);
    }
  }

  #addRule(line: number, object: JsonObject, language: string) {
    const [fileType, name] = [RULE_TYPES.get(language), oneLine(textOf(object.name), 200) || `${language} rule`];
    if (!fileType) return this.found.skipType(`${language} pattern`, name);
    const fields = { fileName: name, fileType, fileText: storable(textOf(object.pattern).slice(0, 10_000_000)) };
    this.found.addGroup(line, { type: "Signature", id: textOf(object.id), name, fields, ...this.#detailsOf(object) });
  }

  #isReference({ type, labels }: JsonObject) {
    const marks = textsOf(labels);
    return (
      type === "observed-data" &&
      (marks.includes('misp:category="External analysis"') || marks.includes('misp:type="link"'))
    );
  }

  #link(id: string, groupId: string) {
    const groups = this.#links.get(id);
    if (id === groupId || /^(relationship|identity|marking-definition)--/.test(id) || groups?.includes(groupId)) return;
    if (groups ? groups.length >= 100 : this.#links.size >= MAX_LINKED) {
      this.found.note(`Left out the links beyond those of ${MAX_LINKED} objects, or beyond 100 of one.`);
    } else if (groups) groups.push(groupId);
    else this.#links.set(id, [groupId]);
  }

  #detailsOf(object: JsonObject): Details {
    const links: LinkDraft[] | undefined = this.#links.get(textOf(object.id))?.map(groupLink);
    const reader = new DetailReader(this.found, { links })
      .set("description", object.description ?? object.x_opencti_description)
      .set("confidence", object.confidence)
      .set("rating", object.x_threatkeep_rating)
      .set("firstSeen", object.valid_from ?? object.first_observed)
      .set("lastSeen", object.last_observed)
      .set("expiresAt", object.valid_until)
      .addTags(textsOf(object.labels).filter((label) => !isMispLabel(label)));
    const granular = listOf(object.granular_markings).map((marking) => objectOf(marking).marking_ref);
    for (const id of textsOf([...listOf(object.object_marking_refs), ...granular]))
      reader.set("labels", this.#markings.get(id));
    return reader.details;
  }
}

export const stix2: ImportFormat = {
  name: "stix2",
  matches: (file) =>
    hasField(file, /^(\d+\.)?type$/, /^bundle$/) ||
    hasField(file, /^(objects\.)?(\d+\.)?id$/, /^[a-z][a-z\d-]+--[\da-f-]{36}$/i),
  async *read(file, found) {
    const bundle = new Bundle(found);
    yield* stepThrough(objectsOf(file), ({ object }) => bundle.survey(object));
    if (bundle.hasGroups) yield* stepThrough(objectsOf(file), ({ line, object }) => bundle.addGroup(line, object));
    yield* stepThrough(objectsOf(file), ({ line, object }) => bundle.addValues(line, object));
  },
};
