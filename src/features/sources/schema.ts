import { entity, shape, string, type TypeOf } from "../../values/entities.ts";

/** `lifetime` is a duration such as 30d. */
export const Ageing = entity("Ageing", "ageing", shape({ type: string, lifetime: string }));
export type Ageing = TypeOf<typeof Ageing>;
