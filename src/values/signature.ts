import { createHmac } from "node:crypto";

/** `target` is the path and query exactly as they are sent. */
export const signature = (secretKey: string, target: string, method: string, timestamp: string) =>
  createHmac("sha256", secretKey).update(`${target}:${method}:${timestamp}`, "latin1").digest("base64");
