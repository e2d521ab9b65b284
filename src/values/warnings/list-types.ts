/** MISP's names for the ways to read a list, plus `mixed`, which goes by each entry's shape, and `ranking`. */
export const WARNING_LIST_TYPES = ["mixed", "cidr", "hostname", "string", "substring", "regex", "ranking"] as const;
export type WarningListType = (typeof WARNING_LIST_TYPES)[number];
