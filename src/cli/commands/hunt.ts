import { once } from "node:events";
import { hostname } from "node:os";
import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import type { HitToRecord } from "../../client/index.ts";
import { HitSummary } from "../../formats/logs/hit-summary.ts";
import type { Hit, HitLine } from "../../formats/logs/hunt.ts";
import type { LogProblem } from "../../io/logs/files.ts";
import { decoderFor } from "../../io/text.ts";
import { remote, repeatable } from "../command.ts";
import { cacheFolderFor } from "../hunting/index-cache.ts";
import { NOT_WHOLE, reportProblem, warn } from "../hunting/problems.ts";
import { eraseProgress } from "../hunting/progress.ts";
import { Recorder } from "../hunting/recorder.ts";
import { endingText, hitLine, summaryText } from "../hunting/report.ts";
import { patiently, runHunt } from "../hunting/run.ts";

interface Options {
  owner?: string;
  filters?: string[];
  includeInactive?: boolean;
  encoding?: string;
  follow?: boolean;
  hits?: boolean;
  record?: boolean;
  sensor?: string;
  failOnHit?: boolean;
}

/** The exit code for `--fail-on-hit`. */
const HAS_HITS = 3;
/** A reader such as `head` has left. */
const NO_READER = Symbol();

/** Hits are printed as they come, and no faster than they are read, so that they never pile up in memory. */
async function print(text: string, stop: AbortController): Promise<void> {
  if (process.stdout.isTTY) eraseProgress();
  if (stop.signal.reason === NO_READER) return;
  if (!process.stdout.write(text)) await once(process.stdout, "drain").catch(() => stop.abort(NO_READER));
}

export function huntCommand(program: Command): void {
  program
    .command("hunt <paths...>")
    .description("check logs for indicators: files, folders, gzip, or - for standard input")
    .option("--filters <filters>", 'hunt only for these indicators, such as "rating>3,tag=c2"', repeatable)
    .option("--owner <name>", "hunt only for this owner's indicators")
    .option("--include-inactive", "also hunt for indicators that have ended")
    .option("--record", "keep the hits as observations, with their clients; no line is recorded twice")
    .option("--sensor <name>", "with --record, what saw the hits; the default is the name of this machine")
    .option("--follow", "keep reading as the logs grow and are rotated, and print each hit at once")
    .option("--hits", "print each hit on a line, in place of the summary")
    .option("--encoding <name>", "the encoding of the logs, such as utf-16le if they have no byte-order mark")
    .option("--fail-on-hit", `exit with ${HAS_HITS} if there is a hit`)
    .addHelpText("after", `\nThe exit code is ${NOT_WHOLE} if some part of the logs could not be read.`)
    .action(
      remote<Options>(async ({ client, args, options, folder }) => {
        const { json, follow, owner, filters, includeInactive, encoding } = options;
        if (encoding) decoderFor(encoding);
        const [summary, problems, troubled] = [new HitSummary(), [] as LogProblem[], new Set<string>()];
        // Where most lines are hits, V8 would otherwise let their garbage grow to four times what is alive.
        setFlagsFromString("--heap-growing-percent=30");
        const stop = new AbortController();
        const abort = () => stop.abort();
        let opening = '{"hits":[';
        const followUntil = follow ? stop.signal : undefined;
        const send = (hits: HitToRecord[]) =>
          patiently({ followUntil, onNote: warn }, () =>
            client.traffic.record(hits, options.sensor ?? hostname(), owner),
          );
        const recorder = options.record ? new Recorder(send) : undefined;
        if (options.sensor !== undefined && !recorder) throw new Error("--sensor needs --record.");
        // Somebody who may not record is told so now, and not only at the first hit.
        if (recorder) await send([]);
        async function onHits(hits: Hit[], lines: HitLine[]): Promise<void> {
          await recorder?.record(hits, lines);
          if (!json) summary.add(hits);
          if (json && !follow) {
            await print(opening + JSON.stringify(hits).slice(1, -1), stop);
            opening = ",";
          } else if (follow || options.hits) {
            await print(hits.map((hit) => `${json ? JSON.stringify(hit) : hitLine(hit)}\n`).join(""), stop);
          }
        }
        function onProblem(problem: LogProblem): void {
          reportProblem(problem, problems);
          troubled.add(problem.file);
        }

        if (follow) process.once("SIGINT", abort).once("SIGTERM", abort);
        const outcome = await runHunt({
          ...{ client, paths: args, cacheFolder: cacheFolderFor(folder), owner, filters, includeInactive, encoding },
          ...{ onHits, onProblem, onNote: warn, followUntil },
          isAbandoned: () => stop.signal.aborted && !recorder,
        }).finally(() => process.off("SIGINT", abort).off("SIGTERM", abort));

        if (stop.signal.reason === NO_READER) {
          // The totals are of a part of the logs, and must not pass for the whole.
          process.exitCode = options.failOnHit ? HAS_HITS : NOT_WHOLE;
          return undefined;
        }
        if (json && !follow) {
          const rest = JSON.stringify({ ...outcome, ...recorder?.totals, whole: troubled.size === 0, problems });
          await print(`${opening === "," ? "" : opening}],${rest.slice(1)}\n`, stop);
        } else if (!json) {
          const rows = summary.worstFirst();
          const found = endingText({ ...outcome, troubledFiles: troubled.size }, rows.length);
          const ending = recorder ? `${found}\n${recorder.text}` : found;
          if (follow || options.hits) process.stderr.write(`${ending}\n`);
          else await print(`${[...summaryText(rows), ending].join("\n\n")}\n`, stop);
        }
        if (options.failOnHit && outcome.hitCount > 0) process.exitCode = HAS_HITS;
        else if (troubled.size > 0) process.exitCode = NOT_WHOLE;
        return undefined;
      }),
    );
}
