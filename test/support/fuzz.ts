import fc from "fast-check";
import { TaxiiStatus } from "../../src/formats/taxii/protocol.ts";
import { Refusal } from "../../src/values/errors.ts";
import { casesOf } from "./run/full-run.ts";

// `npm run fuzz` gives each property FUZZ_SECONDS and a new seed. A failure prints it: repeat it with FUZZ_SEED.
const seconds = process.env.npm_lifecycle_event === "fuzz" && Number(process.env.FUZZ_SECONDS ?? 60);

export const isFuzzing = Boolean(seconds);

export const TIMEOUT = { timeout: seconds ? (seconds + 600) * 1000 : undefined };

export const check = (property, numRuns) =>
  fc.assert(
    property,
    seconds
      ? { numRuns: 1e9, interruptAfterTimeLimit: seconds * 1000, seed: Number(process.env.FUZZ_SEED ?? Date.now()) }
      : { numRuns: casesOf(numRuns), seed: 7 },
  );

/** The result, or undefined for a refusal. Any other error would be a 500, and is thrown. */
export async function unlessRefused(work) {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal || error instanceof TaxiiStatus) return undefined;
    throw error;
  }
}

const AWKWARD = [
  ..."\0\n\r\t \"'\\,;:|/.[]{}()<>=^!#%&*@-_",
  "\ud800",
  "\ufeff",
  "İ",
  "ß",
  "😀",
  "__proto__",
  "null",
  "1e999",
  "-1",
];

/** Text made of a parser's own words and of awkward characters. */
export const soup = (...words) =>
  fc
    .array(fc.oneof(fc.constantFrom(...words), fc.constantFrom(...words), fc.constantFrom(...AWKWARD)), {
      maxLength: 14,
    })
    .map((parts) => parts.join(""));

/** One of the samples, with a few stretches cut out, repeated or replaced. */
export function mutated(...samples) {
  const edit = fc.tuple(fc.nat(), fc.nat(12), fc.oneof(fc.constantFrom("", ...AWKWARD), fc.constant(undefined)));
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 4 })).map(([sample, edits]) =>
    edits.reduce((text, [place, length, replacement]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + (replacement ?? text.slice(at, at + length).repeat(2)) + text.slice(at + length);
    }, sample),
  );
}

/** One of the JSON samples, with one value somewhere inside it replaced by any other. */
export const misshapen = (...samples) =>
  fc.tuple(fc.constantFrom(...samples), fc.nat(), fc.jsonValue({ maxDepth: 2 })).map(([sample, place, other]) => {
    let count = 0;
    JSON.stringify(sample, (_, value) => ++count && value);
    let index = 0;
    return JSON.parse(JSON.stringify(sample, (_, value) => (index++ === place % count ? other : value)));
  });
