// Dates as vendors and spreadsheets write them.
import { DAY, type Millis, parseTime, SECOND } from "../../values/time.ts";

export const DATE_ORDERS = ["dmy", "mdy"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const SHORT_DATE = /^(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d/.-])(.*)$/;
/** The day that spreadsheets count from. */
const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);

function fromNumber(number: number, epoch: Millis): Millis | undefined {
  if (number >= 20_000 && number < 80_000) return epoch + Math.round((number * DAY) / SECOND) * SECOND;
  if (number >= 1e8 && number < 1e10) return Math.round(number * SECOND);
  return number >= 1e11 && number < 1e13 ? Math.round(number) : undefined;
}

function fromParts(year = "", month: string | number = "", day = "", rest = ""): Millis | undefined {
  const fullYear = year.length === 2 ? `${Number(year) < 70 ? 20 : 19}${year}` : year;
  const clock = rest.replace(/^(,|T| at)? */i, "").replace(/ ?(GMT|UTC)(?=[-+]|$)/i, "");
  const [, hour, minutes = "", half] = /^(\d\d?)(:[\d:]+) ?([ap])\.?m\.?$/i.exec(clock) ?? [];
  const time = half ? `${(Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0)}${minutes}` : clock;
  return parseTime(`${fullYear}-${month}-${day}${time && ` ${time}`}`);
}

const monthNamed = (name = "") => MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1;

/** The order that a date such as 13/02/2024 proves. With dots, the day comes first everywhere. */
export function orderShownBy(text: string): DateOrder | undefined {
  const [, first, mark, second] = SHORT_DATE.exec(text) ?? [];
  if (Number(second) > 12) return "mdy";
  return Number(first) > 12 || mark === "." ? "dmy" : undefined;
}

/** A date with no zone is UTC. One such as 01/02/2024 needs an `order`. */
export function readDate(
  written: string,
  order?: DateOrder,
  epoch = SPREADSHEET_EPOCH,
): Millis | "ambiguous" | undefined {
  if (written.length > 60) return undefined;
  const text = written.replace(/\s+/g, " ").replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i, "");
  const iso = parseTime(text);
  if (iso !== undefined) return iso;
  const yearFirst = /^(\d{4})[/.-](\d\d?)[/.-](\d\d?)(.*)$/.exec(text) ?? /^((?:19|20)\d\d)(\d\d)(\d\d)()$/.exec(text);
  if (yearFirst) return fromParts(yearFirst[1], yearFirst[2], yearFirst[3], yearFirst[4]);
  if (/^\d+([.,]\d+)?$/.test(text)) return fromNumber(Number(text.replace(",", ".")), epoch);
  const dayFirst = /^(\d\d?)(?:st|nd|rd|th|\.)?[ -]([a-z]{3,9})[.,]?[ -](\d{4}|\d\d)(.*)$/i.exec(text);
  if (dayFirst) return fromParts(dayFirst[3], monthNamed(dayFirst[2]), dayFirst[1], dayFirst[4]);
  const monthFirst = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(.*)$/i.exec(text);
  // The `date` command puts the year last.
  const yearLast = /^([a-z]{3}) (\d\d?) ([\d:]{5,8}(?: [AP]M)?)(?: (?:UTC|GMT))? (\d{4})$/i.exec(text);
  if (yearLast) return fromParts(yearLast[4], monthNamed(yearLast[1]), yearLast[2], yearLast[3]);
  if (monthFirst) return fromParts(monthFirst[3], monthNamed(monthFirst[1]), monthFirst[2], monthFirst[4]);

  const [, first, , second, year, rest] = SHORT_DATE.exec(text) ?? [];
  if (!first) return undefined;
  const known = orderShownBy(text) ?? order;
  if (!known && Number(first) !== Number(second)) return "ambiguous";
  return known === "dmy" ? fromParts(year, second, first, rest) : fromParts(year, first, second, rest);
}
