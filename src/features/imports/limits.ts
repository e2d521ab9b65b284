// The most of each thing that an import's report lists. The rest is only counted.
export const MAX_REJECTED = 1000;
export const MAX_LISTED_FILES = 2000;
export const MAX_NOTES = 50;
export const MAX_JOINS = 100;
export const SAMPLES_PER_TYPE = 200;
