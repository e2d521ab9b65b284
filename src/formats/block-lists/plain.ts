import { type BlockListFormat, lineSeparatorIn, PLAIN_TEXT } from "./format.ts";

/** One value on each line, and nothing else. */
export const plain: BlockListFormat = {
  title: "One value per line",
  mediaType: PLAIN_TEXT,
  obstacle: lineSeparatorIn,
  write: ({ type, summary, parts }) => `${type.anySlotIdentifies ? parts.filter(Boolean).join("\n") : summary}\n`,
};
