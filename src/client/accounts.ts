import type {
  Account,
  GroupMapping,
  IdentityProvider,
  OwnerContents,
  UserHoldings,
  UserSession,
} from "../features/accounts/schema.ts";
import { path, type RequestOptions, type Transport } from "./transport.ts";

export type { Account, GroupMapping, IdentityProvider, OwnerContents, UserHoldings, UserSession };

export type UserChanges = Partial<
  Pick<Account, "firstName" | "lastName" | "pseudonym" | "countsObservations" | "instanceAdmin" | "disabled"> &
    Pick<GroupMapping, "role" | "clearance">
>;

type CredentialKind = Account["kinds"][number];

/** Without `kind`, the user gets a key for the API. */
export type NewUser = Pick<Account, "userName" | "organization"> &
  Required<Pick<GroupMapping, "role">> &
  Omit<UserChanges, "disabled"> & { kind?: CredentialKind };

export type UserRemoval = {
  /** Each open task goes to the first of these users who can see and change it. */
  handOverTo?: string[];
  /** Gives a new address to each block list whose address the user could see. */
  rotateLists?: boolean;
  /** Goes on although none of `handOverTo` can take some task. */
  force?: boolean;
};

const userAt = (name: string) => path`/v2/admin/users/${name}`;

/** The users, as an instance administrator manages them. */
export class Users {
  constructor(private readonly transport: Transport) {}

  async #user(method: string, target: string, body?: object): Promise<Account> {
    return (await this.transport.data<{ user: Account }>(method, target, { body })).user;
  }

  list(): Promise<Account[]> {
    return this.transport.all("/v2/admin/users");
  }

  get(name: string): Promise<Account> {
    return this.#user("GET", userAt(name));
  }

  /** The answer has the new key, password or token, which is never given again. */
  add(user: NewUser): Promise<Account> {
    return this.#user("POST", "/v2/admin/users", user);
  }

  /** Replaces the user's credential of that kind, or gives them one. The default is the kind that they have. */
  rotate(name: string, kind?: CredentialKind): Promise<Account> {
    return this.#user("POST", `${userAt(name)}/rotate`, { kind });
  }

  /** Saves all of the changes, or none. The role and the clearance are those in the user's organization. */
  change(name: string, changes: UserChanges): Promise<Account> {
    return this.#user("PUT", userAt(name), changes);
  }

  /** What removing the user would touch, and who would get each task. */
  async holdings(name: string, handOverTo?: string[]): Promise<UserHoldings> {
    const request = { query: { handOverTo } };
    return (await this.transport.data<{ holdings: UserHoldings }>("GET", `${userAt(name)}/holdings`, request)).holdings;
  }

  async remove(name: string, query: UserRemoval = {}): Promise<void> {
    await this.transport.request("DELETE", userAt(name), { query });
  }

  sessions(name: string): Promise<UserSession[]> {
    return this.transport.all(`${userAt(name)}/sessions`);
  }

  /** Ends all of the user's console sessions, or only the one with that id. */
  async endSessions(name: string, id?: string): Promise<void> {
    await this.transport.request("DELETE", `${userAt(name)}/sessions`, { query: { id } });
  }

  async resetSecondFactor(name: string): Promise<void> {
    await this.transport.request("DELETE", `${userAt(name)}/secondFactor`);
  }

  /** From now on the user signs in through the provider, which knows them by `subject`. */
  link(name: string, provider: string, subject: string): Promise<Account> {
    return this.#user("PUT", `${userAt(name)}/identity`, { provider, subject });
  }

  unlink(name: string): Promise<Account> {
    return this.#user("DELETE", `${userAt(name)}/identity`);
  }
}

type Derived = "hasClientSecret" | "redirectUri" | "mappings" | "userCount";

/** A `clientSecret` of "" removes it. */
export type ProviderChanges = Partial<Omit<IdentityProvider, Derived>> & { clientSecret?: string };

const PROVIDERS = "/v2/admin/identityProviders";
const providerAt = (name: string) => PROVIDERS + path`/${name}`;

/** The OpenID Connect providers through which people sign in to the console. */
export class IdentityProviders {
  constructor(private readonly transport: Transport) {}

  async #provider(method: string, target: string, options?: RequestOptions): Promise<IdentityProvider> {
    return (await this.transport.data<{ provider: IdentityProvider }>(method, target, options)).provider;
  }

  list(): Promise<IdentityProvider[]> {
    return this.transport.all(PROVIDERS);
  }

  get(name: string): Promise<IdentityProvider> {
    return this.#provider("GET", providerAt(name));
  }

  add(body: ProviderChanges & Pick<IdentityProvider, "name" | "issuer" | "clientId">): Promise<IdentityProvider> {
    return this.#provider("POST", PROVIDERS, { body });
  }

  change(name: string, body: ProviderChanges): Promise<IdentityProvider> {
    return this.#provider("PUT", providerAt(name), { body });
  }

  async remove(name: string): Promise<void> {
    await this.transport.request("DELETE", providerAt(name));
  }

  /** Adds the mapping, or changes the one that the group has for that owner. */
  map(name: string, body: GroupMapping): Promise<IdentityProvider> {
    return this.#provider("PUT", `${providerAt(name)}/mappings`, { body });
  }

  unmap(name: string, { group, ownerName, instanceAdmin }: GroupMapping): Promise<IdentityProvider> {
    return this.#provider("DELETE", `${providerAt(name)}/mappings`, { query: { group, ownerName, instanceAdmin } });
  }
}
