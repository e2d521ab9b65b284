// What a request needs to change exactly what its sender means to, and to do so whole.

import { z } from "zod";
import { notFound } from "../../values/errors.ts";
import { flag, integer, object, optional, parse } from "../../values/fields.ts";
import type { ItemRef } from "../../values/items.ts";
import { visibleItems } from "../access/read-gate.ts";
import type { CallerScope } from "../access/scope.ts";
import { write } from "../access/write-gate.ts";
import { setLink } from "../items/associations.ts";
import { itemQuery } from "./queries.ts";
import type { Call } from "./route.ts";

/** The query of an update for which the specification requires some fields, whether they change or not. */
export const updateQuery = itemQuery.extend({
  partial: optional(flag).meta({ description: "The body may leave out the fields that an update otherwise requires." }),
});

/** A sender who has to repeat a field would undo a colleague's change to it, so `partial` waives this check. */
export function requireUnlessPartial({ query, sent }: Call<{ partial?: boolean }>, required: z.ZodRawShape): void {
  if (!query.partial) parse(object(required), sent);
}

/** Those of the fields that were sent as "", which clears a field. A null cannot, since clients send it for absent. */
export const clearedIn = <Name extends string>(sent: unknown, names: readonly Name[]) =>
  names.filter((name) => Object(sent)[name] === "");

/** The schema of a body in which these fields may be "". It reads them as absent, and `clearedIn` tells them apart. */
export const clearing = <T extends z.ZodType>(names: readonly string[], schema: T) =>
  z.preprocess((sent) => {
    const cleared = clearedIn(sent, names);
    return cleared.length === 0
      ? sent
      : { ...Object(sent), ...Object.fromEntries(cleared.map((name) => [name, null])) };
  }, schema);

export const createQuery = itemQuery.extend({
  linkTo: optional(integer(1)).meta({ description: "The id of a group, indicator or task to link the new item to." }),
});

/** Creates an item and, if the query asks for it, links it. Either both are done or neither. */
export function createLinked<T>(
  { scope, query: { linkTo } }: Call<{ linkTo?: number }>,
  create: (scope: CallerScope) => Promise<T>,
  refOf: (created: T) => ItemRef,
): Promise<T> {
  if (linkTo === undefined) return create(scope);
  return write(scope, async (tx) => {
    const other = await linkableItem(tx, linkTo);
    const created = await create(tx);
    await setLink(tx, refOf(created), other, true);
    return created;
  });
}

async function linkableItem(scope: CallerScope, id: number): Promise<ItemRef> {
  const item = await visibleItems(scope)
    .where("item.id", "=", id)
    .where("item.kind", "in", ["group", "indicator", "task"])
    .select("kind")
    .executeTakeFirst();
  if (!item) throw notFound(`no group, indicator or task with the id ${id} to link to.`);
  return { kind: item.kind, id };
}
