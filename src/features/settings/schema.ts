import { z } from "zod";
import { entity, shape, string, type TypeOf } from "../../values/entities.ts";

export const Setting = entity(
  "Setting",
  "setting",
  shape(
    { key: string, description: string, scope: z.enum(["instance", "owner"]) },
    { value: z.unknown(), default: z.unknown(), owner: string },
  ),
);
export type Setting = TypeOf<typeof Setting>;
