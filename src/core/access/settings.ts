import { isIP } from "node:net";
import type { z } from "zod";
import { invalid } from "../../values/errors.ts";
import { flag, integer, line, repeated, scalar } from "../../values/fields.ts";
import { DEFAULT_MAX_VALUE_LENGTH } from "../../values/indicators/indicator-value.ts";
import { isMailAddress, readSmtpUrl, withoutPassword } from "../../values/mail.ts";
import { quote, sameName } from "../../values/text.ts";
import { parseDuration } from "../../values/time.ts";

export interface Setting<T> {
  scope: "instance" | "owner";
  schema: z.ZodType<T>;
  fallback: T;
  description: string;
  /** A setting that has this holds a secret. It is stored encrypted, and is shown only as this gives it. */
  mask?(value: string): string;
}

const within =
  (scope: Setting<unknown>["scope"]) =>
  <T>(schema: z.ZodType<T>, fallback: NoInfer<T>, description: string): Setting<T> => ({
    scope,
    schema,
    fallback,
    description,
  });
const [instance, owner] = [within("instance"), within("owner")];

const MB = 1024 * 1024;

const resolver = scalar<string | null>("an address, with or without a port", { type: "string" }, (input) => {
  const [, inBrackets, beforePort, port] = /^(?:\[(.+)\]|([\d.]+)):(\d{1,5})$/.exec(String(input)) ?? [];
  const hasUsablePort = port === undefined || (Number(port) > 0 && Number(port) < 65536);
  return isIP(inBrackets ?? beforePort ?? String(input)) && hasUsablePort ? String(input) : undefined;
});

const retention = scalar("a duration such as 90d, or forever", { type: "string" }, (input) => {
  const text = String(input).trim().toLowerCase();
  return text === "forever" || parseDuration(text) ? text : undefined;
});

const smtpUrl = scalar<string | null>(
  "an address such as smtp://user:password@mail.example:587 or smtps://mail.example, with the password written out",
  { type: "string" },
  (input) => (readSmtpUrl(String(input).trim()) ? String(input).trim() : undefined),
);

const mailAddress = scalar<string | null>("a mail address", { type: "string" }, (input) =>
  isMailAddress(String(input)) ? String(input) : undefined,
);

export const settings = {
  apiEnabled: instance(flag, true, "While false, the API answers 503; administration keeps working."),
  bearerTokensEnabled: instance(flag, false, "Lets tools that cannot sign their requests send a bearer token."),
  privateIndicatorsEnabled: instance(flag, false, "Allows privateFlag on indicators."),
  secondFactorRequired: instance(
    flag,
    false,
    "Requires a one-time code with every console password. Users who have none are signed out, and set one up.",
  ),
  feedsAllowPrivate: instance(flag, false, "Lets feeds and channels reach loopback and private addresses."),
  feedsTrustProxy: instance(flag, false, "Leaves it to the proxy to check the host names that feeds reach."),
  dnsResolver: instance(resolver, null, "Resolves hosts with dnsActive. A look-up can warn the adversary."),
  geoDatabase: instance(repeated(line(4096)), [], "Paths of .mmdb files, between commas, for cities and ASNs."),
  smtpUrl: {
    ...instance(smtpUrl, null, "The mail server that alerts go through, as smtp://user:password@host:port."),
    mask: withoutPassword,
  },
  smtpFrom: instance(mailAddress, null, "The sender of mail. Without it, that is threatkeep@ and the machine's name."),

  maxBodyBytes: instance(integer(64 * 1024, 256 * MB), 10 * MB, "The largest JSON or XML request body."),
  maxBodyDepth: instance(integer(8, 1000), 32, "How deep JSON or XML may nest."),
  maxBodyNodes: instance(integer(10_000), 500_000, "The most values in a JSON body, or in one record of a batch."),
  maxInflatedBatchBytes: instance(integer(1024), 128 * MB, "The largest batch file, once inflated."),
  maxUploadBytes: instance(integer(1024), 512 * MB, "The largest document, imported file or feed."),
  maxFeedSeconds: instance(integer(1, 86_400), 300, "The longest that a feed may take to download."),
  maxReadingSeconds: instance(integer(1, 86_400), 120, "The longest that reading one document may take."),
  maxReadingBytes: instance(integer(128 * MB), 320 * MB, "The memory that the files being read on a node share."),
  maxValueLength: instance(integer(64, 65_536), DEFAULT_MAX_VALUE_LENGTH, "The longest indicator value."),
  maxLookupValues: instance(integer(1, 100_000), 10_000, "The most values in one lookup."),
  maxFilterExpressions: instance(integer(1, 500), 100, "The most expressions in one filter."),
  maxHeavyRequestBytes: instance(integer(4 * MB), 96 * MB, "The memory that the large requests to a node share."),
  maxWaitSeconds: instance(integer(0, 3600), 20, "How long a large request waits for its turn before a 503."),
  maxRequestsPerMinute: instance(integer(0, 10_000_000), 0, "The most requests a minute for each key. 0 is no limit."),

  auditRetention: instance(retention, "365d", "How long the audit trail is kept."),
  tombstoneRetention: instance(retention, "365d", "How long deletions are kept for those who pull changes."),
  listHistoryRetention: instance(retention, "90d", "How long a block list remembers what has left it."),
  trafficRetention: instance(retention, "90d", "How long it is remembered that a client contacted a host or address."),
  alertRetention: instance(retention, "90d", "How long an alert is kept, and tried on a channel that fails."),
  jobRetention: instance(retention, "90d", "How long a finished job's status and errors are kept."),
  emptyJobRetention: instance(retention, "7d", "How long a job waits for its file."),

  batchEnabled: owner(flag, true, "Allows batch jobs."),
  documentStorageEnabled: owner(flag, true, "Allows batch jobs and uploads."),
  bulkJsonEnabled: owner(flag, true, "Allows the JSON bulk report."),
  bulkCsvEnabled: owner(flag, true, "Allows the CSV bulk report."),
  anonymousMembers: owner(flag, false, "Lists members by pseudonym."),
};

export type SettingKey = keyof typeof settings;
export type SettingValue<K extends SettingKey> = (typeof settings)[K]["fallback"];

export const settingKeys = Object.keys(settings) as SettingKey[];

export function settingNamed(name: string): SettingKey {
  const key = settingKeys.find((known) => sameName(known, name));
  if (key) return key;
  throw invalid(`There is no setting ${quote(name)}. The settings are: ${settingKeys.join(", ")}.`);
}

const maskOf = (key: string) => (settings as Record<string, Setting<unknown>>)[key]?.mask;

export const isSecretSetting = (key: string) => maskOf(key) !== undefined;

/** The value as an administrator or the audit trail may be told it. */
export const shownSetting = (key: SettingKey, value: unknown) =>
  (typeof value === "string" && maskOf(key)?.(value)) || value;
