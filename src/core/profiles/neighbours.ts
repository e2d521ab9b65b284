// The groups at the other end of some items' links. Every walk through the graph is made of this one step.
import { sql } from "kysely";
import type { Millis } from "../../values/time.ts";
import { idsOf, type Visible, visible } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { linkHolds, relationshipIn } from "../items/links.ts";
import { unseal } from "../storage/database.ts";

export type NamedGroup = Visible<{ id: number; type: string; name: string }>;

export interface Neighbour {
  /** The id of the item that was asked about. */
  near: number;
  group: NamedGroup;
  /** Such as "uses". A plain association has none. */
  relationship?: string;
  /** "from" if the link starts at `near`, and "to" if it ends there. */
  direction: "from" | "to";
  /** The TLP level of the link itself. */
  level: number;
  /** When the group was published, happened or began, or else when it was added. */
  date: Millis;
}

/** Which links to follow. What is left out does not narrow them, except that a revoked group is no neighbour. */
export interface Wanted {
  /** The `association` of the links that start at the items, and of those that end there. */
  from?: readonly string[];
  to?: readonly string[];
  /** The types of the groups at the other end. */
  types?: readonly string[];
  withRevoked?: boolean;
}

/** With more links than this, it is quicker to try each group of the owner than to read each link. */
const MANY_LINKS = 5000;

/** The ids of those that have many links, which are then nearly all to indicators. */
export async function crowdedAmong(scope: Scope, groups: readonly Visible[]): Promise<number[]> {
  const { engine, db } = unseal(scope);
  const hasMany = (end: string) =>
    sql`(select 1 from link where ${sql.ref(end)} = item.id limit 1 offset ${sql.lit(MANY_LINKS)}) is not null`;
  const { rows } = await sql<{ id: number }>`select id from item
    where ${engine.among("id", idsOf(groups))} and (${hasMany("from_id")} or ${hasMany("to_id")})`.execute(db);
  return rows.map(({ id }) => id);
}

/** One for each kind of link to each group, with the oldest group first. */
export async function neighboursOfGroups(scope: Scope, groups: readonly Visible[], wanted?: Wanted) {
  return groups.length === 0 ? [] : read(scope, idsOf(groups), await crowdedAmong(scope, groups), wanted);
}

/** As `neighboursOfGroups`. An indicator has few links, so they are always read one by one. */
export async function neighboursOfIndicators(scope: Scope, indicators: readonly Visible[], wanted?: Wanted) {
  return indicators.length === 0 ? [] : read(scope, idsOf(indicators), [], wanted);
}

async function read(scope: Scope, ids: number[], crowded: number[], wanted: Wanted = {}): Promise<Neighbour[]> {
  const { engine, db } = unseal(scope);
  const dates = ["publishDate", "eventDate", "firstSeen"].map((field) => engine.jsonNumber("far.fields", field));
  const isAmong = (column: string, values?: readonly string[]) =>
    values ? sql`${sql.ref(column)} in (${sql.join(values)})` : sql`true`;
  const stands = wanted.withRevoked ? sql`true` : sql`${engine.jsonNumber("far.fields", "revoked")} is null`;
  const others = ids.filter((id) => !crowded.includes(id));
  // A cross join keeps the order of its tables, so the first of these starts from the links and the second from the groups.
  const plans = [
    { tables: sql`link cross join item as far`, ids: others },
    { tables: sql`item as far cross join link`, ids: crowded },
  ].filter((plan) => plan.ids.length > 0);
  const side = (direction: Neighbour["direction"], near: string, far: string) =>
    plans.map(
      ({ tables, ids }) => sql`select ${sql.ref(near)} as near, link.association, ${sql.lit(direction)} as direction,
        link.level, far.id, far.type, far.name, coalesce(${sql.join(dates)}, far.date_added) as date
      from ${tables}
      where ${engine.among(near, ids)} and ${linkHolds(scope)} and ${isAmong("link.association", wanted[direction])}
        and far.id = ${sql.ref(far)} and far.kind = 'group' and ${isAmong("far.type", wanted.types)} and ${visible(scope, "far")}
        and ${stands}`,
    );
  const sides = [...side("from", "link.from_id", "link.to_id"), ...side("to", "link.to_id", "link.from_id")];
  type Row = Omit<Neighbour, "group"> & { association: string; id: number; type: string; name: string };
  const { rows } = await sql<Row>`select near, association, direction, min(level) as level, id, type, name, date
    from (${sql.join(sides, sql` union all `)}) as found group by id, near, association, direction, type, name, date
    order by id, near, association, direction`.execute(db);
  return rows.map(({ near, association, direction, level, id, type, name, date }) => ({
    near,
    group: { id, type, name } as NamedGroup,
    relationship: relationshipIn({ association }),
    direction,
    level,
    date: Number(date),
  }));
}
