import { notFound } from "../../model/errors.ts";
import { type Scope, systemScope } from "../../store/scope.ts";
import type { Store } from "../../store/store.ts";

/** The server's own scope in an owner, with the settings as they are now. */
export async function serverScope(store: Store, ownerId: number, action: string): Promise<Scope> {
  const directory = await store.directory();
  const owner = directory.owners.get(ownerId);
  if (!owner) throw notFound("The owner has been removed.");
  return systemScope(store, directory, owner, action);
}
