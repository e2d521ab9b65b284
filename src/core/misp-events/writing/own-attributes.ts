// An attribute that no source sent as MISP is only a view of an indicator, so a change to it is a person's edit of that.
import { isSet, tagNames } from "../../../formats/misp/records.ts";
import { type JsonObject, textOf } from "../../../formats/reading/json-values.ts";
import { markingIn } from "../../../formats/reading/typed/markings.ts";
import { oneLine, storable } from "../../../io/text.ts";
import type { IndicatorDraft } from "../../../values/drafts.ts";
import { valueFrom } from "../../../values/indicators/indicator-value.ts";
import { fold } from "../../../values/text.ts";
import { findItem } from "../../access/read-gate.ts";
import { isPerson } from "../../claims/rules/claim.ts";
import { setLink } from "../../items/associations.ts";
import { updateIndicator } from "../../items/indicators.ts";
import { labelsOf, setLabel } from "../../metadata/labels.ts";
import { addTag, removeTag } from "../../metadata/tags.ts";
import { isStandIn } from "../ids.ts";
import type { Hit } from "../reading/hit.ts";
import { saidOf } from "../reading/overlay.ts";
import { invalidRecord } from "./checks.ts";
import type { Writing } from "./open.ts";

/** A TLP tag is a label. */
export async function tagItem({ scope }: Writing, id: number, name: string, isOn: boolean): Promise<void> {
  const [ref, marking] = [{ id }, markingIn(name)];
  if (isOn) return marking ? setLabel(scope, { ref }, marking.name, true) : addTag(scope, ref, oneLine(name, 128));
  const labels = (await labelsOf(scope, [await findItem(scope, ref)])).get(id) ?? [];
  const label = labels.find(({ name_key }) => name_key === fold(marking?.name ?? name));
  await (label ? setLabel(scope, { ref }, label.name, false) : removeTag(scope, ref, name));
}

const EDITABLE = ["to_ids", "comment", "deleted", "Tag"];

export async function editIndicator(
  writing: Writing,
  { indicators, eventId }: Hit,
  changes: JsonObject,
): Promise<void> {
  const { scope } = writing;
  const fixed = Object.keys(changes).filter((field) => !EDITABLE.includes(field));
  if (fixed.length > 0) {
    const reason = "This attribute is made of an indicator. Only its to_ids, its comment and its tags can be changed.";
    throw invalidRecord("attribute", Object.fromEntries(fixed.slice(0, 1).map((field) => [field, [reason]])));
  }
  for (const { id, type: name } of indicators) {
    const [ref, type] = [{ kind: "indicator", id } as const, scope.directory.types.stored(name)];
    const isInStandIn = isStandIn(eventId);
    const edits: Partial<IndicatorDraft> = {
      ...("to_ids" in changes && { verdict: isSet(changes.to_ids) ? "malicious" : "context" }),
      ...("comment" in changes && { description: storable(textOf(changes.comment)) }),
      ...("deleted" in changes && isInStandIn && { active: !isSet(changes.deleted) }),
    };
    if (Object.keys(edits).length > 0)
      await updateIndicator(scope, ref, (parts) => ({
        ...edits,
        kind: "indicator",
        type,
        value: valueFrom(type, parts),
      }));
    if (isSet(changes.deleted) && !isInStandIn) await setLink(scope, ref, { kind: "group", id: eventId }, false);
    for (const tag of tagNames(changes.Tag)) await tagItem(writing, id, tag, true);
  }
}

/**
 * A person's verdict or description outranks an attribute's own, so an edit of the attribute must replace those too.
 * It never overrules a person in order to block: a script that sends its events again would undo their work.
 */
export async function overrulePerson(writing: Writing, hit: Hit, changes: { to_ids?: false; comment?: unknown }) {
  if (changes.to_ids === undefined && changes.comment === undefined) return;
  const said = await saidOf(
    writing,
    hit.indicators.map(({ id }) => id),
  );
  for (const indicator of hit.indicators) {
    const { claims = [], edits } = said.get(indicator.id) ?? {};
    const isAccused = claims.some((claim) => isPerson(claim) && claim.said.verdict === "malicious");
    await editIndicator(
      writing,
      { ...hit, indicators: [indicator] },
      {
        ...(changes.to_ids === false && hit.attribute.to_ids && isAccused && { to_ids: false }),
        ...(changes.comment !== undefined && edits?.description !== undefined && { comment: changes.comment }),
      },
    );
  }
}
