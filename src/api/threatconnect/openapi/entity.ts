// How an answer's entities are described. A route's `returns` names one of them.
import { z } from "zod";

export interface Entity {
  schema: z.ZodType;
  /** Its keys in `data`. Without any, the key depends on the item's type. */
  keys?: readonly string[];
  /** What else `data` may hold. */
  beside?: z.ZodRawShape;
  /** The schema is that of the whole body, which has no envelope or one of its own. */
  isWholeBody?: boolean;
}

export const { string, int, number, boolean } = {
  string: z.string(),
  int: z.number().meta({ type: "integer" }),
  number: z.number(),
  boolean: z.boolean(),
};
export const dateTime = z.string().meta({ format: "date-time" });
export const flagAsText = z.enum(["true", "false"]);

/** An object with the fields that it always has, and those that it may have. */
export const shape = (always: z.ZodRawShape, sometimes: z.ZodRawShape = {}) =>
  z.object({ ...always, ...z.object(sometimes).partial().shape });

export const keyed = (key: string, always: z.ZodRawShape, sometimes?: z.ZodRawShape): Entity => ({
  schema: shape(always, sometimes),
  keys: [key],
});

export const wholeBody = (schema: z.ZodType): Entity => ({ schema, isWholeBody: true });

/** Fields of one kind, such as `all(string, "name", "type")`. */
export const all = (schema: z.ZodType, ...names: string[]) => Object.fromEntries(names.map((name) => [name, schema]));
