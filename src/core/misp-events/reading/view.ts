// One owner as one MISP reader sees it, and the queries that are compiled once for such a view.
import type { CompiledQuery, RawBuilder } from "kysely";
import { viewOf } from "../../access/read-gate.ts";
import { type CallerScope, outbound, scanning } from "../../access/scope.ts";
import { unseal } from "../../storage/database.ts";
import { Memory } from "../../storage/memory.ts";
import type { MispReader } from "../model.ts";

export interface View {
  scope: CallerScope;
  /** Whose restricted events the reader gets. */
  organization: number | "all";
  /** Two views with the same key see the same. */
  key: string;
}

export function viewIn(inner: CallerScope, asKeeper = false): View {
  const scope = outbound(inner);
  const organization = asKeeper && scope.role === "admin" ? "all" : scope.account.organization.id;
  return { scope, organization, key: `${viewOf(scope)} ${organization}` };
}

export const viewsOf = ({ scopes, asKeeper }: MispReader) => scopes.map((scope) => viewIn(scope, asKeeper));

/** The reader belongs to the owner itself, and so may have all that is for one organization in it. */
export const isAtHome = ({ organization, scope }: View) => organization === "all" || organization === scope.owner.id;

export const scanRows = async <Row>({ scope }: View, query: RawBuilder<Row>) =>
  (await query.execute(unseal(scanning(scope)).db)).rows;

export const readRows = async <Row>({ scope }: View, query: RawBuilder<Row>) =>
  (await query.execute(unseal(scope).db)).rows;

/** Up to this many, answering at once is quicker than handing the query to a connection for long reads. */
const FEW = 100;

type Value = string | number;
type Among = (column: string) => RawBuilder<unknown> | ReturnType<ReturnType<typeof unseal>["engine"]["among"]>;

/** They stand in for the values while a query is compiled. */
const [ANY_ONE, ANY_MANY] = [["\0"], ["\0", "\0"]];
const ANY_MANY_AS_JSON = JSON.stringify(ANY_MANY);

/** A query over a list of ids or keys. Building these queries would cost several times as much as running them. */
export function queryOver<Row>(build: (view: View, among: Among) => RawBuilder<unknown>, { isLong = false } = {}) {
  const compiled = new Memory<CompiledQuery<unknown>>();
  return async (view: View, values: readonly Value[]): Promise<Row[]> => {
    if (values.length === 0) return [];
    const { db, engine, store } = unseal(isLong || values.length > FEW ? scanning(view.scope) : view.scope);
    const placeholder = values.length === 1 ? ANY_ONE : ANY_MANY;
    const name = `${placeholder.length} ${view.key}`;
    let query = compiled.get(store, name);
    if (!query) {
      query = build(view, (column) => engine.among(column, placeholder)).compile(db);
      compiled.set(store, name, query);
    }
    const parameters = query.parameters.map((one) => {
      if (one === ANY_MANY_AS_JSON) return JSON.stringify(values);
      return one === ANY_MANY ? values : one === ANY_ONE[0] ? values[0] : one;
    });
    // One value has up to three keys.
    if (values.length <= 3 && db === engine.reads)
      return engine.readOften({ ...query, parameters } as CompiledQuery<Row>);
    return (await db.executeQuery({ ...query, parameters })).rows as Row[];
  };
}

export const secondsOf = (stamp: number) => String(Math.floor(stamp / 1e6));
