import { createHash } from "node:crypto";

/** 22 characters that stand for a value's JSON, and change when it does. Some are stored, so the method must stay. */
export const digestOfJson = (value: unknown) =>
  createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 22);
