import { notFound } from "../../values/errors.ts";
import { type Scope, systemScope } from "../access/scope.ts";
import type { Store } from "../storage/store.ts";
import type { JobContext } from "./job.ts";

/** The server's own scope in an owner, with the settings as they are now. */
export async function serverScope(store: Store, ownerId: number, action: string): Promise<Scope> {
  const directory = await store.directory();
  const owner = directory.owners.get(ownerId);
  if (!owner) throw notFound("The owner has been removed.");
  return systemScope(store, directory, owner, action);
}

/** The server's scope in each of these owners in turn, until the job must stop. A removed owner is skipped. */
export async function* serverScopes(
  { store, signal }: JobContext,
  ownerIds: readonly number[],
  action: string,
): AsyncGenerator<Scope> {
  for (const id of ownerIds) {
    signal.throwIfAborted();
    const directory = await store.directory();
    const owner = directory.owners.get(id);
    if (owner) yield systemScope(store, directory, owner, action);
  }
}
