import { fold } from "./text.ts";

export const ROLES = ["reader", "editor", "admin"] as const;
export type Role = (typeof ROLES)[number];

export const roleCovers = (held: Role, needed: Role) => ROLES.indexOf(held) >= ROLES.indexOf(needed);

/** A clearance is stored as its index in this list, which is called its level. */
export const CLEARANCES = ["clear", "green", "amber", "amber+strict", "red"] as const;
export type Clearance = (typeof CLEARANCES)[number];

export const levelOf = (clearance: Clearance) => CLEARANCES.indexOf(clearance);
export const clearanceAt = (level: number): Clearance => CLEARANCES[level] ?? "red";
export const HIGHEST_LEVEL = levelOf("red");

/** Every owner has these labels, and cannot rename or delete them. The colours are those of the TLP standard. */
export const TLP_LABELS = [
  { name: "TLP:CLEAR", level: 0, color: "FFFFFF", description: "May be shared with anyone." },
  { name: "TLP:WHITE", level: 0, color: "FFFFFF", description: "The older name of TLP:CLEAR." },
  { name: "TLP:GREEN", level: 1, color: "33FF00", description: "May be shared within the community." },
  { name: "TLP:AMBER", level: 2, color: "FFC000", description: "For the organization and its clients." },
  { name: "TLP:AMBER+STRICT", level: 3, color: "FFC000", description: "For the organization only." },
  { name: "TLP:RED", level: 4, color: "FF2B2B", description: "For the named recipients only." },
] as const;

const tlpByName = new Map(TLP_LABELS.map((label) => [fold(label.name), label]));

export const findTlpLabel = (name: string) => tlpByName.get(fold(name));

const lettersOf = (name: string) => fold(name.normalize("NFKC")).replace(/[^\p{L}\p{N}]/gu, "");
const tlpByLetters = new Map(TLP_LABELS.map((label) => [lettersOf(label.name), label]));

/** The TLP label that a reader would take this name for, as with "TLP: RED" or "tlp-red". */
export const tlpLabelLike = (name: string) => tlpByLetters.get(lettersOf(name));

/** The audit trail's action for a failed sign-in. An entry of this kind that has no user is a stranger's. */
export const FAILED_SIGN_IN = "Fail to sign in";

/** An admin from whom no label hides anything. Only such a one may manage feeds and channels. */
export const isFullAdmin = ({ role, clearance }: { role: Role; clearance: number }) =>
  role === "admin" && clearance === HIGHEST_LEVEL;
