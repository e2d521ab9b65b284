export { bringForward, dueHosts, recordAnswer, reschedule, watchChangedHosts } from "./dns-watch.ts";
export {
  addOccurrence,
  changeOccurrence,
  deleteOccurrence,
  findOccurrence,
  listOccurrences,
  type Occurrence,
} from "./occurrences.ts";
export {
  addResolution,
  addressIndicators,
  deleteResolutions,
  type Resolution,
  resolutionsOf,
  resolvedTo,
} from "./resolutions.ts";
export {
  addObservation,
  countObservations,
  countOwnVotes,
  listObservations,
  mostObserved,
  reportFalsePositive,
  withdrawFalsePositives,
  withdrawObservations,
} from "./sightings.ts";
export { hasPerson, peopleOf, setPeople } from "./task-people.ts";
