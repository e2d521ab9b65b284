// For tests that cut a job off half-way.
import { expect } from "vitest";
import { range, record, until } from "./helpers.ts";
import { tuned } from "./server.ts";

/** The environment of a server on which a job of `JOB_SIZE` takes a hundred transactions. */
export const SMALL_CHUNKS = tuned({ chunkSize: 5 });
export const JOB_SIZE = 502;

export const hostNames = (word) => range(JOB_SIZE).map((index) => `${word}-${index}.example`);

/** A record that is applied twice gets its attribute twice. */
export const sourced = (word) =>
  hostNames(word).map((name) => record(name, { attribute: [{ type: "Source", value: "once" }] }));

export const firstChunk = (user) => until("the first chunk", () => user.count());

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
