// The packages of one STIX 1 file, to groups and indicators. A package with a title becomes a Report.

import { ancestor, child, descendants, textAt, type XmlNode } from "../../io/xml-stream.ts";
import type { LabelDraft, LinkDraft } from "../../values/drafts.ts";
import { Refusal } from "../../values/errors.ts";
import { holdsUuid } from "../../values/uuid.ts";
import { DetailReader, type Details } from "../reading/details.ts";
import { Findings } from "../reading/findings.ts";
import { asNarrowed, noteInexact } from "../reading/typed/conditions.ts";
import { contextOf } from "../reading/typed/context.ts";
import { splitTags, strictest } from "../reading/typed/markings.ts";
import { noteOlderVersion, originOf, timeOf, Versions } from "../reading/typed/versions.ts";
import { Handling } from "./stix1-markings.ts";
import { isAnd, isNegated, type Leaf, objectsIn } from "./stix1-observables.ts";
import { MAX_POINTERS, type Pointer, Pointers, type Use, weakest } from "./stix1-pointers.ts";

/** What stands inside these is the victim's, or is only where something was seen. */
const NOT_ACCUSED = /^(Affected_Assets|Victim_Targeting|Sightings)$/;

const isPackage = ({ name }: XmlNode) => name === "STIX_Package" || name === "Package";

/** Ids such as "example:indicator-1" are used by many files, so only one with a UUID is an origin. */
function originOfNode({ attributes }: XmlNode) {
  const id = attributes.get("id") ?? "";
  return holdsUuid(id) ? originOf(id, attributes.get("timestamp")) : undefined;
}

/** An observable or indicator may be named by its own id, or by that of its object. */
const idsOf = (node: XmlNode, name: "id" | "idref") =>
  [node, child(node, "Object")].flatMap((each) => each?.attributes.get(name) ?? []);

/** Our own packages put the number in the description of a High, Medium or Low. */
const numberIn = (node?: XmlNode) => /^[\d.]+$/.exec(textAt(node, "Description"))?.[0];

function verdictOf(indicator: XmlNode): Details["verdict"] {
  if (indicator.children.some(({ name, text }) => name === "Type" && /^benign$/i.test(text.trim()))) return "benign";
  const confidence = child(indicator, "Confidence");
  const isNotForDetection =
    textAt(confidence, "Value") === "None" && /MISP's IDS flag/.test(textAt(confidence, "Description"));
  return isNotForDetection ? "context" : undefined;
}

type Visit = (observable: XmlNode, pointer: Pointer) => void;

export class Packages {
  readonly #handling = new Handling();
  readonly #pointers = new Pointers();
  readonly #versions = new Versions();
  /** By the package's ordinal. A marking outside an indicator is taken for the whole package's. */
  readonly #labels = new Map<number | undefined, LabelDraft | undefined>();
  readonly #reports = new Map<number, LinkDraft>();
  /** Takes the notes and rejections of the first reading, since the second makes them again. */
  readonly #ignored: Findings;

  constructor(
    private readonly found: Findings,
    /** MISP lists an attribute's halves with AND, and writes one that is not for detection as a bare observable. */
    private readonly isFromMisp: boolean,
  ) {
    this.#ignored = new Findings(found.options);
  }

