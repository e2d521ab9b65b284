// What the commands that read logs do about a file that cannot be read whole.
import type { LogProblem } from "../../io/logs/files.ts";
import { printable } from "../output.ts";
import { eraseProgress } from "./progress.ts";

/** The exit code when some part of the logs was not read. 1 is any command's failure. */
export const NOT_WHOLE = 2;

const MOST_LISTED = 1000;

export function warn(text: string): void {
  eraseProgress();
  process.stderr.write(`threatkeep: ${printable(text)}\n`);
}

/** Prints the problem, and adds it to those for the JSON answer unless they are too many already. */
export function reportProblem(problem: LogProblem, listed: LogProblem[]): void {
  warn(`${problem.file}: ${problem.problem}`);
  if (listed.length < MOST_LISTED) listed.push(problem);
}
