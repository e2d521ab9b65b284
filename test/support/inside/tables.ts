// Every row of a test server's database, read without the product's help.

async function tableNames(server) {
  const rows = await server.sql(
    server.env.THREATKEEP_DATABASE_URL
      ? "select tablename as name from pg_tables where schemaname = 'public'"
      : "select name from sqlite_schema where type = 'table' and name not in ('id_sequence', 'sqlite_stat1', 'sqlite_stat4')",
  );
  // The search index is worked out from the other tables, in the background.
  return rows
    .map(({ name }) => name)
    .filter((name) => !name.startsWith("search_"))
    .sort();
}

const asLine = (row) =>
  JSON.stringify(row, function (key, value) {
    return Buffer.isBuffer(this[key]) ? this[key].toString("base64") : value;
  });

/** By table, each row as a line of JSON, sorted. */
export async function readTables(server, { except = [] } = {}) {
  const names = (await tableNames(server)).filter((name) => !except.includes(name));
  const rows = await server.sqlEach(names.map((name) => `select * from ${name}`));
  return Object.fromEntries(names.map((name, index) => [name, rows[index].map(asLine).sort()]));
}
