export { Admission } from "./admission.ts";
export { COSTS } from "./costs.ts";
export type { Ticket } from "./ticket.ts";
