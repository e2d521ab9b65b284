import type { Command } from "commander";
import type { Traffic } from "../../client/index.ts";
import { findLogs, type LogProblem } from "../../io/logs/files.ts";
import { decoderFor } from "../../io/text.ts";
import { counted } from "../../values/text.ts";
import { remote, withOwner } from "../command.ts";
import { NOT_WHOLE, reportProblem } from "../hunting/problems.ts";
import { eraseProgress, Progress } from "../hunting/progress.ts";
import { printable, table } from "../output.ts";
import { LogSender } from "../traffic/send-logs.ts";

const ROWS_SHOWN = 20;

function addedText({ values, counts: { lines, repeatedLines, unknownLines, tooOld } }: LogSender): string {
  return [
    `Read ${counted(lines, "new line")}, with contacts to ${counted(values, "different value")}.`,
    repeatedLines > 0 && `Left out ${counted(repeatedLines, "line")} that had been sent before.`,
    unknownLines > 0 && `Took nothing from ${counted(unknownLines, "line")} of no known layout.`,
    tooOld > 0 && `Left out ${counted(tooOld, "value")} last contacted before the setting trafficRetention begins.`,
  ]
    .filter(Boolean)
    .join("\n");
}

function trafficText({
  value,
  count,
  firstSeen,
  lastSeen,
  clientCount,
  byClient,
  valueCount,
  byValue,
}: Traffic): string {
  if (count === 0) return `No contact with ${printable(value)} is remembered.`;
  type Row = Traffic["byClient" | "byValue"][number];
  const seen = {
    contacts: (one: Row) => one.count,
    first: (one: Row) => one.firstSeen,
    last: (one: Row) => one.lastSeen,
  };
  const rest = (total: number) => (total > ROWS_SHOWN ? `\nand ${counted(total - ROWS_SHOWN, "other")}` : "");
  const by = clientCount > 0 ? ` by ${counted(clientCount, "client")}` : "";
  const [clients, values] = [byClient.slice(0, ROWS_SHOWN), byValue.slice(0, ROWS_SHOWN)];
  return [
    `${printable(value)} was contacted ${counted(count, "time")}${by}, from ${firstSeen} to ${lastSeen}.`,
    clients.length > 0 && table(clients, { client: (one) => one.client, ...seen }) + rest(clientCount),
    values.some((one) => one.value !== value) &&
      table(values, { value: (one) => one.value, clients: (one) => one.clientCount, ...seen }) + rest(valueCount),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function trafficCommand(program: Command): void {
  const command = program
    .command("traffic")
    .description("remember which outside hosts and addresses the network contacted");
  withOwner(command.command("add <paths...>"))
    .description("remember the traffic in logs: files, folders, gzip, or - for standard input; no line counts twice")
    .option("--encoding <name>", "the encoding of the logs, such as utf-16le if they have no byte-order mark")
    .addHelpText(
      "after",
      `\nThe exit code is ${NOT_WHOLE} if some part of the logs could not be read, or no line was understood.`,
    )
    .action(
      remote<{ owner?: string; encoding?: string }>(async ({ client, args, options: { owner, encoding } }) => {
        if (encoding) decoderFor(encoding);
        const problems: LogProblem[] = [];
        const onProblem = (problem: LogProblem) => reportProblem(problem, problems);
        const files = await findLogs(args, onProblem);
        const sender: LogSender = new LogSender({
          client,
          owner,
          encoding,
          onProblem,
          onRead: (bytes) => progress.advance(bytes),
        });
        const progress = new Progress(files, sender.counts, "Reading");
        for (const file of files) await sender.send(file).finally(eraseProgress);
        const { counts, values } = sender;
        if (counts.unknownLines > 0 && counts.unknownLines === counts.lines && counts.repeatedLines === 0) {
          onProblem({ file: args.join(", "), problem: "No line has a layout that says what a client contacted." });
        }
        if (problems.length > 0) process.exitCode = NOT_WHOLE;
        return { json: { ...counts, values, whole: problems.length === 0, problems }, text: addedText(sender) };
      }),
    );
  withOwner(command.command("show <value>"))
    .description("say who has contacted an address, a block, or a name and those below it, and when")
    .option("--exact", "leave out the names below it")
    .action(
      remote<{ owner?: string; exact?: boolean }>(async ({ client, args: [value = ""], options: { owner, exact } }) => {
        const traffic = await client.traffic.show(value, { exact }, owner);
        return { json: traffic, text: trafficText(traffic) };
      }),
    );
  withOwner(command.command("forget"))
    .description(
      "forget all remembered traffic, or one client's, and take those clients out of alerts and observations",
    )
    .option("--client <address>", "forget only this client")
    .action(
      remote<{ owner?: string; client?: string }>(async ({ client, options: { owner, client: address } }) => {
        if (address === undefined) {
          await client.traffic.forgetAll(owner);
          return { json: { forgotten: true }, text: "Forgot all traffic." };
        }
        const forgotten = await client.traffic.forgetClient(address, owner);
        const text = `Forgot ${printable(forgotten.client)}, which had contacted ${counted(forgotten.values, "value")}.`;
        return { json: { forgotten: true, ...forgotten }, text };
      }),
    );
}
