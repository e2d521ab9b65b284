// What a route says that it answers. That decides what its handler must return, how the answer is
// wrapped, and how the OpenAPI document describes it.
import type { Readable } from "node:stream";
import type { DataAnswer, WholeBody } from "../../values/entities.ts";

export type Content = Buffer | Readable;

export type Returns<Result = unknown> =
  | DataAnswer<Result>
  | (WholeBody<Result> & { isStreamed?: true })
  | { kind: "file"; mediaType: string; result?: Result }
  | { kind: "acknowledgement"; withCounts: boolean; result?: Result };

/** The answer of a route that has no `returns`, such as a delete. Its handler returns nothing. */
export const acknowledgement: Returns<void> = { kind: "acknowledgement", withCounts: true };

/** An acknowledgement that holds only the status. */
export const plainSuccess: Returns<void> = { kind: "acknowledgement", withCounts: false };

export const fileOfType = (mediaType: string): Returns<Content> => ({ kind: "file", mediaType });

/** A body that is too long to build in memory, so that the handler sends its JSON as a stream. */
export const streamed = ({ kind, name, schema }: WholeBody): Returns<Content> => ({
  kind,
  name,
  schema,
  isStreamed: true,
});

/** A handler's result together with a status other than 200, or with headers. */
export class Answer<Body = unknown> {
  constructor(
    readonly status: number,
    readonly body: Body,
    readonly headers: Record<string, string | number> = {},
  ) {}
}

type EntryOf<Data> = Extract<Data[keyof Data], readonly unknown[]>[number];

/** A list that is worked out a slice at a time, no faster than the client reads, so that it is never in memory whole. */
export class SlicedList<Data = Record<string, unknown[]>> {
  constructor(
    /** Its key in `data`. */
    readonly key: string,
    readonly slices: AsyncIterable<EntryOf<Data>[]>,
    readonly resultCount?: number,
  ) {}

  async whole(): Promise<Data> {
    const slices = [];
    for await (const slice of this.slices) slices.push(slice);
    return { resultCount: this.resultCount, [this.key]: slices.flat() } as Data;
  }
}

export const created = <Body>(body: Body) => new Answer(201, body);

/** For a create that updates the stored thing if there is one already. */
export const saved = <Body>(isNew: boolean, body: Body) => new Answer(isNew ? 201 : 200, body);

/** For work that goes on as a job. */
export const accepted = <Body>(body: Body) => new Answer(202, body);
