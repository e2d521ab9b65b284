import { validateHeaderName, validateHeaderValue } from "node:http";
import type { z } from "zod";
import { invalid } from "../../values/errors.ts";
import { allOptional, duration, flag, line, listOf, object, scalar } from "../../values/fields.ts";
import { DAY, HOUR, SECOND } from "../../values/time.ts";
import { importFields } from "../imports/index.ts";

export const DEFAULT_INTERVAL = HOUR;

const url = scalar("an http or https URL of at most 4000 characters", { type: "string", format: "uri" }, (input) => {
  const parsed = typeof input === "string" && input.length <= 4000 && URL.canParse(input) ? new URL(input) : undefined;
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.href : undefined;
});

/** Any text passes here, since a refusal of the schema would repeat the key. `readHeaders` checks it. */
const headerLine = scalar('text such as "Auth-Key: 123"', { type: "string" }, (input) => String(input));

const feedSettings = allOptional({
  every: duration.refine((interval) => interval >= SECOND, "at least 1s"),
  header: listOf(headerLine, 20),
  paused: flag,
});
export const newFeed = object({ name: line(200), url, ...feedSettings, ...importFields });
export const feedChanges = object({ ...allOptional({ name: line(200), url }), ...feedSettings, ...importFields });
export type NewFeed = z.output<typeof newFeed>;
export type FeedChanges = z.output<typeof feedChanges>;

const OWN_HEADERS =
  /^(host|connection|upgrade|te|expect|range|content-length|transfer-encoding|accept-encoding|if-.*)$/;

/** From lines such as "Auth-Key: 123", with the names in lower case. */
export function readHeaders(lines: readonly string[]): Record<string, string> {
  const entries = lines.map((text, index) => {
    const [, written = "", value = ""] = /^([^:]*):(.*)$/s.exec(text.length > 8000 ? "" : text) ?? [];
    const name = written.trim().toLowerCase();
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value.trim());
    } catch {
      throw invalid(`Header ${index + 1} must be one line with a name, a colon and a value, such as "Auth-Key: 123".`);
    }
    if (OWN_HEADERS.test(name)) throw invalid(`The header ${name} is the server's own to set.`);
    return [name, value.trim()];
  });
  return Object.fromEntries(entries);
}

/** The wait doubles with each failure in a row after the first, up to a day. */
export function delayAfter(interval: number, failures: number): number {
  return Math.max(interval, Math.min(DAY, interval * 2 ** Math.min(Math.max(failures - 1, 0), 20)));
}
