export { type Behind, tracer } from "./behind.ts";
export type { NamedGroup } from "./neighbours.ts";
export { groupsCalled, type Profile, profileOf, type Related } from "./profile.ts";
export { retiredAmong } from "./sent-objects.ts";
