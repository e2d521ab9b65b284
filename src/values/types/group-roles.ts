// The parts that the group types play in a profile.

export const ACTOR_TYPES = ["Adversary", "Intrusion Set", "Campaign", "Threat"];
/** Actors, and what they attack with. */
export const THREAT_TYPES = [...ACTOR_TYPES, "Malware", "Tool", "Infrastructure"];
/** These tell of something that happened, and so have a place on a timeline. */
export const ACCOUNT_TYPES = ["Report", "Document", "Event", "Incident", "Email"];

export const TECHNIQUE = "Attack Pattern";

export const isActorType = (type: string) => ACTOR_TYPES.includes(type);
export const isThreatType = (type: string) => THREAT_TYPES.includes(type);
export const isAccountType = (type: string) => ACCOUNT_TYPES.includes(type);
