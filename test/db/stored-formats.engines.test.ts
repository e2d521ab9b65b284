// What any release stored, this one reads. `npm run fixture` keeps the present format as a further fixture.

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { SCHEMA_VERSION } from "../../src/db/migrate.ts";
import { moveClock } from "../support/inside/tomorrow.ts";
import { startFeedHost } from "../support/peers/feed-host.ts";
import { isFullRun } from "../support/run/full-run.ts";
import { fillStore, readAll } from "../support/seeding/fill.ts";
import { engine, newServer, preload, Server, tempPath } from "../support/server.ts";

const RELEASED = fileURLToPath(new URL("../fixtures/stores/", import.meta.url));

async function writeFixture(folder) {
  const server = await new Server().start();
  const { targets } = await fillStore(server, await startFeedHost());
  const expected = { answers: await readAll(server, targets), admin: server.admin.credentials };
  await server.stop();
  rmSync(join(server.data, "tls.pem"));
  mkdirSync(folder);
  await server.cli("backup", join(folder, "backup"));
  const read = (name) => readFileSync(join(server.data, name));
  writeFileSync(join(folder, "threatkeep.db.gz"), gzipSync(read("threatkeep.db")));
  writeFileSync(
    join(folder, "expected.json.gz"),
    gzipSync(JSON.stringify({ ...expected, key: `${read("secret.key")}` })),
  );
  return folder;
}

const isSaving = process.env.npm_lifecycle_event === "fixture";
// The backup tests restore the present format too, so a short run leaves it to them.
const present = (isFullRun || isSaving) && (await writeFixture(tempPath("fixture")));
if (isSaving) {
  cpSync(present, join(RELEASED, `schema-${SCHEMA_VERSION}`), { recursive: true, force: false, errorOnExist: true });
}
const released = readdirSync(RELEASED).filter((name) => name.startsWith("schema-"));

describe.for([
  ...(present ? [["the present format", present]] : []),
  ...released.map((name) => [name, join(RELEASED, name)]),
])("%s", ([, folder]) => {
  const unpacked = (name) => gunzipSync(readFileSync(join(folder, name)));
  const { answers, admin, key } = JSON.parse(unpacked("expected.json.gz"));

  // The one difference that docs/upgrade.md names: an instance administrator now sees the names of observers too.
  const users = Object.entries(answers).find(([target]) => target.startsWith("/v2/admin/users?"))[1].data.user;
  for (const observer of Object.values(answers).flatMap(({ data }) =>
    [data?.indicator ?? []].flat().flatMap((one) => one.userObservedList ?? []),
  )) {
    observer.userName = users.find(({ pseudonym }) => pseudonym === observer.userName)?.userName ?? observer.userName;
  }

  // Settings and built-in types are added, and settings are reworded, so those that were stored are compared by name.
  function valuesIn({ data }) {
    if (data?.setting?.map) return Object.fromEntries(data.setting.map(({ key, value }) => [key, value]));
    if (data?.associationType?.map) return Object.fromEntries(data.associationType.map((type) => [type.name, type]));
  }
  const withSettings = (all) =>
    Object.fromEntries(Object.entries(all).map(([target, answer]) => [target, valuesIn(answer) ?? answer]));

  const audits = Object.values(answers).flatMap(({ data }) => data?.audit ?? []);
  const lastWrite = Math.max(...audits.map(({ time }) => Date.parse(time)));

  /** A later release may add fields to an answer, and nothing else. */
  async function expectWhole(server) {
    // On any later day the server would rightly run its nightly report, which adds to the audit trail.
    if (folder !== present) moveClock(server, lastWrite + 60_000 - Date.now());
    await server.start();
    expect(Object.keys(answers).length).toBeGreaterThan(300);
    expect(await server.admin.count("/v2/search?q=described")).toBeGreaterThan(10);
    expect(withSettings(await readAll(server, Object.keys(answers)))).toMatchObject(withSettings(answers));
    expect(await server.cli("doctor")).toMatchObject({ ok: true });
    await server.admin.host("written-after-the-upgrade.example");
    await server.stop();
  }

  test("its backup restores", async () => {
    const server = await newServer();
    await server.cli("restore", join(folder, "backup"));
    await expectWhole(server);
  });

  if (engine === "sqlite") {
    test("its data folder opens, also after a kill in the middle of its upgrade", async () => {
      const server = new Server();
      mkdirSync(server.data);
      const files = {
        "threatkeep.db": unpacked("threatkeep.db.gz"),
        "secret.key": key,
        "admin.json": JSON.stringify(admin),
      };
      for (const [name, content] of Object.entries(files)) writeFileSync(join(server.data, name), content);
      if (folder !== present) {
        const env = { NODE_OPTIONS: preload("die-in-migration"), DIE_BEFORE: "^\\s*insert into migration" };
        const dying = new Server({ data: server.data, env });
        await expect(dying.start()).rejects.toThrow(/upgrading to stored format \d+: started/);
        expect(dying.process.signalCode).toBe("SIGKILL");
      }
      await expectWhole(server);
    });
  }
});
