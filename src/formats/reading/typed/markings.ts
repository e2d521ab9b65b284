// TLP markings inside tags and statements, which each publisher spells in its own way.
import type { LabelDraft } from "../../../values/drafts.ts";
import { levelOfLabel, tlpLabel } from "../details.ts";
import type { Findings } from "../findings.ts";

const TLP = String.raw`(?<![a-z\d])(?:tlp|traffic[ _-]?light[ _-]?protocol)(?:[ _-]?(?:v?[12](?:\.0)?|marking|level))?`;
const GAP = "[^a-z\\d]{0,8}";
const MARKING = new RegExp(`${TLP}${GAP}(clear|white|green|amber|red)(${GAP}strict)?(?![a-z\\d])`, "gi");
const NAMES_A_MARKING = new RegExp(`${TLP} ?[:=]`, "i");

export function strictest(one: LabelDraft | undefined, other: LabelDraft | undefined): LabelDraft | undefined {
  return !one || levelOfLabel(other) > levelOfLabel(one) ? other : one;
}

/** The strictest marking that the text names, as in `tlp:amber`, `iep:traffic-light-protocol="RED"` or a sentence. */
export function markingIn(text: string): LabelDraft | undefined {
  let label: LabelDraft | undefined;
  for (const [, colour = "", strict] of text.normalize("NFKC").matchAll(MARKING)) {
    label = strictest(label, tlpLabel(strict && /amber/i.test(colour) ? "amber+strict" : colour));
  }
  return label;
}

/** A marking that cannot be read may mean anything, so it counts as the strictest. */
export function unreadableMarking(found: Findings, example: string): LabelDraft {
  found.note("Labelled TLP:RED what has a marking that could not be read, or that the file does not define.", example);
  return { name: "TLP:RED" };
}

/** Parts a record's tags into its marking and the rest. */
export function splitTags(found: Findings, names: string[]): { label?: LabelDraft; tags: string[] } {
  const tags: string[] = [];
  let label: LabelDraft | undefined;
  for (const name of names) {
    // The Chatham House Rule is given beside a colour. Alone, it is read like any marking with no colour.
    const isAddition = /^tlp:ex:chr$/i.test(name);
    const marking = markingIn(name) ?? (!isAddition && NAMES_A_MARKING.test(name) && unreadableMarking(found, name));
    if (marking) label = strictest(label, marking);
    else tags.push(name);
  }
  const addition = label ? undefined : tags.find((name) => NAMES_A_MARKING.test(name));
  return { label: addition ? unreadableMarking(found, addition) : label, tags };
}
