import { Cidr } from "../../values/indicators/indicator-types.ts";
import { mispTypesOf } from "../misp/writing/indicator-values.ts";
import { type BlockListFormat, matchedAs } from "./format.ts";

/** It is a folder of files, which `features/block-lists/misp-feed` writes. */
export const mispFeed: BlockListFormat = {
  title: "MISP feed",
  mediaType: "application/json; charset=utf-8",
  types: matchedAs({ block: [Cidr] }),
  otherTypes: "exact",
  obstacle: ({ type }) => (mispTypesOf(type).includes("other") ? `has no type for a ${type.name}` : undefined),
};
