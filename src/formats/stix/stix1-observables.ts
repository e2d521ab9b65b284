// The conditions of STIX 1: compositions of observables, and of indicators.
import { child, type XmlNode } from "../../io/xml-stream.ts";
import { File } from "../../values/indicators/indicator-types.ts";
import type { Findings } from "../reading/findings.ts";
import { allOf, anyOf, type Condition, narrowed, recordsOf, single } from "../reading/typed/conditions.ts";
import { CyboxObject } from "./cybox.ts";
import type { Use } from "./stix1-pointers.ts";

export const isNegated = ({ attributes }: XmlNode) => /^(true|1)$/.test(attributes.get("negate") ?? "");
export const isAnd = ({ attributes }: XmlNode) => attributes.get("operator")?.toUpperCase() === "AND";

/** An object, or the place of one that only an `idref` gives. */
export interface Leaf {
  node: XmlNode;
  object: CyboxObject;
  isNegated: boolean;
}

function leafOf(found: Findings, node: XmlNode, negated: boolean): Condition<Leaf> {
  const object = new CyboxObject(found, node);
  const values = object.fields.flatMap((field) => field.values);
  const hashes = values.flatMap(({ type, value }) => (type === File ? value.parts.filter(Boolean) : []));
  const summary = negated ? { namesValue: false } : { subject: object.subject, namesValue: values.length > 0, hashes };
  const leaf = single({ node, object, isNegated: negated }, summary);
  return object.isNarrowed ? narrowed([leaf]) : leaf;
}

/** Only the nearest, since each of them gives its own. */
const relatedObjects = (node: XmlNode): XmlNode[] =>
  node.children.flatMap((each) => (each.name === "Related_Object" ? [each] : relatedObjects(each)));

function conditionOf(found: Findings, node: XmlNode, andOnlyLists: boolean, isInNegation: boolean): Condition<Leaf> {
  const [composition, negated] = [child(node, "Observable_Composition"), isInNegation || isNegated(node)];
  const within = (each: XmlNode) => conditionOf(found, each, andOnlyLists, negated);
  if (!composition) {
    // A related object is a finding of its own, such as the host that a file contacts.
    return anyOf([leafOf(found, node, negated), ...relatedObjects(node).map(within)]);
  }
  const parts = composition.children.map(within);
  return isAnd(composition) ? allOf(parts, andOnlyLists) : anyOf(parts);
}

/** The objects of an observable, in the groups that belong together, with how its condition uses each. */
export function objectsIn(found: Findings, observable: XmlNode, andOnlyLists: boolean): (Leaf & { use: Use })[][] {
  return recordsOf(conditionOf(found, observable, andOnlyLists, false)).map(({ tests, isNarrowed }) =>
    tests.map((leaf) => ({ ...leaf, use: leaf.isNegated ? "negated" : isNarrowed ? "narrowed" : "plain" })),
  );
}
