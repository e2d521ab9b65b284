// What the commands for imports and feeds share: their options, their progress line and their report.
import type { Command } from "commander";
import type { ImportSettings, IntakeJob } from "../client/intake.ts";
import { formatCount } from "../values/text.ts";
import { repeatable, withOwner } from "./command.ts";
import { printable, table } from "./output.ts";

const REJECTED_SHOWN = 20;

export const withImportOptions = (command: Command) =>
  withOwner(command)
    .option("--source <name>", "who claims the values, if not the file's or feed's name")
    .option("--tag <name>", "add this tag; may be repeated", repeatable)
    .option("--label <name>", "add this security label, such as TLP:AMBER")
    .option("--verdict <verdict>", "what the source says of its values: malicious, benign or context")
    .option("--reliability <A-E>", "how far the source is trusted; A is the most reliable, and C the default")
    .option("--rating <0-5>", "set the rating")
    .option("--confidence <0-100>", "set the confidence")
    .option("--expires <duration>", "let the claims end after this long, such as 30d")
    .option("--group <id>", "associate everything with this group")
    .option("--type <type>", "read values as this type, and skip those of another")
    .option("--column <name>", "read only this column, by name or number; may be repeated", repeatable)
    .option("--format <format>", "read it as this format, in place of the one that its content shows")
    .option("--encoding <name>", "the text's encoding, such as windows-1251")
    .option("--date-order <dmy|mdy>", "how to read a date such as 01/02/2026");

export function importSettings(options: ImportSettings): ImportSettings {
  const { source, tag, label, verdict, reliability, rating, confidence, expires, group } = options;
  const { type, column, format, encoding, dateOrder } = options;
  const reading = { type, column, format, encoding, dateOrder };
  return { source, tag, label, verdict, reliability, rating, confidence, expires, group, ...reading };
}

function progressText({ status, progress }: IntakeJob): string {
  if (status !== "running" || !progress) return status;
  const { phase, done, total } = progress;
  if (phase === "writing" && total)
    return `writing ${formatCount(done)} of ${formatCount(total)} (${Math.floor((100 * done) / total)}%)`;
  return phase === "reading" && done > 0 ? `reading, ${formatCount(done)} so far` : phase;
}

/** Shows progress on standard error: in place on a terminal, and a line every few seconds elsewhere. */
export async function withProgressText<Outcome>(
  quiet: boolean | undefined,
  run: (show: (text: string) => void) => Promise<Outcome>,
): Promise<Outcome> {
  const { stderr } = process;
  let shownAt = Date.now();
  const show = (text: string) => {
    if (quiet || Date.now() - shownAt < (stderr.isTTY ? 200 : 3000)) return;
    shownAt = Date.now();
    stderr.write(stderr.isTTY ? `\r\x1b[K${text}` : `${text}\n`);
  };
  try {
    return await run(show);
  } finally {
    if (!quiet && stderr.isTTY) stderr.write("\r\x1b[K");
  }
}

export const withProgress = <T extends IntakeJob, Outcome = T>(
  quiet: boolean | undefined,
  run: (show: (job: T) => void) => Promise<Outcome>,
) => withProgressText(quiet, (show) => run((job) => show(progressText(job))));

export const countsText = ({ counts }: Pick<IntakeJob, "counts">) =>
  Object.entries(counts)
    .map(([type, count]) => `${formatCount(count)} ${type}`)
    .join(", ") || "no indicators";

/** The notes and the rejected lines, as paragraphs. */
export function remarksOf({ notes, rejected = [], rejectedCount }: IntakeJob): string[] {
  const noted = notes.map(({ text, count, examples }) => {
    const shown = examples.length > 0 ? `\n  ${formatCount(count)} in all: ${printable(examples)}` : "";
    return `${printable(text)}${shown}${count > examples.length && shown ? ", …" : ""}`;
  });
  if (rejectedCount === 0) return noted;
  const lines = table(rejected.slice(0, REJECTED_SHOWN), {
    line: ({ line }) => line,
    text: ({ text }) => text,
    reason: ({ reason }) => reason,
  });
  const rest =
    rejectedCount > REJECTED_SHOWN
      ? `\nThese are the first ${REJECTED_SHOWN}. With --json, the first 1,000 are listed.`
      : "";
  return [...noted, `Rejected ${formatCount(rejectedCount)}:\n${lines}${rest}`];
}
