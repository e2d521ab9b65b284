// A worker loads the modules of test/support once and keeps them for all of its files, so an `afterAll` at the top
// of one would run after the first file only. They register their cleaning up here instead.
const pending = [];

/** Runs `cleanUp` once, when the present test file has ended. */
export const afterFile = (cleanUp) => pending.push(cleanUp);

export async function endFile() {
  for (const cleanUp of pending.splice(0).reverse()) await cleanUp();
}
