// Checks that ten times the input takes about ten times as long. Only `npm run fuzz` measures that.
import { isFuzzing, unlessRefused } from "./fuzz.ts";

/** In characters. Outside `npm run fuzz`, the inputs are tiny and are only read. */
const SIZE = isFuzzing ? Number(process.env.FUZZ_SIZE ?? 20_000) : 30;
/** Linear work grows by 10, and quadratic work by 100. */
const MOST_GROWTH = 30;
/** Shorter times are mostly noise. */
const LEAST_MILLISECONDS = 150;

async function cpuMilliseconds(parse, input) {
  const before = process.cpuUsage();
  await unlessRefused(() => parse(input));
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** `inputOf` makes an input of about a given length. Gives nothing if all is well, and otherwise the two times. */
export async function excessGrowth(parse, inputOf) {
  const timeAt = (times) => cpuMilliseconds(parse, inputOf(times * SIZE));
  const long = await timeAt(10);
  if (!isFuzzing || long < LEAST_MILLISECONDS) return undefined;
  const short = await timeAt(1);
  if (long < MOST_GROWTH * short) return undefined;
  // A chance delay, or a small input that was taken for another format, does not show again at twice the size.
  if (long < 5000 && (await timeAt(20)) < 2.8 * long) return undefined;
  return `${Math.round(short)} ms, and ${Math.round(long)} ms at ten times the size`;
}

/** The unit, repeated to about that length. Each § in it becomes the number of the repeat. */
export const runOf = (unit, length) =>
  Array.from({ length: Math.ceil(length / unit.length) }, (_, index) => unit.replaceAll("§", index)).join("");

/** A template's inputs: what stands between « and » is repeated. */
export const grown = (template) => (length) => template.replace(/«(.+?)»/gs, (_, unit) => runOf(unit, length));
