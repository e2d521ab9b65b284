// The types of the API's answers, from the server's schemas. Only types are imported, so the pages load none of it.
import type { Session } from "../../../src/api/console/schema.ts";
import type * as api from "../../../src/api/threatconnect/schema/index.ts";

export type {
  Attribute,
  Owner,
  SecurityLabel as Label,
  Tag,
  User as Person,
} from "../../../src/api/threatconnect/schema/index.ts";
export type { AttributeType } from "../../../src/features/types/schema.ts";
export type { Session };

export type Catalog = Session["catalog"];
export type Slot = Catalog["indicatorTypes"][number]["slots"][number];

/** An item of any kind. Which fields it has depends on its type. */
export interface ItemFields extends Partial<api.Indicator & api.Group & Omit<api.Task, "status"> & api.Victim> {
  id: number;
  [field: string]: unknown;
}
