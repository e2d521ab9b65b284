import { z } from "zod";
import { CLEARANCES, ROLES } from "../../values/access.ts";
import { all, boolean, entity, int, shape, string, type TypeOf } from "../../values/entities.ts";

export const personFields = all(string, "userName", "firstName", "lastName");
export const accessFields = { role: z.enum(ROLES), clearance: z.enum(CLEARANCES) };
export const accountKind = z.enum(["api", "taxii", "console"]);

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
      ...all(boolean, "instanceAdmin", "countsObservations", "disabled"),
      kinds: z.array(accountKind),
      memberships: z.array(Member.schema),
    },
    all(string, "accessId", "secretKey", "password"),
  ),
);
export type Account = TypeOf<typeof Account>;
