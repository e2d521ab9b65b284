import { expect, test } from "vitest";
import { joinPacked, packEntry, unpackEntries } from "../../../src/features/imports/reading/packing.ts";
import { TypeCatalog } from "../../../src/values/indicators/type-catalog.ts";
import { read } from "../../support/read.ts";
import { JSON_SAMPLES, TEXT_SAMPLES } from "../../support/seeding/samples.ts";

const SAMPLES = { ...JSON_SAMPLES, ...TEXT_SAMPLES };

test.each(Object.keys(SAMPLES))(
  "the entries of the %s sample come back from the spool as they were",
  async (format) => {
    const { entries } = await read(SAMPLES[format]);
    expect(entries).not.toEqual([]);
    expect(unpackEntries(joinPacked(entries.map(packEntry)), new TypeCatalog())).toEqual(entries);
  },
);
