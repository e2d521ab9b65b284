// What the machine does with nothing in the way. The product is measured as a share of these, so
// that the targets hold on any hardware.
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { signature } from "../dist/client/index.js";

const COMMIT_EVERY = 2500;

/** Stores the batch files with no checks, no metadata beyond theirs, and one index. */
export function loadBareSqlite(path, files) {
  const db = new Database(path);
  for (const pragma of ["journal_mode = wal", "synchronous = full", "wal_autocheckpoint = 20000"]) db.pragma(pragma);
  db.exec(`create table value (id integer primary key, type text, summary text, rating real, confidence integer);
    create unique index value_by_summary on value (type, summary);
    create table description (id integer primary key, text text);
    create table tag (id integer, name text, primary key (id, name)) without rowid`);
  const addValue = db.prepare("insert into value values (null, @type, @summary, @rating, @confidence)");
  const [addDescription, addTag] = ["description", "tag"].map((table) =>
    db.prepare(`insert into ${table} values (?, ?)`),
  );
  const commit = db.transaction((records) => {
    for (const record of records) {
      const id = addValue.run(record).lastInsertRowid;
      addDescription.run(id, record.description);
      for (const { name } of record.tag) addTag.run(id, name);
    }
  });
  for (const file of files) {
    for (const records = JSON.parse(gunzipSync(file)); records.length > 0; ) commit(records.splice(0, COMMIT_EVERY));
  }
  db.close();
}

/** A process that checks a signature and reads one row of that store for each request. */
export async function startBareHttps(options) {
  const child = fork(fileURLToPath(import.meta.url), [JSON.stringify(options)]);
  const [port] = await once(child, "message");
  return { url: `https://127.0.0.1:${port}`, stop: () => child.kill() };
}

if (process.send && process.argv[1] === fileURLToPath(import.meta.url)) {
  const { path, pemFile, secretKey } = JSON.parse(process.argv[2]);
  const select = new Database(path).prepare("select * from value where type = 'Host' and summary = ?");
  const pem = readFileSync(pemFile);
  const server = createServer({ cert: pem, key: pem }, ({ url, method, headers }, response) => {
    const isSigned = headers.authorization.endsWith(`:${signature(secretKey, url, method, headers.timestamp)}`);
    const host = isSigned && select.get(url.slice(url.lastIndexOf("/") + 1));
    response
      .writeHead(host ? 200 : 403, { "content-type": "application/json" })
      .end(JSON.stringify({ data: { host } }));
  });
  server.listen(0, "127.0.0.1", () => process.send(server.address().port));
  process.on("disconnect", () => process.exit());
}