  survey(unit: XmlNode): void {
    const [ordinal, isIndicator] = [ancestor(unit, isPackage)?.ordinal, unit.name === "Indicator"];
    const label = isIndicator
      ? this.#handling.labelReachingOut(this.#ignored, unit)
      : this.#handling.labelIn(this.found, unit);
    if (label) this.#labels.set(ordinal, strictest(this.#labels.get(ordinal), label));
    if (isIndicator) this.#versions.survey(originOfNode(unit), false);
    if (!isIndicator && unit.name !== "Observable") return;
    const { labels } = this.#packageDetails(ancestor(unit, isPackage));
    this.#visit(this.#ignored, unit, { details: { labels }, use: "plain" }, (node, pointer) =>
      this.#surveyPointers(node, pointer),
    );
    this.#ignored.take();
    if (this.#pointers.isOverLimit) {
      throw new Refusal("tooLarge", `The file has more references by idref than the limit of ${MAX_POINTERS}.`);
    }
  }

  endSurvey(): void {
    this.#pointers.resolve();
  }

  read(unit: XmlNode): void {
    const [{ found }, holder] = [this, ancestor(unit, isPackage)];
    const details = this.#packageDetails(holder);
    if (unit.name === "STIX_Header") {
      const name = textAt(unit, "Title");
      if (!holder || !name) return;
      const own = new DetailReader(found, { labels: details.labels, origin: originOfNode(holder) });
      const group = own.set("description", textAt(unit, "Description")).details;
      const id = `stix:${holder.attributes.get("id") ?? name}`;
      this.#reports.set(holder.ordinal, found.addGroup(unit.line, { type: "Report", id, name, ...group }));
    } else if (unit.name === "Title") {
      found.skipType(unit.parent?.name ?? "", unit.text);
    } else if (unit.name === "Indicator" && !this.#versions.isNewest(originOfNode(unit), false)) {
      noteOlderVersion(found, textAt(unit, "Title"));
    } else if (unit.name !== "Marking_Structure") {
      this.#visit(found, unit, { details, use: "plain" }, (node, pointer) => this.#addObservable(node, pointer));
    }
  }

  #packageDetails(holder: XmlNode | undefined): Details {
    const outer = holder ? this.#packageDetails(ancestor(holder, isPackage)) : {};
    const [label, report] = [
      strictest(outer.labels?.[0], this.#labels.get(holder?.ordinal)),
      holder && this.#reports.get(holder.ordinal),
    ];
    const seen = timeOf(holder?.attributes.get("timestamp")) ?? outer.lastSeen;
    return { labels: label && [label], links: report ? [report] : outer.links, lastSeen: seen };
  }

  /** Visits each outermost observable, and each reference to an indicator, with what the indicators around it say. */
  #visit(found: Findings, node: XmlNode, outer: Pointer, visit: Visit) {
    if (node.name === "Observable") {
      if (!ancestor(node, ({ name }) => NOT_ACCUSED.test(name))) visit(node, outer);
      else found.note("Skipped observables that describe a victim or a sighting.", textAt(node, "Title"));
      return;
    }
    let pointer = outer;
    if (node.name === "Indicator" && node.attributes.has("idref")) {
      if (node.parent?.name === "Composite_Indicator_Expression") visit(node, outer);
    } else if (node.name === "Indicator") {
      const use = isNegated(node)
        ? "negated"
        : weakest(outer.use, this.#pointers.at(node.attributes.get("id"))?.use ?? "plain");
      pointer = { details: this.#indicatorDetails(found, node, outer.details), use };
    } else if (node.name === "Composite_Indicator_Expression" && isAnd(node) && node.children.length > 1) {
      pointer = { ...outer, use: weakest(outer.use, "narrowed") };
    } else if (node.name === "Test_Mechanism") {
      found.skipType("Test_Mechanism", node.attributes.get("xsi:type"));
    }
    for (const each of node.children) this.#visit(found, each, pointer, visit);
  }

  #indicatorDetails(found: Findings, indicator: XmlNode, outer: Details): Details {
    const [confidence, validity] = [child(indicator, "Confidence"), child(indicator, "Valid_Time_Position")];
    const { label, tags } = splitTags(
      found,
      descendants(indicator, "Keyword").map(({ text }) => text),
    );
    const pointedAt = this.#pointers.at(indicator.attributes.get("id"))?.details.labels?.[0];
    const { details } = new DetailReader(found, outer)
      .set("labels", [label, pointedAt, this.#handling.labelIn(found, indicator)].reduce(strictest)?.name)
      .set("description", textAt(indicator, "Description") || textAt(indicator, "Title"))
      .set("confidence", numberIn(confidence) ?? textAt(confidence, "Value"))
      .set("rating", numberIn(child(indicator, "Likely_Impact")))
      .set("expiresAt", textAt(validity, "End_Time"))
      .addTags(tags);
    const sighted = descendants(indicator, "Sighting").map(
      ({ attributes }) => timeOf(attributes.get("timestamp")) ?? 0,
    );
    const dated =
      timeOf(textAt(indicator, "Producer", "Time", "Produced_Time")) ?? timeOf(indicator.attributes.get("timestamp"));
    details.lastSeen = sighted.reduce((latest, time) => Math.max(latest, time), 0) || dated || outer.lastSeen;
    details.validFrom = timeOf(textAt(validity, "Start_Time"));
    details.origin = originOfNode(indicator) ?? outer.origin;
    details.verdict = verdictOf(indicator);
    return details;
  }

  #surveyPointers(node: XmlNode, { details, use }: Pointer) {
    const pointsAway = (each: XmlNode): boolean => each.attributes.has("idref") || each.children.some(pointsAway);
    if (!pointsAway(node)) return;
    const isInIndicator = ancestor(node, ({ name }) => name === "Indicator") !== undefined;
    const holderId = node.attributes.get("id") ?? `line ${node.ordinal}`;
    for (const leaf of objectsIn(this.#ignored, node, this.isFromMisp).flat()) {
      // An object is related to one that is a finding of its own.
      for (const target of leaf.node.name === "Related_Object" ? [] : idsOf(leaf.node, "idref")) {
        if (isInIndicator) this.#pointers.fromIndicator(target, { details, use: weakest(use, leaf.use) });
        else this.#pointers.fromObservable(holderId, target, leaf.use);
      }
    }
  }

  #addObservable(observable: XmlNode, outer: Pointer) {
    const isInIndicator = ancestor(observable, ({ name }) => name === "Indicator") !== undefined;
    const pointerAt = (node: XmlNode) =>
      idsOf(node, "id")
        .map((id) => this.#pointers.at(id))
        .find(Boolean);
    for (const leaves of objectsIn(this.found, observable, this.isFromMisp)) {
      const pointer = leaves.map(({ node }) => pointerAt(node)).find(Boolean) ?? pointerAt(observable);
      const speaker = isInIndicator ? outer : (pointer ?? outer);
      const label = strictest(outer.details.labels?.[0], pointer?.details.labels?.[0]);
      const reader = new DetailReader(this.found, {
        ...speaker.details,
        labels: label && [label],
        links: outer.details.links,
      });
      const { details } = reader;
      details.lastSeen ??= outer.details.lastSeen;
      details.firstSeen = details.lastSeen && Math.min(details.lastSeen, details.validFrom ?? details.lastSeen);
      if (!details.description)
        reader.set("description", textAt(leaves[0]?.node, "Description") || textAt(observable, "Description"));
      if (this.isFromMisp && !isInIndicator && !pointer) details.verdict = "context";
      this.#addRecord(
        leaves.map((leaf) => ({ ...leaf, use: weakest(leaf.use, speaker.use) })),
        details,
      );
    }
  }

  /** The objects of one record share their details, as an address does with its port. */
  #addRecord(leaves: (Leaf & { use: Use })[], shared: Details) {
    const { found } = this;
    const [negated, others] = [
      leaves.filter(({ use }) => use === "negated"),
      leaves.filter(({ use }) => use !== "negated"),
    ];
    for (const { values } of negated.flatMap(({ object }) => object.fields))
      noteInexact(found, `not ${values[0]?.value.summary}`);
    const fields = others.flatMap(({ object }) => object.fields);
    if (fields.length === 0) {
      for (const { object } of others) if (object.facts[0]) found.skipType(object.facts[0][0], object.facts[0][1]);
      return;
    }
    const details = {
      ...shared,
      attributes: contextOf(
        found,
        others.flatMap(({ object }) => object.facts),
      ),
    };
    const isNarrowed = others.some(({ use }) => use === "narrowed");
    for (const { line, values } of fields) {
      found.add(line, values, isNarrowed ? asNarrowed(found, details, values[0]?.value.summary) : details);
    }
  }
}
