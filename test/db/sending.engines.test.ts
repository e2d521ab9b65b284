// A transaction may send a statement without waiting for it.
import { dirname } from "node:path";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { importBuilt } from "../support/in-process.mjs";
import { afterFile } from "../support/run/after-file.ts";
import { createDatabase, engine as name, tempPath } from "../support/server.ts";

const { openEngine } = await importBuilt("db/open");
const url = name === "postgres" ? await createDatabase() : undefined;
const engine = await openEngine({ url, folder: dirname(tempPath("data")) });
afterFile(() => engine.close());
await engine.transaction((db) => sql`create table sent (value integer primary key)`.execute(db));

const insert = (value) => sql`insert into sent values (${value})`;
const stored = async (db = engine.reads) =>
  (await sql`select value from sent order by value`.execute(db)).rows.map(({ value }) => value);
const sendAll = (statements) =>
  engine.transaction(async (db) => {
    for (const statement of statements) await engine.send(db, statement);
  });

test("what was sent is seen by the next query, and is committed", async () => {
  const seen = await engine.transaction(async (db) => {
    await engine.send(db, insert(1));
    return stored(db);
  });
  await sendAll([insert(2)]);
  expect([seen, await stored()]).toEqual([[1], [1, 2]]);
});

test("a statement that fails takes the whole transaction with it, and no other", async () => {
  await expect(sendAll([insert(10), insert(10), insert(11)])).rejects.toThrow(/unique/i);
  await sendAll([insert(12)]);
  expect((await stored()).filter((value) => value >= 10 && value < 20)).toEqual([12]);
});

test.runIf(name === "sqlite")("nothing commits alone after SQLite has rolled back by itself", async () => {
  const rollingBack = sql`insert or rollback into sent values (20)`;
  await expect(sendAll([insert(20), rollingBack, insert(21)])).rejects.toThrow(/unique/i);
  expect((await stored()).filter((value) => value >= 20)).toEqual([]);
});

test("no id is given twice, within a transaction or after it", async () => {
  const some = () =>
    engine.transaction(async (db) => [
      ...(await Promise.all([engine.newIds(db, 2), engine.newIds(db, 3)])).flat(),
      ...(await engine.newIds(db, 1)),
    ]);
  expect(new Set([...(await some()), ...(await some())]).size).toBe(12);
});
