// A family is one kind of item as the API shows it. Lists, metadata and associations are written
// once, against this interface, and their routes are made for each family.

import type { z } from "zod";
import type { Condition } from "../../../core/access/index.ts";
import { deleteItem, requireWithin, scopeHolding } from "../../../core/items/index.ts";
import type { Listing } from "../../../core/query/index.ts";
import {
  type Call,
  filterFields,
  type ItemQuery,
  includeFields,
  itemQuery,
  type Locate,
  type Narrowing,
  type Params,
  pageFields,
  pageFrom,
  param,
  type Route,
  readId,
  route,
  type SlicedList,
} from "../../../core/routes/index.ts";
import type { DataAnswer, ItemData, ItemListData } from "../../../values/entities.ts";
import { allOptional, object, oneOf, time } from "../../../values/fields.ts";
import type { ItemKind, ItemRef } from "../../../values/items.ts";
import { isFromSdk } from "../dialect.ts";
import type * as schema from "../schema/index.ts";

export const listQuery = object({
  ...pageFields,
  ...filterFields,
  ...includeFields,
  ...allOptional({ modifiedSince: time, order: oneOf(["oldest", "newest"]) }),
});
export type ListQuery = z.output<typeof listQuery>;

export const listingFrom = (query: ListQuery): Listing => ({
  ...pageFrom(query),
  newestFirst: query.order === "newest",
});

export interface Family<View extends schema.Item = schema.Item> {
  kind: ItemKind;
  /** Its word in a path. */
  segment: string;
  /** What a route's summary calls one item, such as "indicator". */
  noun: string;
  entity: DataAnswer<ItemData<View>> & { list: DataAnswer<ItemListData<View>> };
  /** The names of its path parameters. A family of one type has no `typeParam`. */
  typeParam?: string;
  keyParam: string;
  ref(call: Call, type: string | undefined, key: string): ItemRef;
  /** `within` narrows the list, for example to the items that are associated with another. */
  list(
    call: Call<ListQuery>,
    type: string | undefined,
    within?: Condition,
  ): Promise<ItemListData<View> | SlicedList<ItemListData<View>>>;
  read(call: Call<ItemQuery>, ref: ItemRef): Promise<ItemData<View>>;
}

/** A family at one place in a path. */
export interface Place {
  family: Family;
  /** The paths of the whole family, of one type in it, and of one item. */
  paths: { all: string; typed?: string; one: string };
  type(params: Params): string | undefined;
  ref(call: Call): ItemRef;
  locate?: Locate;
}

/** When a path names two items, `prefix` gives the parameters of the second their own names. */
export function placeOf(family: Family, prefix = ""): Place {
  const rename = (name: string) => (prefix ? prefix + name.charAt(0).toUpperCase() + name.slice(1) : name);
  const [typeParam, keyParam] = [family.typeParam && rename(family.typeParam), rename(family.keyParam)];
  const all = `/${family.segment}`;
  const typed = typeParam && `${all}/:${typeParam}`;
  const type = (params: Params) => typeParam && param(params, typeParam);
  return {
    family,
    paths: { all, typed, one: `${typed ?? all}/:${keyParam}` },
    type,
    ref: (call) => family.ref(call, type(call.params), param(call.params, keyParam)),
    // The SDKs leave out the owner in many calls by id. An indicator is named by its value, which is not an id.
    async locate(caller, params, request) {
      const id = readId(param(params, keyParam));
      if (!isFromSdk(request) || family.kind === "indicator" || id === undefined) return undefined;
      return scopeHolding(caller, { kind: family.kind, id });
    },
  };
}

/** The routes that read the whole family, one type in it, and one item. */
export function readRoutes(place: Place, narrowing?: Narrowing): Route[] {
  const { family, paths } = place;
  const { path = "", words = "", locate } = narrowing ?? {};
  const list = (depth: string, isTyped: boolean) =>
    route({
      method: "GET",
      path: path + depth,
      summary: `List the ${family.noun}s${isTyped ? " of one type" : ""} ${words}`.trim(),
      query: listQuery,
      returns: family.entity.list,
      locate,
      handle: async (call) =>
        family.list(call, isTyped ? place.type(call.params) : undefined, await narrowing?.within(call)),
    });
  const one = route({
    method: "GET",
    path: path + paths.one,
    summary: `Read one ${family.noun} ${words}`.trim(),
    query: itemQuery,
    returns: family.entity,
    locate: narrowing ? locate : place.locate,
    async handle(call) {
      const ref = place.ref(call);
      if (narrowing) await requireWithin(call.scope, ref, await narrowing.within(call));
      return family.read(call, ref);
    },
  });
  return [list(paths.all, false), ...(paths.typed ? [list(paths.typed, true)] : []), one];
}

export const deleteRoute = (place: Place) =>
  route({
    method: "DELETE",
    path: place.paths.one,
    action: `Delete the ${place.family.noun}`,
    locate: place.locate,
    handle: (call) => deleteItem(call.scope, place.ref(call)),
  });
