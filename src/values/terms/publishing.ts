// What a publication leaves out or takes back, and why, in words that the command and the console share.

/** What the publisher holds back. */
export interface PublishRules {
  securityLabelList?: string[];
  excludeUnlabeled?: boolean;
  /** By id. */
  excludeItems?: number[];
  excludeAttributes?: number[];
  /** The ids of the groups that go without their file. */
  excludeFiles?: number[];
  /** By name. The items go without these tags. */
  excludeTags?: string[];
}

/** The labels that the command and the console hold back unless they are told otherwise. */
export const USUALLY_HELD_BACK = ["TLP:AMBER+STRICT", "TLP:RED"];

export const LEFT_OUT_WORDS = {
  chosen: "You left it out.",
  label: "It has a label that you left out.",
  unlabelled: "It has no label.",
  wouldHide: "A member holds it there, and its label would hide it from members or block lists that have it now.",
  hiddenThere: "The community holds it already, and you are not cleared to see it there.",
  excluded: "It is on the exclusion list.",
} as const;
export type LeftOutReason = keyof typeof LEFT_OUT_WORDS;

/** What becomes of a copy that a publication no longer holds. */
export const FATE_WORDS = {
  deleted: "It is deleted there.",
  otherPublication: "It stays, because it was also published with another group.",
  otherSource: "It stays without what you published, because a member holds it too.",
  workedOn: "Its name and labels stay, because a member has worked on it. An indicator turns inactive.",
} as const;
export type Fate = keyof typeof FATE_WORDS;
