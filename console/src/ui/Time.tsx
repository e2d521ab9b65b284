import { ago, utc } from "../lib/format.ts";
import { Unset } from "./Facts.tsx";

export function Time({ at, exact }: { at?: string; exact?: boolean }) {
  if (!at) return <Unset />;
  return (
    <time dateTime={at} title={exact ? ago(at) : utc(at)}>
      {exact ? utc(at) : ago(at)}
    </time>
  );
}
