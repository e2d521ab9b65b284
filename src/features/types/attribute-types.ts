import type { Actor, Directory } from "../../core/access/index.ts";
import { type AdminTx, administer, note, noteChanges } from "../../core/access/index.ts";
import { someAttribute } from "../../core/items/index.ts";
import { newId, tables } from "../../core/storage/index.ts";
import { attempt, invalid, notFound, Refusal } from "../../values/errors.ts";
import { given } from "../../values/fields.ts";
import { quote } from "../../values/text.ts";
import { MAX_ATTRIBUTE_LENGTH } from "../../values/types/attribute-length.ts";
import {
  AttributeCatalog,
  type AttributeType,
  CUSTOM_ATTRIBUTE_TYPE_IDS,
  ruleMatcher,
} from "../../values/types/attribute-types.ts";

type Changes = Partial<Omit<AttributeType, "id" | "system">>;

export function attributeTypeNamed({ attributeTypes }: Directory, name: string): AttributeType {
  const type = attributeTypes.find(name);
  if (!type) throw notFound(`no attribute type ${quote(name)}. /v2/types/attributeTypes lists them.`);
  return type;
}

function findCustom(tx: AdminTx, name: string): AttributeType {
  const type = attributeTypeNamed(tx.directory, name);
  if (type.system) throw invalid(`${type.name} is built in, and cannot be changed or removed.`);
  return type;
}

function withChanges(tx: AdminTx, before: AttributeType, changes: Changes): AttributeType {
  const type = { ...before, ...given(changes) };
  const holder = tx.directory.attributeTypes.find(type.name);
  if (holder && holder.id !== type.id) throw invalid(`There is an attribute type ${quote(holder.name)} already.`);
  if (type.validationRule?.text.trim()) ruleMatcher(type.validationRule);
  else delete type.validationRule;
  note(tx, type.name);
  return type;
}

const toRow = ({ id, system: _system, ...definition }: AttributeType) => ({
  id: id - CUSTOM_ATTRIBUTE_TYPE_IDS,
  definition: JSON.stringify(definition),
});

async function requireUnused(tx: AdminTx, { name }: AttributeType, verb: string): Promise<void> {
  if (await someAttribute(tx, name, () => true)) {
    throw invalid(`Cannot ${verb} ${quote(name)}: there are attributes of that type. Delete them first.`);
  }
}

async function requireStoredValuesFit(tx: AdminTx, type: AttributeType): Promise<void> {
  const catalog = new AttributeCatalog([type]);
  const isRefused = (value: string) => attempt(() => catalog.check(type.name, value)) instanceof Refusal;
  if (await someAttribute(tx, type.name, isRefused)) {
    throw invalid(`Cannot change ${quote(type.name)}: a stored attribute would break the new rule or length.`);
  }
}

export function addAttributeType(actor: Actor, fields: Changes & { name: string }): Promise<AttributeType> {
  return administer(actor, async (tx) => {
    const id = (await newId(tx)) + CUSTOM_ATTRIBUTE_TYPE_IDS;
    const defaults = { description: "", system: false, allowMarkdown: false, maxLength: MAX_ATTRIBUTE_LENGTH };
    const type = withChanges(tx, { id, name: fields.name, ...defaults }, fields);
    await tables(tx).insertInto("attribute_type").values(toRow(type)).execute();
    return type;
  });
}

export function changeAttributeType(actor: Actor, name: string, changes: Changes): Promise<AttributeType> {
  return administer(actor, async (tx) => {
    const before = findCustom(tx, name);
    const type = withChanges(tx, before, changes);
    if (type.name !== before.name) await requireUnused(tx, before, "rename");
    else if (changes.validationRule || type.maxLength < before.maxLength) await requireStoredValuesFit(tx, type);
    noteChanges(tx, type.name, before, type);
    const { id, definition } = toRow(type);
    await tables(tx).updateTable("attribute_type").set({ definition }).where("id", "=", id).execute();
    return type;
  });
}

export function removeAttributeType(actor: Actor, name: string): Promise<void> {
  return administer(actor, async (tx) => {
    const type = findCustom(tx, name);
    await requireUnused(tx, type, "remove");
    await tables(tx).deleteFrom("attribute_type").where("id", "=", toRow(type).id).execute();
    note(tx, type.name);
  });
}
