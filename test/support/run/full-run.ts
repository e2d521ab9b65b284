/** Whether FULL_TESTS is set, as it is in CI. It adds PostgreSQL and the longest sweeps to a run. */
export const isFullRun = !["", "0", undefined].includes(process.env.FULL_TESTS);
