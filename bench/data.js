// Invented indicators. Record n is always the same, and neighbours are far apart in any index.
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";

export const JOB_SIZE = 25_000;

const scramble = (n) => createHash("sha1").update(`indicator ${n}`).digest("hex");

// Multiplying by an odd number permutes the 32-bit integers, so no address repeats.
const address = (n) =>
  Buffer.from(Uint32Array.of(Math.imul(n, 0x2c1b3c6d)).buffer)
    .reverse()
    .join(".");

const SHAPES = [
  (n) => ["Host", `${scramble(n).slice(0, 16)}.example`],
  (n) => ["Address", address(n)],
  (n) => ["URL", `https://${scramble(n).slice(0, 12)}.example/login/${n}`],
  (n) => ["File", scramble(n)],
];

export const valueAt = (n) => SHAPES[n % SHAPES.length](n)[1];

/** One of the hosts among the first `count` records. */
export const anyHost = (count) => valueAt(Math.floor((Math.random() * count) / SHAPES.length) * SHAPES.length);

function recordAt(n) {
  const [type, summary] = SHAPES[n % SHAPES.length](n);
  const tag = [{ name: "benchmark" }, { name: `campaign ${n % 64}` }];
  return { type, summary, rating: n % 6, confidence: n % 100, description: "Reported by a sensor", tag };
}

export const range = (length, from = 0) => Array.from({ length }, (_, index) => from + index);

/** The gzipped file of one batch job. */
export const batchFile = (job) => gzipSync(JSON.stringify(range(JOB_SIZE, job * JOB_SIZE).map(recordAt)));
