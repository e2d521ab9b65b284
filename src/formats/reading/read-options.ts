import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import type { TypeCatalog } from "../../values/indicators/type-catalog.ts";
import type { AttributeCatalog } from "../../values/types/attribute-types.ts";
import type { DateOrder } from "./dates.ts";

export interface ReadOptions {
  types: TypeCatalog;
  /** Without it, only the built-in types are known. */
  attributeTypes?: AttributeCatalog;
  /** What a compressed file may grow to. */
  maxBytes: number;
  maxValueLength?: number;
  /** Names a group that the file does not name, and may say that its hashes are not those of files. It never decides the format. */
  fileName?: string;
  format?: string;
  /** Reads values as this type, and leaves out those of another. */
  type?: IndicatorType;
  /** The only columns to take values from, by name or by number from 1. */
  columns?: string[];
  encoding?: string;
  /** For a text that is mostly about something else, such as a README: in its prose, only defanged values count. */
  onlyDefanged?: boolean;
  dateOrder?: DateOrder;
  /** For a feed: the id of its owner, whose own values are skipped when they come back. An import is at first hand. */
  viaId?: string;
  /** Gives the plain text of each file, up to this many characters, in place of its indicators. */
  textLength?: number;
}
