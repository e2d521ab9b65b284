// A sign-in through a provider, from the button to the session.
import type { Actor } from "../../../core/access/index.ts";
import { bookkeep, digestOf, type Store, sameSecret, tables } from "../../../core/storage/index.ts";
import { FAILED_SIGN_IN } from "../../../values/access.ts";
import { hasControlCharacter, quote } from "../../../values/text.ts";
import type { SignOnFailure } from "../schema.ts";
import { auditFailure, type Visit } from "../sign-in/failures.ts";
import { startSession } from "../sign-in/sessions.ts";
import { TICKET_LIFE, ticketsFor } from "../sign-in/tickets.ts";
import { accountWith, applyGroups, suggestedName } from "./identities.ts";
import { beginFlow, type Checks, finishFlow, type Person, ProviderFailure } from "./protocol.ts";
import { allProviders, type Provider } from "./providers.ts";

export const CALLBACK_PATH = "/console/sign-on/callback";

/** The public address may end in /api, and the console is always at the root. */
export const redirectUriAt = (origin: string) => new URL(CALLBACK_PATH, origin).href;

const tickets = ticketsFor<Checks & { providerId: number; returnTo: string }>("single sign-on");

async function strangerAt(store: Store, { requestId }: Visit): Promise<Actor> {
  return { store, directory: await store.directory(), action: FAILED_SIGN_IN, requestId };
}

export const openProviders = async (reader: Pick<Actor, "store" | "directory">) =>
  (await allProviders(reader)).filter(({ disabled }) => !disabled);

async function fail(
  actor: Actor,
  { address }: Visit,
  provider: Provider | undefined,
  failure: SignOnFailure,
  why: string,
) {
  await auditFailure(actor, address, `console from ${address}, through ${provider?.name ?? "a provider"}: ${why}`);
  return { failure };
}

function providerFailure(error: unknown): ProviderFailure {
  if (error instanceof ProviderFailure) return error;
  throw error;
}

/** Only a path on this server, so that a sign-in cannot be made to end on another site. */
const ownPath = (path: string) => (/^\/(?![/\\])[!-~]{0,1500}$/.test(path) ? path.replace(/#.*/, "") : "/");

/** The address to send the browser to, and the ticket that it must bring back. */
export async function beginSignOn(
  store: Store,
  visit: Visit,
  { name, origin, returnTo }: { name: string; origin: string; returnTo: string },
): Promise<{ url: string; ticket: string } | { failure: SignOnFailure }> {
  const actor = await strangerAt(store, visit);
  const provider = (await openProviders(actor)).find((one) => one.name === name);
  if (!provider) return { failure: "closed" };
  const begun = await beginFlow(provider, redirectUriAt(origin)).catch(providerFailure);
  if (begun instanceof ProviderFailure) return fail(actor, visit, provider, "unreachable", begun.message);
  const ticket = tickets.issue(store, { ...begun.checks, providerId: provider.id, returnTo: ownPath(returnTo) });
  return { url: begun.url, ticket };
}

/** Whether this is the first use. A provider should refuse a code that is sent twice, but we do not depend on that. */
const spend = (store: Store, state: string) =>
  bookkeep(store, async (tx) => {
    await tables(tx).deleteFrom("spent_sign_on").where("expires_at", "<", Date.now()).execute();
    const { numInsertedOrUpdatedRows } = await tables(tx)
      .insertInto("spent_sign_on")
      .values({ state_hash: digestOf(state), expires_at: Date.now() + TICKET_LIFE })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirst();
    return Boolean(numInsertedOrUpdatedRows);
  });

/** It tells an administrator which mapping is missing. */
function whyUnmapped(provider: Provider, person: Person): string {
  const who = `${quote(suggestedName(provider, person))} (subject ${quote(person.subject)})`;
  if (!person.groups) return `${who} came without the claim ${quote(provider.groupsClaim)}`;
  return `${who} is in no group that is mapped to an organization, only in ${person.groups.map(quote).join(", ") || "none"}`;
}

type Outcome = { token?: string; failure?: SignOnFailure };

async function admit(store: Store, visit: Visit, provider: Provider, person: Person): Promise<Outcome> {
  await applyGroups(await strangerAt(store, visit), provider, person);
  const stranger = await strangerAt(store, visit);
  const account = accountWith(stranger.directory, provider.issuer, person.subject);
  const actor = { ...stranger, account };
  if (!account?.memberships.size) return fail(actor, visit, provider, "unmapped", whyUnmapped(provider, person));
  if (account.disabled) return fail(actor, visit, provider, "disabled", "the user is disabled");
  return { token: await startSession({ ...stranger, account }, visit, `through ${provider.name}`) };
}

async function conclude(store: Store, visit: Visit, checks: Checks & { providerId: number }, query: URLSearchParams) {
  const actor = await strangerAt(store, visit);
  const provider = (await openProviders(actor)).find(({ id }) => id === checks.providerId);
  if (!provider) return fail(actor, visit, provider, "closed", "it has been disabled or removed");
  if (!sameSecret(query.get("state") ?? "", checks.state)) {
    return fail(actor, visit, provider, "stale", "the state is not the one that this browser started with");
  }
  const person = await finishFlow(provider, checks, query).catch(providerFailure);
  if (person instanceof ProviderFailure) return fail(actor, visit, provider, person.kind, person.message);
  if (!person.subject || person.subject.length > 255 || hasControlCharacter(person.subject)) {
    return fail(actor, visit, provider, "invalid", "the subject is not one line of 1 to 255 characters");
  }
  if (!(await spend(store, checks.state))) return fail(actor, visit, provider, "stale", "the answer was used before");
  return admit(store, visit, provider, person);
}

/** Takes the provider's answer. Whether it ends in a token or a failure, the browser goes on to `returnTo`. */
export async function finishSignOn(
  store: Store,
  visit: Visit,
  ticket: string | undefined,
  query: URLSearchParams,
): Promise<Outcome & { returnTo: string }> {
  const begun = tickets.read(store, ticket);
  if (begun) return { ...(await conclude(store, visit, begun, query)), returnTo: begun.returnTo };
  const why = "this browser has no sign-in under way";
  return { ...(await fail(await strangerAt(store, visit), visit, undefined, "stale", why)), returnTo: "/" };
}
