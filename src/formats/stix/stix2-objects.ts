// What one STIX 2 object says of itself, whatever else its file holds.
import type { StatedVerdict } from "../../values/verdicts.ts";
import { type JsonObject, textOf, textsOf } from "../reading/json-values.ts";
import { originOf } from "../reading/typed/versions.ts";

export const isRevoked = ({ revoked }: JsonObject) => revoked === true || /^true$/i.test(textOf(revoked));
export const originOfObject = ({ id, modified, created }: JsonObject) => originOf(id, modified ?? created);
export const languageOf = ({ pattern_type }: JsonObject) => textOf(pattern_type).toLowerCase() || "stix";

/** MISP's exports label each object with its bookkeeping. */
export const isMispLabel = (label: string) => /^misp:[\w-]+=/.test(label);
export const isFromMisp = ({ labels }: JsonObject) => textsOf(labels).some((label) => /^misp:(type|name)=/.test(label));
export const isReference = ({ type, labels }: JsonObject) =>
  type === "observed-data" &&
  textsOf(labels).some((label) => /^misp:(category="External analysis"|type="link")$/.test(label));

export function verdictOf(object: JsonObject): StatedVerdict | undefined {
  if (isRevoked(object) || ["context", "disputed"].includes(textOf(object.x_threatkeep_verdict))) return "context";
  // STIX 2.0 has an indicator's types among its labels.
  const kinds = [...textsOf(object.indicator_types), ...textsOf(object.labels)].map((kind) => kind.toLowerCase());
  if (kinds.includes("benign")) return kinds.includes("malicious-activity") ? "context" : "benign";
  // MISP writes an attribute that is not for detection as an observation.
  const isObservedOnly = object.type === "observed-data" && isFromMisp(object) && !kinds.includes('misp:to_ids="true"');
  return isObservedOnly || kinds.includes('misp:to_ids="false"') ? "context" : undefined;
}

export const recipientsOf = (object: JsonObject) =>
  object.type === "email-message" ? [object.to_refs, object.cc_refs, object.bcc_refs].flatMap(textsOf) : [];
