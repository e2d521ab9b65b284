// The markings of STIX 2 objects. One that cannot be read restricts, and a statement such as a copyright does not.
import type { LabelDraft } from "../../values/drafts.ts";
import { tlpLabel } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { type JsonObject, listOf, objectOf, textOf, textsOf } from "../reading/json-values.ts";
import { markingIn, splitTags, strictest, unreadableMarking } from "../reading/typed/markings.ts";

/** The markings of TLP 1 and 2, which a bundle need not define. */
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
}).map(([uuid, name]): [string, Meaning] => [`marking-definition--${uuid}`, { label: { name } }]);

export const isStandardMarking = (id: string) => STANDARD_MARKINGS.some(([known]) => known === id.toLowerCase());

interface Meaning {
  label?: LabelDraft;
  /** A marking that limits what may be done with a value, but not who may see it. */
  tag?: string;
  isUnreadable?: boolean;
}

/** The US government's Access Control Specification marks what is unclassified and released to the public. */
function isPublicRelease({ control_set }: JsonObject): boolean {
  const { classification, formal_determination } = objectOf(control_set);
  return classification === "U" && textsOf(formal_determination).includes("PUBREL");
}

function meaningOf(marking: JsonObject): Meaning {
  const bodies = [marking.definition, ...Object.values(objectOf(marking.extensions))].map(objectOf);
  const colours = bodies.flatMap(({ tlp, tlp_2_0 }) => [...textsOf(tlp), ...textsOf(tlp_2_0)]);
  if (colours.some((colour) => !tlpLabel(colour))) return { isUnreadable: true };
  const statements = [marking.definition, ...bodies.map(({ statement }) => statement)].map(textOf).filter(Boolean);
  const names = [marking.name, marking.x_opencti_definition].map(textOf);
  const labels = [...colours.map(tlpLabel), ...names.map(tlpLabel), ...[...names, ...statements].map(markingIn)];
  const label = labels.reduce(strictest);
  if (label) return { label };
  const tag = [...names, ...statements].find((text) => /^PAP:\w+$/i.test(text));
  const claimsTlp = [marking.definition_type, marking.x_opencti_definition_type, ...names, ...statements].some((text) =>
    /^tlp\b/i.test(textOf(text)),
  );
  return { tag, isUnreadable: claimsTlp || !(tag || statements.length > 0 || bodies.some(isPublicRelease)) };
}

export class Markings {
  readonly #meanings = new Map(STANDARD_MARKINGS);

  /** Of two definitions with one id, the stricter holds. */
  define(marking: JsonObject): void {
    const [id, meaning] = [textOf(marking.id).toLowerCase(), meaningOf(marking)];
    const known = this.#meanings.get(id);
    const isUnreadable = known?.label ? false : meaning.isUnreadable || known?.isUnreadable;
    this.#meanings.set(id, { tag: meaning.tag, label: strictest(meaning.label, known?.label), isUnreadable });
  }

  /** An object's own marking, and its other labels as tags. A marking on one of its fields marks all of it. */
  of(found: Findings, object: JsonObject): { label?: LabelDraft; tags: string[] } {
    const colours = [object.tlp, object.x_tlp].flatMap(textsOf).map((colour) => `tlp:${colour.replace(/^tlp\W/i, "")}`);
    const ourLabels = textsOf(object.x_threatkeep_security_labels).filter(markingIn);
    const own = splitTags(found, [
      ...textsOf(object.labels),
      ...textsOf(object.x_opencti_labels),
      ...colours,
      ...ourLabels,
    ]);
    // A granular marking that only gives a language restricts nothing.
    const granular = listOf(object.granular_markings).flatMap((each) =>
      objectOf(each).lang ? listOf(objectOf(each).marking_ref) : [objectOf(each).marking_ref ?? each],
    );
    for (const id of [...listOf(object.object_marking_refs), ...granular].map(textOf)) {
      const meaning = this.#meanings.get(id.trim().toLowerCase());
      own.label = strictest(own.label, !meaning || meaning.isUnreadable ? unreadableMarking(found, id) : meaning.label);
      if (meaning?.tag) own.tags.push(meaning.tag);
    }
    return own;
  }
}
