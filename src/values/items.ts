import type { IndicatorType } from "./indicators/indicator-types.ts";
import type { IndicatorValue } from "./indicators/indicator-value.ts";
import { quote } from "./text.ts";

export type ItemKind = "indicator" | "group" | "task" | "victim" | "victimAsset" | "adversaryAsset";

/** Identifies one item: an indicator by its value, or any item by its id. */
export type ItemRef =
  | {
      kind: "indicator";
      indicatorType: IndicatorType;
      value: IndicatorValue;
      /** Another spelling, which is meant if the reader sees no indicator with the value itself. */
      fallback?: IndicatorValue;
    }
  | { kind?: ItemKind; id: number; type?: string; parentId?: number };

export const describeRef = (ref: ItemRef) =>
  "id" in ref
    ? `${ref.type ?? ref.kind ?? "item"} with the id ${ref.id}`
    : `${ref.indicatorType.name} ${quote(ref.value.summary)}`;

/** The fields that belong to an item's type. */
export type ItemFields = Record<string, string | number | boolean | string[] | undefined>;

export const fieldsOf = ({ fields }: { fields: string | null }): ItemFields => (fields ? JSON.parse(fields) : {});

export function packFields(fields: ItemFields): string | null {
  const json = JSON.stringify(fields);
  return json === "{}" ? null : json;
}

export interface Page {
  start: number;
  limit: number;
}

/** `total` is counted only for the first page. */
export interface Paged<T> {
  total?: number;
  rows: T[];
}

export const pageOf = <T>(all: readonly T[], { start, limit }: Page): Paged<T> => ({
  total: start === 0 ? all.length : undefined,
  rows: all.slice(start, start + limit),
});

/** `Map.groupBy`, which Node.js 20 lacks. */
export function groupBy<T, K>(values: Iterable<T>, keyOf: (value: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const value of values) {
    const group = groups.get(keyOf(value));
    if (group) group.push(value);
    else groups.set(keyOf(value), [value]);
  }
  return groups;
}

/** The values in order, at most `size` of them at a time. */
export function* slicesOf<T>(values: readonly T[], size: number): Generator<T[]> {
  for (let at = 0; at < values.length; at += size) yield values.slice(at, at + size);
}
