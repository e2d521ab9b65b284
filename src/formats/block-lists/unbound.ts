// A configuration file for the resolver Unbound, with a local zone for each name.
import { Host } from "../../values/indicators/indicator-types.ts";
import { type BlockListFormat, matchedAs, PLAIN_TEXT } from "./format.ts";

const localZone = (name: string, type: string) => `local-zone: "${name}." ${type}\n`;

export const unbound: BlockListFormat = {
  title: "Unbound",
  mediaType: PLAIN_TEXT,
  types: matchedAs({ domain: [Host] }),
  // The nearest zone above a name decides, and zones have no wildcards.
  passThrough: {
    canPassNameAlone: false,
    write: (passed) => [...new Set(passed.map(({ name }) => localZone(name, "transparent")))].join(""),
  },
  header: () => "server:\n",
  write: ({ summary }) => localZone(summary, "always_nxdomain"),
};
