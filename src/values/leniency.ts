// Some clients send what the specification refuses. A request's leniency says which of those things are taken.

export interface Leniency {
  /** A File's size of 0 means that the size is unknown. tcex sends that when it has none. */
  zeroSizeIsUnknown: boolean;
  /** An incident or event may be created without an eventDate. */
  eventDateIsOptional: boolean;
  /** An event may have a status such as "Needs Review", beyond those of an incident. */
  takesExtraEventStatuses: boolean;
  /** A record in a batch array may leave out its rating, confidence and description. */
  arrayRecordsMayBePartial: boolean;
  /** Unless a batch job says otherwise, a hash that contradicts a stored File replaces the stored hash. */
  incomingHashWins: boolean;
  /** Creating a custom metric again answers with the stored one. tcex looks for its own among only the first 50. */
  reusesRepeatedMetric: boolean;
}

const everywhere = (isLenient: boolean): Leniency => ({
  zeroSizeIsUnknown: isLenient,
  eventDateIsOptional: isLenient,
  takesExtraEventStatuses: isLenient,
  arrayRecordsMayBePartial: isLenient,
  incomingHashWins: isLenient,
  reusesRepeatedMetric: isLenient,
});

export const STRICT = everywhere(false);
export const LENIENT = everywhere(true);
