// For tests that cut a job off half-way.
import { expect } from "vitest";
import { asSoonAs, range, record, until } from "./helpers.ts";
import { engine, tuned } from "./server.ts";

/** The environment of a server on which a job of `JOB_SIZE` takes a hundred transactions. */
export const SMALL_CHUNKS = tuned({ chunkSize: 5, sliceSize: 2 });
export const JOB_SIZE = 502;

export const hostNames = (word) => range(JOB_SIZE).map((index) => `${word}-${index}.example`);

/** A record that is applied twice gets its attribute twice. */
export const sourced = (word) =>
  hostNames(word).map((name) => record(name, { attribute: [{ type: "Source", value: "once" }] }));

export const firstChunk = (user) => asSoonAs("the first chunk", () => user.count());

export async function expectAppliedOnce(user) {
  const rows = await user.all("/v2/indicators?includeAttributes=true");
  expect([rows.length, await user.count()]).toEqual([JOB_SIZE, JOB_SIZE]);
  expect(rows.filter(({ attribute }) => attribute.filter(({ value }) => value === "once").length !== 1)).toEqual([]);
}

/** Kills the server, and makes sure that this caught one of its users' jobs unfinished. */
export async function killMidJob(server) {
  await server.stop("SIGKILL");
  expect(await server.sql("select id from job where state = 'running' and owner_id is not null")).toHaveLength(1);
}

/** Starts a server that was killed, and spares the test the wait for the dead process's leases to run out. */
export async function restartAfterKill(server) {
  await server.sql("update job set lease_until = 0 where lease is not null");
  return server.start();
}

/** Queues an import of these lines, and gives its id without waiting for it. */
export const beginImport = async (user, lines, query = "") =>
  (await user.post(`/v2/imports${query}`, Buffer.from(lines.join("\n")))).import.id;

export const readImport = async (user, id) => (await user.get(`/v2/imports/${id}`)).import;

export const endOfImport = (user, id) =>
  until("the import to end", async () => {
    const job = await readImport(user, id);
    return job.dateFinished && job;
  });

/** Makes the database refuse each `change` (insert or update) of the item with that name. Gives the cure. */
export async function breakItem(server, change, name) {
  const trigger = `create trigger broken before ${change} on item for each row when (new.name = '${name}')`;
  if (engine === "sqlite") {
    await server.sql(`${trigger} begin select raise(abort, 'a broken item'); end`);
    return () => server.sql("drop trigger broken");
  }
  await server.sql(
    "create function broken() returns trigger language plpgsql as $$ begin raise 'a broken item'; end $$",
  );
  await server.sql(`${trigger} execute function broken()`);
  return () => server.sql("drop function broken cascade");
}
