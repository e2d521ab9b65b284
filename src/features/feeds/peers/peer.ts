// Requests to the server that a feed names, and the JSON that it answers with.
import type { Actor } from "../../../core/access/index.ts";
import { gunzip, limited } from "../../../io/bytes.ts";
import type { Download, Validators } from "../../../io/download.ts";
import { type JsonPiece, type JsonSplitOptions, splitJson } from "../../../io/json-stream.ts";
import { decodeUtf8 } from "../../../io/text.ts";
import { invalid } from "../../../values/errors.ts";
import { formatDuration, SECOND } from "../../../values/time.ts";
import { fetchFrom, openRequest } from "../../downloads/index.ts";

export interface Question {
  url: URL;
  /** What refusals call the answer. */
  subject: string;
  accept?: string;
  /** With this the request is a POST. */
  json?: object;
  validators?: Validators;
}

export interface Peer {
  url: URL;
  ask<T>(question: Question, use: (answer: Download) => Promise<T>): Promise<T>;
}

/** A download gives the bytes as they were sent, since a file is stored that way. A page or an event is read at once. */
function inflated(answer: Download, maxBytes: number, subject: string): Download {
  const isPacked = /gzip/i.test(answer.header("content-encoding") ?? "");
  return answer.body && isPacked ? { ...answer, body: limited(gunzip(answer.body), maxBytes, subject) } : answer;
}

/** `request` is the feed's encrypted address and headers. All questions together have the time of one download. */
export function peerOf(actor: Pick<Actor, "store" | "directory">, request: string, signal?: AbortSignal): Peer {
  const [timeLimit, began] = [actor.directory.setting("maxFeedSeconds") * SECOND, performance.now()];
  return {
    url: new URL(openRequest(actor.store, request).url),
    ask({ url, subject, accept = "application/json", json, validators = {} }, use) {
      if (performance.now() - began > timeLimit) {
        throw invalid(
          `The server had more to send after the limit of ${formatDuration(timeLimit)}. What was fetched is kept, and the next run goes on from there.`,
        );
      }
      const body = json && JSON.stringify(json);
      const headers = { accept, ...(body && { "content-type": "application/json" }) };
      return fetchFrom(actor, { request, subject, validators, signal, instead: { url, headers, body } }, (answer) =>
        use(inflated(answer, actor.directory.setting("maxUploadBytes"), subject)),
      );
    },
  };
}

async function* nothing(): AsyncGenerator<Buffer> {}

export const piecesOf = ({ body = nothing() }: Download, options: JsonSplitOptions): AsyncGenerator<JsonPiece[]> =>
  splitJson(decodeUtf8(body), options);
