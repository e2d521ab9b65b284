export { upkeepJob } from "./job.ts";
