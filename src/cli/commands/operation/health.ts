import type { Command } from "commander";
import type { HealthWarning } from "../../../client/index.ts";
import { remote, withOwner } from "../../command.ts";
import { printable } from "../../output.ts";

export const warningsText = (warnings: HealthWarning[]) =>
  warnings
    .flatMap(({ message, count, examples }) => [
      `Warning: ${message}`,
      ...examples.map((example) => `  ${printable(example)}`),
      ...(examples.length > 0 && count > examples.length ? [`  and ${count - examples.length} more`] : []),
    ])
    .join("\n");

export function healthCommand(program: Command): void {
  withOwner(program.command("health"))
    .description("show the jobs that are overdue, the feeds that are stale, and a clock that is wrong")
    .action(
      remote<{ owner?: string }>(async ({ client, options: { owner } }) => {
        const health = await client.health(owner);
        return { json: health, text: warningsText(health.warnings) || "All is well." };
      }),
    );
}
