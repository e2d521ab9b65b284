import type { ListPreview } from "../../client/index.ts";
import { table } from "../output.ts";

const SHOWN = 20;

/** What a preview says of our own traffic. It is empty if nothing would be cut off. */
export function rehearsalText({
  traffic = [],
  trafficCount = 0,
}: Pick<ListPreview, "traffic" | "trafficCount">): string {
  if (traffic.length === 0) return "";
  const rows = table(traffic.slice(0, SHOWN), {
    value: (one) => one.value,
    clients: (one) => one.clientCount,
    contacts: (one) => one.count,
  });
  const rest = trafficCount > SHOWN ? `\nand ${trafficCount - SHOWN} more` : "";
  return `Our own network has contacted these. Blocking them would cut its clients off:\n${rows}${rest}`;
}
