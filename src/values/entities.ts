// An entity is something that the API answers with. Its one schema types the handlers' answers, and gives
// the OpenAPI text and the types of the client and the console. Answers are never parsed with it.
import { z } from "zod";

export const string = z.string();
export const strings = z.array(string);
export const int = z.number().meta({ type: "integer" });
export const number = z.number();
export const boolean = z.boolean();
export const dateTime = z.string().meta({ format: "date-time" });
export const flagAsText = z.enum(["true", "false"]);

export const asText = (flag: boolean): z.output<typeof flagAsText> => (flag ? "true" : "false");

type NoFields = Record<never, never>;
type Optional<Fields extends z.ZodRawShape> = { [Name in keyof Fields]: z.ZodOptional<Fields[Name]> };

/** An object with the fields that it always has, and those that it may have. */
export function shape<Always extends z.ZodRawShape, Sometimes extends z.ZodRawShape = NoFields>(
  always: Always,
  sometimes?: Sometimes,
) {
  const optional = z.object(sometimes ?? {}).partial().shape;
  return z.object({ ...always, ...optional } as Always & Optional<Sometimes>);
}

/** Several fields with the same schema, such as `all(string, "name", "type")`. */
export const all = <Schema extends z.ZodType, Name extends string>(schema: Schema, ...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, schema])) as Record<Name, Schema>;

/** The TypeScript type of an entity: `type Feed = TypeOf<typeof Feed>`. */
export type TypeOf<Described extends { schema: z.ZodType }> = z.output<Described["schema"]>;

/** The type of the `data` in which an entity arrives. */
export type ResultOf<Described extends { result?: unknown }> = NonNullable<Described["result"]>;

/** An answer whose `data` holds one entity or a list of them. */
export interface DataAnswer<Result = unknown, Schema extends z.ZodType = z.ZodType> {
  kind: "single" | "list";
  /** The entity's name in the OpenAPI document. */
  name: string;
  schema: Schema;
  /** The keys that may hold it in `data`. Undefined if they cannot be listed. */
  keys?: readonly string[];
  /** The other fields that `data` may hold. */
  beside?: z.ZodRawShape;
  /** Never set. It tells the compiler what a handler must return. */
  result?: Result;
}

/** An answer that the handler builds completely, because it does not have the usual envelope. */
export interface WholeBody<Result = unknown, Schema extends z.ZodType = z.ZodType> {
  kind: "body";
  name: string;
  schema: Schema;
  result?: Result;
}

/** A route gives `Feed` as its `returns` for one feed, and `Feed.list` for a list. */
export interface Entity<Schema extends z.ZodType, Single, List> extends DataAnswer<Single, Schema> {
  list: DataAnswer<List, Schema>;
}

function describe<Schema extends z.ZodType, Single, List>(
  parts: Omit<DataAnswer<never, Schema>, "kind">,
): Entity<Schema, Single, List> {
  return { kind: "single", ...parts, list: { kind: "list", ...parts } };
}

type Data<Key extends string, Held, Beside extends z.ZodRawShape> = Record<Key, Held> & {
  [Name in keyof Beside]?: z.output<Beside[Name]>;
};

/** An entity that is always under the same key of `data`. */
export const entity = <Key extends string, Schema extends z.ZodType, Beside extends z.ZodRawShape = NoFields>(
  name: string,
  key: Key,
  schema: Schema,
  beside?: Beside,
): Entity<
  Schema,
  Data<Key, z.output<Schema>, Beside>,
  Data<Key, z.output<Schema>[], Beside> & { resultCount?: number }
> => describe({ name, schema, keys: [key], beside });

export type ItemData<Item> = Record<string, Item>;
/** The number is `resultCount`. */
export type ItemListData<Item> = Record<string, Item[] | number | undefined>;

/** An item, whose key depends on its type, such as `host` or `incident`. */
export const itemEntity = <Schema extends z.ZodType>(
  name: string,
  keys: readonly string[] | undefined,
  schema: Schema,
): Entity<Schema, ItemData<z.output<Schema>>, ItemListData<z.output<Schema>>> => describe({ name, schema, keys });

export const wholeBody = <Schema extends z.ZodType>(
  name: string,
  schema: Schema,
): WholeBody<z.output<Schema>, Schema> => ({ kind: "body", name, schema });

/** For the schema of a whole body that reports success. */
export const succeeded = { status: z.literal("Success") };
