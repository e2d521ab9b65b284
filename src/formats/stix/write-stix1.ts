// STIX 1.1.1 packages. The schema fixes the order of every element's children.
import { randomUUID } from "node:crypto";
import { element, leaf, type Xml } from "../../io/xml.ts";
import { formatStamp } from "../../values/time.ts";
import { type PublishedIndicator, tlpColorOf, valuesOf } from "./indicator.ts";
import { cyboxProperties, OBJECT_NAMESPACES } from "./observables.ts";

// Clients save a package without the message around it, so it declares every prefix itself.
const NAMESPACES = {
  stix: "http://stix.mitre.org/stix-1",
  stixCommon: "http://stix.mitre.org/common-1",
  stixVocabs: "http://stix.mitre.org/default_vocabularies-1",
  indicator: "http://stix.mitre.org/Indicator-2",
  marking: "http://data-marking.mitre.org/Marking-1",
  tlpMarking: "http://data-marking.mitre.org/extensions/MarkingStructure#TLP-1",
  simpleMarking: "http://data-marking.mitre.org/extensions/MarkingStructure#Simple-1",
  cybox: "http://cybox.mitre.org/cybox-2",
  cyboxCommon: "http://cybox.mitre.org/common-2",
  cyboxVocabs: "http://cybox.mitre.org/default_vocabularies-2",
  ...OBJECT_NAMESPACES,
  xsi: "http://www.w3.org/2001/XMLSchema-instance",
  threatkeep: "urn:threatkeep",
};
const DECLARATIONS = Object.fromEntries(Object.entries(NAMESPACES).map(([prefix, uri]) => [`xmlns:${prefix}`, uri]));

const WHOLE_INDICATOR = "../../../descendant-or-self::node() | ../../../descendant-or-self::node()/@*";

/** A score as the standard's word for it, with the number beside it. */
function graded(name: string, score: number | undefined, from: { medium: number; high: number }): Xml | undefined {
  if (score === undefined) return undefined;
  const grade = score >= from.high ? "High" : score >= from.medium ? "Medium" : score > 0 ? "Low" : "None";
  const value = element("stixCommon:Value", { "xsi:type": "stixVocabs:HighMediumLowVocab-1.0" }, grade);
  return element(name, {}, value, leaf("stixCommon:Description", score));
}

function handling(indicator: PublishedIndicator): Xml | undefined {
  const color = tlpColorOf(indicator);
  if (!color && indicator.labels.length === 0) return undefined;
  const structure = "marking:Marking_Structure";
  const statement = (label: string) =>
    element(
      structure,
      { "xsi:type": "simpleMarking:SimpleMarkingStructureType" },
      leaf("simpleMarking:Statement", label),
    );
  const marking = element(
    "marking:Marking",
    {},
    leaf("marking:Controlled_Structure", WHOLE_INDICATOR),
    color && element(structure, { "xsi:type": "tlpMarking:TLPMarkingStructureType", color }),
    indicator.labels.map(statement),
  );
  return element("indicator:Handling", {}, marking);
}

function observable(indicator: PublishedIndicator): Xml {
  const { type, tags } = indicator;
  const objects = valuesOf(indicator).map((parts) => element("cybox:Object", {}, cyboxProperties(type, parts)));
  const alternatives = objects.length > 1 && objects.map((object) => element("cybox:Observable", {}, object));
  const keywords = tags.map((tag) => leaf("cybox:Keyword", tag));
  return element(
    "indicator:Observable",
    {},
    tags.length > 0 ? element("cybox:Keywords", {}, keywords) : undefined,
    alternatives ? element("cybox:Observable_Composition", { operator: "OR" }, alternatives) : objects,
  );
}

function stix1Indicator(indicator: PublishedIndicator): Xml {
  const { uuid, changedAt, summary, description, rating, confidence } = indicator;
  return element(
    "stix:Indicator",
    { "xsi:type": "indicator:IndicatorType", id: `threatkeep:indicator-${uuid}`, timestamp: formatStamp(changedAt) },
    leaf("indicator:Title", summary),
    leaf("indicator:Description", description),
    observable(indicator),
    graded("indicator:Likely_Impact", rating, { medium: 2, high: 4 }),
    handling(indicator),
    graded("indicator:Confidence", confidence, { medium: 30, high: 70 }),
  );
}

export function stix1Package(indicators: readonly PublishedIndicator[]): Xml {
  return element(
    "stix:STIX_Package",
    { ...DECLARATIONS, id: `threatkeep:package-${randomUUID()}`, version: "1.1.1" },
    indicators.length > 0 ? element("stix:Indicators", {}, indicators.map(stix1Indicator)) : undefined,
  );
}
