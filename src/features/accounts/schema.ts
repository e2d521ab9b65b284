import { z } from "zod";
import { CLEARANCES, ROLES } from "../../values/access.ts";
import { all, boolean, dateTime, entity, int, shape, string, strings, type TypeOf } from "../../values/entities.ts";

export const personFields = all(string, "userName", "firstName", "lastName");
export const accessFields = { role: z.enum(ROLES), clearance: z.enum(CLEARANCES) };
export const accountKind = z.enum(["api", "taxii", "console", "token", "misp"]);

export const Owner = entity(
  "Owner",
  "owner",
  shape({ id: int, name: string, type: z.enum(["Organization", "Community"]) }),
);
export type Owner = TypeOf<typeof Owner>;

/** A user as other users see them. Only the caller's own has the optional fields. */
export const User = entity(
  "User",
  "user",
  shape(personFields, { pseudonym: string, ...accessFields, instanceAdmin: boolean }),
);
export type User = TypeOf<typeof User>;

export const Member = entity("Member", "member", shape({ userName: string, owner: string, ...accessFields }));
export type Member = TypeOf<typeof Member>;

/** A user as an instance administrator sees them. A key or password is given only once, when it is made. */
export const Account = entity(
  "Account",
  "user",
  shape(
    {
      ...personFields,
      ...all(string, "pseudonym", "organization"),
      ...all(boolean, "instanceAdmin", "countsObservations", "disabled", "hasSecondFactor"),
      kinds: z.array(accountKind),
      memberships: z.array(Member.schema),
    },
    {
      ...all(string, "accessId", "secretKey", "password", "token", "key"),
      identity: shape(all(string, "issuer", "subject")),
      isLastAdminWithPassword: boolean,
    },
  ),
);
export type Account = TypeOf<typeof Account>;

/** What removing a user would touch. `tasks` names up to 100 open ones, first those that no successor can take. */
export const UserHoldings = entity(
  "UserHoldings",
  "holdings",
  shape({
    userName: string,
    tasks: z.array(shape({ id: int, name: string, ownerName: string }, { successor: string })),
    ...all(int, "openTaskCount", "strandedTaskCount", "completedTaskCount", "importCount", "unfinishedJobCount"),
    /** The block lists whose addresses the user can see, or once could. */
    lists: z.array(shape(all(string, "name", "ownerName"))),
  }),
);
export type UserHoldings = TypeOf<typeof UserHoldings>;

/** `users` and `itemCount` stand in the way of removing the owner. The rest would go with it. */
export const OwnerContents = entity(
  "OwnerContents",
  "contents",
  shape({
    ...all(strings, "users", "members", "lists", "feeds", "customMetrics", "mappedGroups"),
    ...all(int, "itemCount", "tagCount", "labelCount"),
  }),
);
export type OwnerContents = TypeOf<typeof OwnerContents>;

/** `address` and `userAgent` are those of the sign-in. `lastUsed` is exact to ten minutes. */
export const UserSession = entity(
  "UserSession",
  "session",
  shape(
    { id: string, ...all(dateTime, "started", "lastUsed") },
    { ...all(string, "address", "userAgent"), isCurrent: boolean },
  ),
);
export type UserSession = TypeOf<typeof UserSession>;

export const clientAuthentication = z.enum(["basic", "post"]);

/** It has either an owner with a role and a clearance, or `instanceAdmin`. */
const groupMapping = shape({ group: string }, { ownerName: string, ...accessFields, instanceAdmin: boolean });
export type GroupMapping = z.output<typeof groupMapping>;

export const IdentityProvider = entity(
  "IdentityProvider",
  "provider",
  shape({
    ...all(string, "name", "issuer", "clientId", "scopes", "groupsClaim", "userNameClaim", "redirectUri"),
    ...all(boolean, "hasClientSecret", "disabled"),
    clientAuthentication,
    mappings: z.array(groupMapping),
    userCount: int,
  }),
);
export type IdentityProvider = TypeOf<typeof IdentityProvider>;

/** A right password was not enough. With `setup`, the user must first add its secret to their app. */
export interface SecondStep {
  ticket: string;
  setup?: { secret: string; uri: string };
}

export type SignOnFailure = "unreachable" | "denied" | "invalid" | "stale" | "closed" | "unmapped" | "disabled";
