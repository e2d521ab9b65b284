// Loaded into a server and its threads. While the file PLANS_FILE exists, each statement adds a line to it with the
// plan that the database gives for it, on the same connection and with the same values.
import { appendFileSync, existsSync } from "node:fs";
import Database from "better-sqlite3";
import pg from "pg";

const file = process.env.PLANS_FILE;
const isWanted = (sql) => /^\s*(select|with|update|delete)\b/i.test(sql) && existsSync(file);
const record = (sql, steps) => appendFileSync(file, `${JSON.stringify({ sql, plan: steps.join("\n") })}\n`);

const { prepare } = Database.prototype;
Database.prototype.prepare = function (sql) {
  const statement = prepare.call(this, sql);
  for (const method of ["all", "run"]) {
    const original = statement[method];
    statement[method] = (...values) => {
      if (isWanted(sql)) {
        const steps = prepare.call(this, `explain query plan ${sql}`).all(...values);
        record(
          sql,
          steps.map(({ detail }) => detail),
        );
      }
      return original.apply(statement, values);
    };
  }
  return statement;
};

const { query } = pg.Client.prototype;
pg.Client.prototype.query = function (statement, values, ...rest) {
  const send = () => query.call(this, statement, values, ...rest);
  const sql = statement.text ?? statement;
  if (typeof sql !== "string" || !isWanted(sql)) return send();
  return query.call(this, `explain (costs off) ${sql}`, values).then(({ rows }) => {
    record(
      sql,
      rows.map((row) => row["QUERY PLAN"]),
    );
    return send();
  });
};
