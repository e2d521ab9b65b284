// Values that the first release's client types allowed. `npm run check` compiles this file, and nothing runs it.

import type { Feed } from "../../src/client/intake.ts";
import type { Attribute, BatchStatus, Indicator, Task, User } from "../../src/client/types.ts";

declare const text: string;
declare const feed: Feed;
declare const indicator: Indicator;

export const user: User = { userName: text, firstName: text, lastName: text, role: text };
export const attribute: Attribute = { id: 1, type: text, value: text, dateAdded: text, lastModified: text };
export const status: BatchStatus = { id: 1, status: "Queued", successCount: 0, errorCount: 0, unprocessCount: 0 };
export const scored: Feed = { ...feed, rating: "3", group: "12" };
export const host: Indicator = { ...indicator, hostName: text, attribute: [attribute] };
export const task: Task = {
  id: 1,
  webLink: text,
  name: text,
  status: text,
  overdue: false,
  reminded: false,
  escalated: false,
};

// @ts-expect-error The types are inferred from the schemas, and must not decay to any.
export const rating: string | undefined = indicator.rating;
