// What a write changed in the users, their memberships and the owners. It is found by comparing, so that no way of
// changing them can forget to record it.

import type { Connection } from "../../db/engine.ts";
import { clearanceAt } from "../../values/access.ts";
import { type Change, differences } from "../../values/terms/changes.ts";

interface Facts {
  of: string;
  /** The owner of a membership. */
  within?: string;
  values: Record<string, unknown>;
}

/** Each user, owner and membership, under a key that a new name does not change. */
export async function directoryFacts(db: Connection): Promise<Map<string, Facts>> {
  const facts = new Map<string, Facts>();
  for (const { id, name } of await db.selectFrom("owner").select(["id", "name"]).execute())
    facts.set(`${id}`, { of: name, values: { name } });
  for (const row of await db.selectFrom("account").selectAll().execute()) {
    const values = {
      userName: row.user_name,
      firstName: row.first_name,
      lastName: row.last_name,
      pseudonym: row.pseudonym,
      instanceAdmin: row.instance_admin === 1,
      countsObservations: row.counts_observations === 1,
      disabled: row.disabled === 1,
    };
    facts.set(`${row.id}`, { of: row.user_name, values });
  }
  for (const { account_id, owner_id, role, clearance } of await db.selectFrom("membership").selectAll().execute()) {
    const [of = "", within] = [facts.get(`${account_id}`)?.of, facts.get(`${owner_id}`)?.of];
    facts.set(`${account_id} ${owner_id}`, { of, within, values: { role, clearance: clearanceAt(clearance) } });
  }
  return facts;
}

/** Of a user who was added or removed, only the name and the rights are worth a line. */
const isTelling = ({ field, from, to }: Change) =>
  ["name", "userName", "role", "clearance"].includes(field) || (field === "instanceAdmin" && (from ?? to) === true);

export function directoryChanges(before: Map<string, Facts>, after: Map<string, Facts>): Change[] {
  return [...new Map([...before, ...after])].flatMap(([key, { of, within }]) => {
    const [was, is] = [before.get(key), after.get(key)];
    return differences(of, was?.values ?? {}, is?.values ?? {})
      .filter((change) => (was && is) || isTelling(change))
      .map((change) => (within ? { ...change, field: `${change.field} in ${within}` } : change));
  });
}
