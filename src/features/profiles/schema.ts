import { z } from "zod";
import { all, dateTime, entity, int, number, shape, string, strings, type TypeOf } from "../../values/entities.ts";
import { VERDICTS } from "../../values/verdicts.ts";

const named = { id: int, ...all(string, "type", "name") };

/** `through` names the group that leads to it, if it is not linked directly. */
const through = { through: string };

export const actors = z.array(shape(named, through));
export const reports = z.array(shape({ ...named, date: dateTime }, through));

export const Behind = entity("Behind", "behind", shape({ actors, reports }));
export type Behind = TypeOf<typeof Behind>;

export const Profile = entity(
  "Profile",
  "profile",
  shape({
    /** Its aliases are those of all its namesakes. */
    group: shape(
      { ...named, ownerName: string, aliases: strings },
      { ...all(string, "externalId", "description"), revoked: z.boolean() },
    ),
    /** The other groups that the profile gathers. */
    namesakes: z.array(shape(named, { securityLabel: string })),
    /** Other groups that the name may mean, in any owner. */
    others: z.array(shape({ ...named, ownerName: string })),
    /** `direction` is "from" if the relationship starts at the group. A plain association is `related-to`. */
    related: z.array(shape({ ...named, relationship: string, direction: z.enum(["from", "to"]) }, through)),
    /** A column for each tactic. Techniques of no known tactic come last, in a column without one. */
    matrix: z.array(
      shape(
        { techniques: z.array(shape({ id: int, name: string }, { externalId: string, ...through })) },
        { tactic: string },
      ),
    ),
    reportCount: int,
    /** The newest, up to a thousand. */
    reports,
    indicatorCount: int,
    /** A page of the active ones, newest first. `through` names the group that each is linked to. */
    indicators: z.array(
      shape(
        { id: int, ...all(string, "type", "summary", "through"), verdict: z.enum(VERDICTS) },
        { rating: number, confidence: int },
      ),
    ),
  }),
);
export type Profile = TypeOf<typeof Profile>;
