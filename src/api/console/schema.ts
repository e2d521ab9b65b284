import { z } from "zod";
import { accessFields, Owner, personFields } from "../../features/accounts/schema.ts";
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
    user: shape({ ...personFields, organization: string, instanceAdmin: boolean }),
    owners: z.array(Owner.schema.extend({ ...accessFields, isMember: boolean })),
    csrfToken: string,
    catalog,
  }),
);
export type Session = TypeOf<typeof Session>;
