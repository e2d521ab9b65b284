import { Cidr } from "../../values/indicators/indicator-types.ts";
import { type BlockListFormat, lineSeparatorIn, matchedAs, PLAIN_TEXT } from "./format.ts";

/** One value on each line, and nothing else. */
export const plain: BlockListFormat = {
  title: "One value per line",
  mediaType: PLAIN_TEXT,
  types: matchedAs({ block: [Cidr] }),
  otherTypes: "exact",
  obstacle: lineSeparatorIn,
  write: ({ type, summary, parts }) => `${type.anySlotIdentifies ? parts.filter(Boolean).join("\n") : summary}\n`,
};
