// The envelope of a successful answer. Handlers return what goes inside it.
import { Readable } from "node:stream";
import type { Returns, SlicedList } from "../../core/routes/index.ts";

export const success = <Data extends object>(data?: Data) => ({ status: "Success", data });

/** The same text as for the whole list. Its first slice is read before anything is sent, so an early refusal has its status. */
export function envelopedSlices({ key, slices, resultCount }: SlicedList): Readable {
  async function* text(): AsyncGenerator<string | Buffer> {
    const empty = JSON.stringify(success({ resultCount, [key]: [] }));
    const end = "]}}";
    let isFirst = true;
    for await (const slice of slices) {
      if (slice.length === 0) continue;
      if (isFirst) yield empty.slice(0, -end.length - 1);
      // The slice's brackets are changed in its bytes, since joining texts would copy it all once more.
      const bytes = Buffer.from(JSON.stringify(slice));
      if (!isFirst) bytes.write(",");
      yield bytes.subarray(0, -1);
      isFirst = false;
    }
    yield isFirst ? empty : end;
  }
  return Readable.from(text(), { objectMode: false });
}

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
