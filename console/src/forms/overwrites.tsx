// Two people who change different fields never clash. If they change the same one, the second is told first.
import type { ReactNode } from "react";
import { Warning } from "../ui/Warning.tsx";
import { changesIn, type Field, isEmpty, textOf, type Value, type Values } from "./field.ts";

function inWords(value: Value): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  return isEmpty(value) ? "empty" : `“${Array.isArray(value) ? value.join(", ") : textOf(value)}”`;
}

/** `stored` is what the form started with, and `latest` what the server has now. A field that is not in it is skipped. */
export function overwriteWarning(fields: readonly Field[], changes: Values, stored: Values, latest: Values): ReactNode {
  const atStake = changesIn(changesIn(latest, stored), changes);
  const clashes = fields.filter(({ name }) => name in changes && name in atStake);
  if (clashes.length === 0) return undefined;
  return (
    <Warning title="This was changed while you were editing">
      {clashes.map(({ name, label }) => `${label} is now ${inWords(latest[name])}.\n`)}
      Saving again replaces that with yours.
    </Warning>
  );
}
