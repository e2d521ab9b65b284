import { z } from "zod";
import { accessFields, Owner, personFields, type UserSession } from "../../features/accounts/schema.ts";
import { all, boolean, entity, int, shape, string, strings, type TypeOf } from "../../values/entities.ts";

const slot = shape({ ...all(string, "field", "label", "expected"), required: boolean }, { choices: strings });
const namedType = all(string, "name", "branch");

const catalog = shape({
  indicatorTypes: z.array(shape({ ...namedType, slots: z.array(slot) })),
  groupTypes: z.array(shape(namedType)),
  ...all(strings, "incidentStatuses", "signatureTypes"),
  /** The title of each format, by its name. */
  listFormats: z.record(string, string),
  privateIndicatorsEnabled: boolean,
  maxLookupValues: int,
});

/** What the console's pages need before their first call: who is signed in, and what they may do. */
export const Session = entity(
  "Session",
  "session",
  shape({
    user: shape({ ...personFields, organization: string, ...all(boolean, "instanceAdmin", "usesSingleSignOn") }),
    owners: z.array(Owner.schema.extend({ ...accessFields, isMember: boolean })),
    csrfToken: string,
    catalog,
  }),
);
export type Session = TypeOf<typeof Session>;

export interface OwnAccount {
  sessions: UserSession[];
  /** Absent if the user has no second factor. */
  recoveryCodesLeft?: number;
  isSecondFactorRequired: boolean;
}

export interface SignOnChoices {
  providers: string[];
  /** Where providers send the browser back to, and so where a sign-in must start. */
  origin: string;
}

/** How a program reaches this server. */
export interface ServerAccess {
  url: string;
  /** The server's certificate, if it is self-signed. */
  ca?: string;
  /** The name to check that certificate for, if it is not valid for the host of `url`. */
  serverName?: string;
  /** The user whose key is in this node's admin.json. Only instance administrators are told. */
  adminFileUser?: string;
}

/** A MISP event is a group, or else stands in for the indicators of a source. */
export interface EventPlace {
  ownerName: string;
  groupId?: number;
  sourceName?: string;
}
