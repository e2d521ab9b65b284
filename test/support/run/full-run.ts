/** Whether FULL_TESTS is set, as it is in CI. It adds PostgreSQL and the longest sweeps to a run. */
export const isFullRun = !["", "0", undefined].includes(process.env.FULL_TESTS);

/** The whole list in a full run, and otherwise one entry in every `step`, starting with the one at `first`. */
export const sampled = (list, step, first = 0) => list.filter((_, index) => isFullRun || index % step === first);

/** How many cases a property tries: all of them in a full run, and otherwise a third. */
export const casesOf = (all) => (isFullRun ? all : Math.ceil(all / 3));
