export { dnsJob } from "./job.ts";
