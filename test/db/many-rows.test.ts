// A query with the hint for many rows must give exactly what it gives without it.
import { afterAll, expect, test } from "vitest";
import { MANY_ROWS } from "../../src/db/many-rows.ts";
import { SqliteConnection } from "../../src/db/sqlite/connection.ts";

const connection = new SqliteConnection({ file: ":memory:", readonly: false, cacheMegabytes: 1 });
afterAll(() => connection.close());

const TEXTS = ["", '"\\/', "[1]", '{"a":1}', "null", "12", "\0\u0001\n\u007f\u2028", "é日本🦠"];
const NUMBERS = [0, -1, 3, 0.1 + 0.2, 4.35, 10 / 3, 1e-7, 5e-324, 1e300, Number.MAX_SAFE_INTEGER];
connection.run("create table cell (id integer primary key, value)", []);
for (const value of [null, ...TEXTS, ...NUMBERS]) connection.run("insert into cell (value) values (?)", [value]);

test.each([
  "select id, value from cell where id > ? order by id desc",
  "select value, id as value from cell where id > ? order by value limit 12",
  "select json_array(value) as list, (select json_object('id', id)) as object from cell where id > ?",
  "select id from cell where id < ?",
])("%s", (query) => {
  const plain = connection.run(query, [0]);
  const hinted = connection.run(`${query} ${MANY_ROWS}`, [0]);
  expect({ ...hinted, rows: JSON.parse(String(hinted.rows)) }).toEqual(plain);
});
