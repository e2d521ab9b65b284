// The envelope of a successful answer. Handlers return what goes inside it.
import type { Returns } from "../../core/routes/index.ts";

export const success = <Data extends object>(data?: Data) => ({ status: "Success", data });

export function enveloped(returns: Returns, result: unknown): object {
  switch (returns.kind) {
    case "single":
    case "list":
      return success(Object(result));
    case "acknowledgement":
      return returns.withCounts ? { apiCalls: 1, resultCount: 0, status: "Success" } : success();
    default:
      return Object(result);
  }
}
