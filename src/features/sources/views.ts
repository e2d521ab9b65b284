import type { Override, SourceWord } from "../../core/claims/index.ts";
import { dateOfStamp, formatSeconds, formatTime, secondsIfSet } from "../../values/time.ts";
import type * as schema from "./schema.ts";

export const claimView = ({ firstSeen, lastSeen, validFrom, expiresAt, ...source }: SourceWord): schema.Source => ({
  ...source,
  firstSeen: formatSeconds(firstSeen),
  lastSeen: formatSeconds(lastSeen),
  validFrom: secondsIfSet(validFrom),
  expires: secondsIfSet(expiresAt),
});

export const overrideView = ({ field, value, by, at }: Override): schema.Override => ({
  field,
  value,
  by,
  time: formatTime(dateOfStamp(at, Date.now())),
});
