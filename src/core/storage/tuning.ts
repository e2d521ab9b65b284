// Sizes and times that the tests make smaller, to reach the same code with less work. They are not for operators.
import { SECOND } from "../../values/time.ts";

const defaults = {
  /** How many entries a job writes in one transaction. */
  chunkSize: 2500,
  /** How many records of a transaction are derived together, while the database stores those before them. */
  sliceSize: 500,
  /** How long a job stays with a node that has gone silent. */
  lease: 20 * SECOND,
  /** The unit of the waits before a job that has failed or crashed is tried again. */
  retryUnit: SECOND,
  /** How long a connection to PostgreSQL may be silent, or a read wait for a lock. */
  patience: 20 * SECOND,
  /** The N of scrypt, for new passwords. */
  passwordCost: 2 ** 14,
};

export const tuning: typeof defaults = { ...defaults, ...JSON.parse(process.env.THREATKEEP_TEST_TUNING || "{}") };
