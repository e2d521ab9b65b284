// The other objects that a STIX 2 object names. They may be in the same file, in an earlier one, or in one still to come.
import type { Original } from "../../values/drafts.ts";
import { readRelationshipType } from "../../values/types/relationship-types.ts";
import type { Findings } from "../reading/findings.ts";
import { type JsonObject, textOf, textsOf } from "../reading/json-values.ts";
import { originOf } from "../reading/typed/versions.ts";
import { GROUP_TYPES, isGroupId } from "./stix2-groups.ts";

/** The references without which an object that gives no item makes no sense. */
const SUBJECT_FIELDS = [
  "object_refs",
  "object_ref",
  "sighting_of_ref",
  "sample_ref",
  "source_ref",
  "target_ref",
  "src_ref",
  "dst_ref",
  "analysis_sco_refs",
];

const WAITING = "Some relationships name an object that the file lacks. Each shows once both of its ends are stored.";

const idsIn = (input: unknown) => textsOf(input).flatMap((id) => originOf(id, undefined)?.id ?? []);

export function tiesOf(
  found: Findings,
  object: JsonObject,
  isInFile: (id: string) => boolean,
): Pick<Original, "relationship" | "members" | "about"> {
  if (GROUP_TYPES.has(textOf(object.type)))
    return { members: idsIn(object.object_refs).filter((id) => isGroupId(id) || !isInFile(id)) };
  if (object.type === "relationship") {
    const [[from], [to]] = [idsIn(object.source_ref), idsIn(object.target_ref)];
    if (from && to) {
      for (const id of [from, to].filter((end) => !isInFile(end)).slice(0, 1)) found.note(WAITING, id);
      return {
        relationship: { type: readRelationshipType(textOf(object.relationship_type)) ?? "related-to", from, to },
      };
    }
    found.note("Some relationships lack a source or a target, so they link nothing.", textOf(object.id));
  }
  const about = SUBJECT_FIELDS.flatMap((field) => (object[field] ? idsIn(object[field]) : []));
  return about.length > 0 ? { about } : {};
}
