// The same warnings, for readers who may know more or less of whom they concern.
import type { CallerScope, Directory } from "../../core/access/index.ts";
import { quote } from "../../values/text.ts";
import type { HealthWarning } from "./schema.ts";
import type { Subject, Warning } from "./warnings.ts";

const EXAMPLES = 10;

function viewOf({ check, message, subjects }: Warning, describe: (subject: Subject) => string): HealthWarning {
  return {
    check,
    message,
    count: subjects.length,
    examples: subjects.slice(0, EXAMPLES).map(describe).filter(Boolean),
  };
}

export const forStrangers = (warnings: Warning[]) =>
  warnings.map(({ check, message, subjects }) => ({ check, message, count: subjects.length }));

export function forOperator(warnings: Warning[], { owners }: Directory): HealthWarning[] {
  function describe({ ownerId, text, cause }: Subject): string {
    const owner = owners.get(ownerId ?? 0);
    return `${text}${owner ? `, in ${quote(owner.name)}` : ""}${cause ? `. ${cause}` : ""}`;
  }
  return warnings.map((warning) => viewOf(warning, describe));
}

/** An instance administrator is told everything. Anyone else is told what concerns this owner or the whole server. */
export function forCaller(warnings: Warning[], { account, owner, directory }: CallerScope): HealthWarning[] {
  if (account.instanceAdmin) return forOperator(warnings, directory);
  return warnings.flatMap((warning) => {
    const subjects = warning.subjects.filter(({ ownerId }) => ownerId === null || ownerId === owner.id);
    return subjects.length > 0 ? viewOf({ ...warning, subjects }, ({ text }) => text) : [];
  });
}
