import type { Directory } from "../../core/access/index.ts";
import { type Actor, type AdminTx, administer, note, noteChanges } from "../../core/access/index.ts";
import { ownerHoldingType, ownerWithUnfitValue } from "../../core/items/index.ts";
import { newId, tables } from "../../core/storage/index.ts";
import { invalid, notFound } from "../../values/errors.ts";
import { given } from "../../values/fields.ts";
import { builtInTypes, type IndicatorType } from "../../values/indicators/indicator-types.ts";
import { type CustomTypeDefinition, customType } from "../../values/indicators/type-catalog.ts";
import { checkTypeDefinition } from "../../values/indicators/type-definitions.ts";
import { quote } from "../../values/text.ts";
import { removeTypeFromLists, renameTypeInLists } from "../block-lists/index.ts";
import { renameTypeInFeeds } from "../feeds/index.ts";

export function indicatorTypeNamed({ types }: Directory, name: string): IndicatorType {
  const type = types.find(name);
  if (!type) throw notFound(`no indicator type ${quote(name)}. /v2/types/indicatorTypes lists them.`);
  return type;
}

async function findCustom(tx: AdminTx, name: string) {
  const type = indicatorTypeNamed(tx.directory, name);
  if (builtInTypes.includes(type)) throw invalid(`${type.name} is built in, and cannot be changed or removed.`);
  const rows = await tables(tx).selectFrom("indicator_type").selectAll().execute();
  const all = rows.map(({ id, definition }) => ({ id, stored: JSON.parse(definition) as CustomTypeDefinition }));
  const found = all.find(({ stored }) => stored.name === type.name);
  if (!found) throw new Error(`The type ${type.name} is in the directory, but has no row.`);
  note(tx, type.name);
  return { ...found, type };
}

async function requireUnused(tx: AdminTx, { name }: IndicatorType, wish: string): Promise<void> {
  const owner = await ownerHoldingType(tx, name);
  if (owner) throw invalid(`Cannot ${wish}: ${quote(owner.name)} holds ${name} indicators. Delete them first.`);
  if (tx.directory.exclusions.all.some(({ type }) => type === name)) {
    throw invalid(`Cannot ${wish}: the exclusion list holds a value of the type ${name}. Remove that first.`);
  }
}

/** Refuses a pattern that a stored value does not match, because that value could then no longer be named in a path. */
async function requireStoredValuesFit(tx: AdminTx, { name, slots: [slot] }: IndicatorType): Promise<void> {
  const owner = await ownerWithUnfitValue(tx, name, ([first = ""]) => Boolean(slot.normalise(first)));
  if (owner)
    throw invalid(
      `Cannot change the pattern: ${quote(owner.name)} holds an indicator of the type ${name} that does not match it.`,
    );
}

export function addIndicatorType(actor: Actor, sent: CustomTypeDefinition): Promise<IndicatorType> {
  return administer(actor, async (tx) => {
    const definition = { ...sent, regex: sent.regex || undefined };
    checkTypeDefinition(definition, tx.directory.types.all);
    const row = { id: await newId(tx), definition: JSON.stringify(definition) };
    await tables(tx).insertInto("indicator_type").values(row).execute();
    note(tx, definition.name);
    return customType(definition);
  });
}

const shapeOf = ({ name, labels, casePreference }: CustomTypeDefinition) =>
  JSON.stringify([name, labels, casePreference]);

export function changeIndicatorType(actor: Actor, name: string, changes: Partial<CustomTypeDefinition>) {
  return administer(actor, async (tx) => {
    const { id, type, stored } = await findCustom(tx, name);
    const definition = { ...stored, ...given(changes), regex: (changes.regex ?? stored.regex) || undefined };
    checkTypeDefinition(
      definition,
      tx.directory.types.all.filter((other) => other !== type),
    );
    const changed = customType(definition);
    if (shapeOf(definition) !== shapeOf(stored)) await requireUnused(tx, type, "change the name, labels or case");
    else if (definition.regex !== stored.regex) await requireStoredValuesFit(tx, changed);
    const row = { definition: JSON.stringify(definition) };
    await tables(tx).updateTable("indicator_type").set(row).where("id", "=", id).execute();
    noteChanges(tx, definition.name, stored, definition);
    await renameTypeInLists(tx, type.name, changed.name);
    await renameTypeInFeeds(tx, type.name, changed.name);
    return changed;
  });
}

/** Its tombstones stay, so that those who pull changes still learn of the deletions. */
export function removeIndicatorType(actor: Actor, name: string): Promise<void> {
  return administer(actor, async (tx) => {
    const { id, type } = await findCustom(tx, name);
    await requireUnused(tx, type, "remove the type");
    await removeTypeFromLists(tx, type.name);
    await tables(tx).deleteFrom("indicator_type").where("id", "=", id).execute();
  });
}
