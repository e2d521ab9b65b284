// The handling of STIX 1. A marking that cannot be read restricts, and a statement or terms of use do not.
import { descendants, textAt, type XmlNode } from "../../io/xml-stream.ts";
import type { LabelDraft } from "../../values/drafts.ts";
import { tlpLabel } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { markingIn, strictest, unreadableMarking } from "../reading/typed/markings.ts";

const withAllBelow = (node: XmlNode): XmlNode[] => [node, ...node.children.flatMap(withAllBelow)];

/** The last only names a record and its producer, for the US government's Access Control Specification. */
const RESTRICTS_NOTHING = /:(SimpleMarkingStructure|TermsOfUseMarkingStructure|ISAMarkings)Type$/;

function labelOfStructure(found: Findings, structure: XmlNode): LabelDraft | undefined {
  const [nodes, type] = [withAllBelow(structure), structure.attributes.get("xsi:type") ?? ""];
  const colours = nodes.flatMap(({ attributes }) => attributes.get("color") ?? []);
  const labels = [
    ...colours.map((colour) => tlpLabel(colour) ?? unreadableMarking(found, colour)),
    ...nodes.map(({ text }) => markingIn(text)),
  ];
  const isStatement = nodes.some(({ name }) => name === "Statement" || name === "Terms_Of_Use");
  const isPublic = nodes.some(
    ({ name, text }) => name === "ControlSet" && /\bCLS:U\b/.test(text) && /\bFD:PUBREL\b/.test(text),
  );
  const isRead = isStatement || isPublic || RESTRICTS_NOTHING.test(type);
  return labels.reduce(strictest) ?? (isRead ? undefined : unreadableMarking(found, type || structure.name));
}

const structuresIn = (node: XmlNode) =>
  node.name === "Marking_Structure" ? [node] : descendants(node, "Marking_Structure");

export class Handling {
  /** A structure may only point at one that is defined earlier. */
  readonly #byId = new Map<string, LabelDraft | undefined>();

  /** The strictest marking anywhere in the node. */
  labelIn(found: Findings, node: XmlNode): LabelDraft | undefined {
    let label: LabelDraft | undefined;
    for (const structure of structuresIn(node)) {
      const [id, target] = [structure.attributes.get("id"), structure.attributes.get("idref")];
      const own = target && this.#byId.has(target) ? this.#byId.get(target) : labelOfStructure(found, structure);
      if (id) this.#byId.set(id, strictest(this.#byId.get(id), own));
      label = strictest(label, own);
    }
    return label;
  }

  /** The strictest of the markings inside an indicator whose XPath reaches outside it. */
  labelReachingOut(found: Findings, indicator: XmlNode): LabelDraft | undefined {
    return descendants(indicator, "Marking")
      .filter((marking) =>
        /(^|\|)\s*\/\/?(node\(\)|@?\*)\s*($|\|)/.test(textAt(marking, "Controlled_Structure").slice(0, 1000)),
      )
      .map((marking) => this.labelIn(found, marking))
      .reduce(strictest, undefined);
  }
}
