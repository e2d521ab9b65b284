import { Host } from "../../values/indicators/indicator-types.ts";
import { type BlockListFormat, matchedAs, PLAIN_TEXT } from "./format.ts";

/** A hosts file. A connection to 0.0.0.0 fails at once. */
export const hosts: BlockListFormat = {
  title: "Hosts file",
  mediaType: PLAIN_TEXT,
  types: matchedAs({ exact: [Host] }),
  write: ({ summary }) => `0.0.0.0 ${summary}\n`,
};
