import { once } from "node:events";
import { vi } from "vitest";
import { afterFile } from "../run/after-file.ts";
import { engine, newServer, preload } from "../server.ts";

/** A function of this name comes before PostgreSQL's own once its schema is first on the search path. */
const postgresClock = (ahead) => `create or replace function public.clock_timestamp() returns timestamptz
  language sql as $$ select pg_catalog.clock_timestamp() + interval '${ahead} milliseconds' $$`;

/** A server, and `setClock(ahead)`, which puts its clock, its database's and the test's that far from the true time. */
export async function serverWithClock(env) {
  const server = await newServer({ ...env, NODE_OPTIONS: preload("stepping-clock") });
  if (engine === "postgres") {
    const name = new URL(server.env.THREATKEEP_DATABASE_URL).pathname.slice(1);
    await server.sql(`${postgresClock(0)}; alter database ${name} set search_path = public, pg_catalog`);
  }
  const { now } = Date;
  async function setClock(ahead) {
    if (engine === "postgres") await server.sql(postgresClock(ahead));
    server.process.send({ clockAhead: ahead });
    await once(server.process, "message");
    vi.spyOn(Date, "now").mockImplementation(() => now() + ahead);
  }
  afterFile(() => vi.restoreAllMocks());
  return { server: await server.start(), setClock };
}
