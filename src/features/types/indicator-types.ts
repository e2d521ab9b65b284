import type { Directory } from "../../core/access/index.ts";
import { type Actor, type AdminTx, administer, note, systemScope } from "../../core/access/index.ts";
import { storedValue } from "../../core/items/index.ts";
import { itemChunks } from "../../core/query/index.ts";
import { newId } from "../../db/rows.ts";
import { invalid, notFound } from "../../values/errors.ts";
import { given } from "../../values/fields.ts";
import { builtInTypes, type IndicatorType } from "../../values/indicators/indicator-types.ts";
import { type CustomTypeDefinition, customType } from "../../values/indicators/type-catalog.ts";
import { checkTypeDefinition } from "../../values/indicators/type-definitions.ts";
import { quote } from "../../values/text.ts";

export function indicatorTypeNamed({ types }: Directory, name: string): IndicatorType {
  const type = types.find(name);
  if (!type) throw notFound(`no indicator type ${quote(name)}. /v2/types/indicatorTypes lists them.`);
  return type;
}

async function findCustom(tx: AdminTx, name: string) {
  const type = indicatorTypeNamed(tx.directory, name);
  if (builtInTypes.includes(type)) throw invalid(`${type.name} is built in, and cannot be changed or removed.`);
  const { id, definition } = await tx.db
    .selectFrom("indicator_type")
    .selectAll()
    .where(tx.engine.jsonText("definition", "name"), "=", type.name)
    .executeTakeFirstOrThrow();
  note(tx, type.name);
  return { id, type, stored: JSON.parse(definition) as CustomTypeDefinition };
}

async function requireUnused({ db, directory }: AdminTx, { name }: IndicatorType, wish: string): Promise<void> {
  const counter = await db
    .selectFrom("counter")
    .select("owner_id")
    .where((eb) => eb.and([eb("kind", "=", "indicator"), eb("type", "=", name), eb("total", ">", 0)]))
    .executeTakeFirst();
  const owner = counter && directory.owners.get(counter.owner_id);
  if (owner) throw invalid(`Cannot ${wish}: ${quote(owner.name)} holds ${name} indicators. Delete them first.`);
  if (directory.exclusions.all.some(({ type }) => type === name)) {
    throw invalid(`Cannot ${wish}: the exclusion list holds a value of the type ${name}. Remove that first.`);
  }
}

/** A stored value that the pattern refused could no longer be named in a path. */
async function requireStoredValuesFit(tx: AdminTx, { name, slots: [slot] }: IndicatorType): Promise<void> {
  for (const owner of tx.directory.owners.values()) {
    const scope = { ...systemScope(tx.store, tx.directory, owner, tx.action), db: tx.db };
    for await (const items of itemChunks(scope, { kind: "indicator", type: name })) {
      if (items.every((item) => slot.normalise(storedValue(scope, item).parts[0] ?? ""))) continue;
      throw invalid(
        `Cannot change the pattern: ${quote(owner.name)} holds an indicator of the type ${name} that does not match it.`,
      );
    }
  }
}

export function addIndicatorType(actor: Actor, sent: CustomTypeDefinition): Promise<IndicatorType> {
  return administer(actor, async (tx) => {
    const definition = { ...sent, regex: sent.regex || undefined };
    checkTypeDefinition(definition, tx.directory.types.all);
    const row = { id: await newId(tx), definition: JSON.stringify(definition) };
    await tx.db.insertInto("indicator_type").values(row).execute();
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
    await tx.db.updateTable("indicator_type").set(row).where("id", "=", id).execute();
    return changed;
  });
}

/** Its tombstones stay, so that those who pull changes still learn of the deletions. */
export function removeIndicatorType(actor: Actor, name: string): Promise<void> {
  return administer(actor, async (tx) => {
    const { id, type } = await findCustom(tx, name);
    await requireUnused(tx, type, "remove the type");
    await tx.db.deleteFrom("indicator_type").where("id", "=", id).execute();
  });
}
