import { groups } from "./groups.ts";
import { indicators } from "./indicators.ts";
import { tasks } from "./tasks.ts";
import { victims } from "./victims.ts";

/** The families whose items carry attributes, security labels and tags. */
export const mainFamilies = [groups, indicators, tasks, victims];
