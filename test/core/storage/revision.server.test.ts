// Requests share a read of the directory's revision, but never one that began before they arrived.
import { dirname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { importBuilt } from "../../support/in-process.mjs";
import { tempPath } from "../../support/server.ts";

const core = await importBuilt("core/storage/index", "core/storage/database", "features/accounts/install");

test("a request that arrives after a change sees it, though an earlier read is still under way", async () => {
  const store = await core.openStore({ folder: dirname(tempPath("store")) }, "a secret for this test");
  onTestFinished(() => store.close());
  await core.install(store, () => {});
  // The clock stands still, so all calls come in quick succession.
  const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 1000);
  onTestFinished(() => clock.mockRestore());
  const engine = core.engineOf(store);
  const revisionOf = async (directory) => (await directory).installation.revision;
  const before = await revisionOf(store.directory());

  // The answers are held back, as a slow network would hold them.
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const { readOften } = engine;
  const reads = vi.spyOn(engine, "readOften").mockImplementation(async (query) => {
    const rows = await readOften(query);
    await released;
    return rows;
  });
  const early = [store.directory(), store.directory(), store.directory()];
  await nextTurn();
  expect(reads).toHaveBeenCalledTimes(1);

  await engine.transaction((db) =>
    db
      .updateTable("installation")
      .set({ revision: before + 1 })
      .execute(),
  );
  const late = store.directory();
  await nextTurn();
  release();
  expect(await revisionOf(late)).toBe(before + 1);
  await Promise.all(early);
});
