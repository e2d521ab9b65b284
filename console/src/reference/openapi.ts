// The parts of an OpenAPI document that the reference shows.
export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown[];
  const?: unknown;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

export interface Parameter {
  $ref?: string;
  name: string;
  in: string;
  required?: boolean;
  description?: string;
  schema?: Schema;
}

export interface Payload {
  $ref?: string;
  description?: string;
  content?: Record<string, { schema?: Schema }>;
}

export interface Operation {
  summary?: string;
  description?: string;
  tags?: string[];
  parameters?: Parameter[];
  requestBody?: Payload;
  responses?: Record<string, Payload>;
}

export interface OpenApi {
  info: { version: string; description?: string };
  paths: Record<string, Record<string, Operation>>;
}

export type Endpoint = Operation & { method: string; path: string; topic: string };

export const endpointsOf = ({ paths }: OpenApi): Endpoint[] =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      path,
      method: method.toUpperCase(),
      topic: operation.tags?.[0] ?? "Other",
    })),
  );

export function resolve<T extends { $ref?: string }>(document: OpenApi, node: T): T {
  const target = node.$ref
    ?.split("/")
    .slice(1)
    .reduce<unknown>((parent, key) => Object(parent)[key], document);
  return target ? resolve(document, target as T) : node;
}

export function typeName(schema: Schema = {}): string {
  const choices = schema.anyOf ?? schema.oneOf;
  if (schema.$ref) return schema.$ref.split("/").at(-1) ?? "";
  if (choices)
    return choices
      .map(typeName)
      .filter((name) => name !== "null")
      .join(" | ");
  if (schema.enum || schema.const !== undefined)
    return (schema.enum ?? [schema.const]).map((value) => JSON.stringify(value)).join(" | ");
  if (schema.items) return `${typeName(schema.items)}[]`;
  return schema.format ?? [schema.type ?? "any"].flat().join(" | ");
}

export interface FieldRow {
  name: string;
  type: string;
  required?: boolean;
  description?: string;
  depth: number;
}

const DEEPEST = 2;

/** A schema's fields, and theirs beneath them. */
export function fieldRows(document: OpenApi, given: Schema = {}, depth = 0): FieldRow[] {
  const { items, allOf = [], properties = {}, required = [] } = resolve(document, given);
  if (items) return fieldRows(document, items, depth);
  const own = Object.entries(properties).flatMap(([name, schema]) => [
    { name, depth, type: typeName(schema), required: required.includes(name), description: schema.description },
    ...(depth < DEEPEST ? fieldRows(document, schema, depth + 1) : []),
  ]);
  return [...allOf.flatMap((part) => fieldRows(document, part, depth)), ...own];
}
