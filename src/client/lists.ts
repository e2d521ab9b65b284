// The answers of lookups, changes, warning lists and block lists.

import type * as api from "../api/threatconnect/schema/index.ts";
import type * as lists from "../features/block-lists/schema.ts";
import type * as lookup from "../features/lookup/schema.ts";
import type { ResultOf } from "../values/entities.ts";
import type { Indicator } from "./types.ts";
import type { Widened } from "./widened.ts";

export type { HeldValue, ListEvent, ListMember, ListPreview, ListRemoval } from "../features/block-lists/schema.ts";
export type { Exclusion } from "../features/exclusions/schema.ts";
export type { LookupMatch } from "../features/lookup/schema.ts";
export type { WarningList } from "../features/warning-lists/schema.ts";

/** The server always sends these fields, but the first release did not have them. */
type Later<Answer, Field extends keyof Answer> = Widened<Answer, Partial<Pick<Answer, Field>>>;

export type BlockList = Later<lists.BlockList, "carve" | "ignoreWarnings" | "allowed" | "taxii">;
export type Explanation = Later<lists.Explanation, "coveredBy">;

/** The server gives each value back as it was sent, and this client sends only text. */
export interface Lookup extends lookup.Lookup {
  value: string;
}

export type Change = ({ action: "upsert" } & Indicator) | Extract<api.Change, { action: "delete" }>;

export type ChangePage = { change: Change[] } & Required<Pick<ResultOf<typeof api.Change.list>, "cursor" | "more">>;
