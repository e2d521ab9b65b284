// STIX 1 packages, alone or inside a TAXII answer. A package with a title becomes a Report.

import { ancestor, child, descendants, isXml, splitXml, textAt, type XmlNode } from "../../io/xml-stream.ts";
import { DetailReader, type Details } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { type ImportFile, type ImportFormat, stepThrough } from "../reading/format.ts";
import { cyboxValues } from "./cybox.ts";

/** Indicators that only point at their observables must be remembered until those come. */
const MAX_REMEMBERED = 200_000;

const UNITS = new Set(["Indicator", "Observable", "STIX_Header", "Marking_Structure"]);
const isPackage = ({ name }: XmlNode) => name === "STIX_Package" || name === "Package";
const unitsOf = (file: ImportFile) => splitXml(file.text(), ({ name }) => UNITS.has(name));

function addMarkings(reader: DetailReader, node: XmlNode) {
  for (const marking of [node, ...descendants(node, "Marking_Structure")]) {
    reader.set("labels", marking.attributes.get("color"));
    if (/^TLP:/i.test(textAt(marking, "Statement"))) reader.set("tags", textAt(marking, "Statement"));
  }
}

/** Our own packages put the number in the description of a High, Medium or Low. */
const numberIn = (node?: XmlNode) => /^[\d.]+$/.exec(textAt(node, "Description"))?.[0];

function indicatorDetails(found: Findings, indicator: XmlNode, inherited?: Details): Details {
  const [confidence, validity] = [child(indicator, "Confidence"), child(indicator, "Valid_Time_Position")];
  const reader = new DetailReader(found, inherited)
    .set("description", textAt(indicator, "Description") || textAt(indicator, "Title"))
    .set("confidence", numberIn(confidence) ?? textAt(confidence, "Value"))
    .set("rating", numberIn(child(indicator, "Likely_Impact")))
    .set("firstSeen", textAt(validity, "Start_Time"))
    .set("expiresAt", textAt(validity, "End_Time"))
    .addTags(descendants(indicator, "Keyword").map(({ text }) => text));
  addMarkings(reader, indicator);
  return reader.details;
}

/** What may stand after the values that it is about: a package's marking, and indicators that point at observables. */
async function lookAhead(file: ImportFile, found: Findings) {
  const markings = new Map<number | undefined, DetailReader>();
  const byObservable = new Map<string, Details>();
  for await (const units of unitsOf(file)) {
    for (const unit of units) {
      if (unit.name === "Indicator") {
        const ids = descendants(unit, "Observable").flatMap(({ attributes }) => attributes.get("idref") ?? []);
        if (ids.length === 0 || byObservable.size >= MAX_REMEMBERED) continue;
        const details = indicatorDetails(found, unit);
        for (const id of ids) byObservable.set(id, details);
      } else if (unit.name !== "Observable") {
        const ordinal = ancestor(unit, isPackage)?.ordinal;
        const reader = markings.get(ordinal) ?? new DetailReader(found);
        addMarkings(reader, unit);
        if (reader.details.labels) markings.set(ordinal, reader);
      }
    }
  }
  return { markings, byObservable };
}

export const stix1: ImportFormat = {
  name: "stix1",
  matches: (file) =>
    isXml(file) && /["']https?:\/\/((stix|cybox|taxii)\.mitre\.org|docs\.oasis-open\.org\/cti\/ns)\//.test(file.head),
  async *read(file, found) {
    const { markings, byObservable } = await lookAhead(file, found);
    const packages = new WeakMap<XmlNode, Details>();
    function packageDetails(node: XmlNode): Details {
      const holder = ancestor(node, isPackage);
      if (!holder) return {};
      const reader = new DetailReader(found, packageDetails(holder));
      return (
        packages.get(holder) ?? reader.set("labels", markings.get(holder.ordinal)?.details.labels?.[0]?.name).details
      );
    }

    yield* stepThrough(unitsOf(file), (unit) => {
      const [inherited, holder] = [packageDetails(unit), ancestor(unit, isPackage)];
      if (unit.name === "STIX_Header" && holder && textAt(unit, "Title")) {
        const { details } = new DetailReader(found, { labels: inherited.labels }).set(
          "description",
          textAt(unit, "Description"),
        );
        const [name, id] = [textAt(unit, "Title"), holder.attributes.get("id")];
        const link = found.addGroup(unit.line, { type: "Report", id: `stix:${id ?? name}`, name, ...details });
        packages.set(holder, { ...inherited, links: [link] });
      }
      if (unit.attributes.get("negate") === "true" || unit.name === "STIX_Header") return;
      const pointedAt = byObservable.get(unit.attributes.get("id") ?? "");
      const { details } = new DetailReader(found, { ...inherited, ...pointedAt })
        .set("labels", inherited.labels?.[0]?.name)
        .set("description", pointedAt?.description ?? textAt(unit, "Description"));
      // One indicator may hold thousands of values, and further indicators.
      const byIndicator = new Map<XmlNode | undefined, Details>([[undefined, details]]);
      for (const { node, values } of cyboxValues(found, unit)) {
        const indicator = ancestor(node, ({ name }) => name === "Indicator");
        if (indicator && !byIndicator.has(indicator))
          byIndicator.set(indicator, indicatorDetails(found, indicator, inherited));
        found.add(node.line, values, byIndicator.get(indicator));
      }
    });
  },
};
