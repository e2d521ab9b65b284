// The ways in which logs write a time. One that names no zone is in the zone of this machine.
import { DAY, HOUR, MINUTE, type Millis } from "../../values/time.ts";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const MONTH = `(?<month>${MONTHS.join("|")})`;
/** A comma may start the fraction, but it may also start the next field. */
const CLOCK = String.raw`(?<hour>\d\d?):(?<minute>\d\d):(?<second>\d\d)(?:(?:\.|,(?=\d{3,9}(?![\d.,:])))(?<fraction>\d{1,9}))?`;
// In syslog the name of a machine follows the time, and may start as these do.
const HALF = String.raw`(?: (?<half>[AP])M(?![\w-]|\.\w))`;
const ZONE = String.raw`(?: ?(?:UTC|GMT)?(?<zone>(?<! )Z\b|(?:Z|UTC|GMT)(?![\w+-])|[-+][01]\d:?[0-5]\d\b))?`;

const SPELLINGS = [
  String.raw`(?<!\d)(?<year>\d{4})[-/](?<month>\d\d)[-/](?<day>\d\d)[T \t]${CLOCK}${HALF}?${ZONE}`,
  // BIND, and the access logs of web servers.
  String.raw`(?<day>\d\d?)[-/ ]${MONTH}[-/ ](?<year>\d{4})[: ]${CLOCK}${HALF}?${ZONE}`,
  // Suricata's plain logs. No other date with the month first has this dash.
  String.raw`(?<!\d)(?<month>\d\d)/(?<day>\d\d)/(?<year>\d{4})-${CLOCK}`,
  // Windows in its American setting.
  String.raw`(?<!\d)(?<month>\d\d?)/(?<day>\d\d?)/(?<year>\d{4}) ${CLOCK}${HALF}`,
  // Syslog, which mostly leaves out the year.
  String.raw`${MONTH} +(?<day>\d\d?),? (?:(?<year>\d{4}) )?${CLOCK}${HALF}?${ZONE}(?: (?<lateYear>20\d\d)\b)?`,
].map((source) => new RegExp(source));

/** Seconds, milliseconds, microseconds or nanoseconds since 1970, at the start of the text. */
const EPOCH = /^\[?([1-3]\d{9})(?:\.(\d{1,9})|(\d{3}|\d{6}|\d{9}))?(?![\w.])/;

const millisOf = (fraction = "") => Number(fraction.slice(0, 3).padEnd(3, "0"));

function offsetOf(zone: string): number {
  if (!/^[-+]/.test(zone)) return 0;
  return (zone[0] === "-" ? -1 : 1) * (Number(zone.slice(1, 3)) * HOUR + Number(zone.slice(-2)) * MINUTE);
}

function timeFrom(parts: Record<string, string | undefined>, isUtc: boolean, now: Millis): Millis | undefined {
  const month = Number(parts.month) - 1 >= 0 ? Number(parts.month) - 1 : MONTHS.indexOf(parts.month ?? "");
  const [day, hour, minute, second] = [
    Number(parts.day),
    parts.half ? (Number(parts.hour) % 12) + (parts.half === "P" ? 12 : 0) : Number(parts.hour),
    Number(parts.minute),
    Number(parts.second),
  ];
  if (month < 0 || month > 11 || day < 1 || day > 31 || hour > 23 || minute > 59 || second > 60) return undefined;
  const zone = parts.zone ?? (isUtc ? "Z" : undefined);
  const inYear = (year: number) =>
    millisOf(parts.fraction) +
    (zone
      ? Date.UTC(year, month, day, hour, minute, second) - offsetOf(zone)
      : new Date(year, month, day, hour, minute, second).getTime());
  const year = parts.year ?? parts.lateYear;
  if (year) return Number(year) < 1970 ? undefined : inYear(Number(year));
  // Without a year it is the latest such date, with a day's room for a clock in another zone.
  const thisYear = new Date(now + DAY).getFullYear();
  return inYear(thisYear) <= now + DAY ? inYear(thisYear) : inYear(thisYear - 1);
}

/** The first time in a text. `now` settles the year where there is none. */
export function findTime(text: string, now: Millis, isUtc = false): Millis | undefined {
  const epoch = EPOCH.exec(text);
  if (epoch) return Number(epoch[1]) * 1000 + millisOf(epoch[2] ?? epoch[3]);
  let first: RegExpExecArray | undefined;
  for (const spelling of SPELLINGS) {
    const match = spelling.exec(text);
    if (match && (!first || match.index < first.index)) first = match;
    if (first?.index === 0) break;
  }
  return first?.groups && timeFrom(first.groups, isUtc, now);
}
