import { type BlockListFormat, lineSeparatorIn, PLAIN_TEXT } from "./format.ts";

/** A value a line, and nothing else. */
export const plain: BlockListFormat = {
  title: "A value a line",
  mediaType: PLAIN_TEXT,
  obstacle: lineSeparatorIn,
  write: ({ type, summary, parts }) => `${type.anySlotIdentifies ? parts.filter(Boolean).join("\n") : summary}\n`,
};
