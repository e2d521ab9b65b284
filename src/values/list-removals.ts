import { z } from "zod";
import { all, int, shape, string } from "./entities.ts";

/** What a change takes off one block list. A block that has more cut out of it is counted too. */
const listRemoval = shape({ ...all(string, "list", "ownerName"), ...all(int, "count", "remaining") });
export type ListRemoval = z.output<typeof listRemoval>;
export const removedFromLists = z.array(listRemoval);
