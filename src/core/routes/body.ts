// Bodies are read here, after the caller is known, and never by Fastify: clients send JSON types
// with no body, and files with no type.

import type { IncomingMessage } from "node:http";
import { parse as parseForm } from "node:querystring";
import type { FastifyRequest } from "fastify";
import { collect, limited, overLimit } from "../../io/bytes.ts";
import { JsonSplitter } from "../../io/json-stream.ts";
import { invalid } from "../../values/errors.ts";
import { SECOND } from "../../values/time.ts";
import type { Directory } from "../access/directory.ts";

async function* received(raw: IncomingMessage): AsyncGenerator<Buffer> {
  try {
    // The connection must outlive a refusal, to carry it back.
    yield* raw.iterator({ destroyOnReturn: false });
  } catch {
    throw invalid("The request ended before its body was complete.");
  }
}

/** The body as it arrives. `what` names it in the refusal of one over `limit`. */
export function bodyBytes({ raw }: FastifyRequest, limit: number, what: string): AsyncIterable<Buffer> {
  if (Number(raw.headers["content-length"]) > limit) throw overLimit(what, limit);
  return limited(received(raw), limit, what);
}

export function parseJson(bytes: Buffer, directory: Directory, subject = "The body"): unknown {
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw invalid(`${subject} must be JSON in UTF-8.`);
  }
  if (!text.trim()) return {};
  const limits = { maxDepth: directory.setting("maxBodyDepth"), maxPieceLength: Number.POSITIVE_INFINITY };
  const splitter = new JsonSplitter({ enter: () => false, subject, ...limits });
  return [...splitter.push(text), ...splitter.end()][0]?.value;
}

export async function readJson(request: FastifyRequest, directory: Directory, takesForm = false): Promise<unknown> {
  const bytes = await collect(bodyBytes(request, directory.setting("maxBodyBytes"), "The body"));
  // Told by its start, since curl labels JSON as a form too.
  const isForm = takesForm && /^\w+=/.test(bytes.toString("latin1", 0, 100));
  return isForm ? parseForm(bytes.toString()) : parseJson(bytes, directory);
}

const [LONGEST_PAUSE, LONGEST_DISCARD] = [SECOND, 10 * SECOND];

/** A client that is still sending sees a broken pipe and not the answer. False if the rest did not come in time. */
export function discardBody({ raw }: FastifyRequest): Promise<boolean> | true {
  const hasBody = Number(raw.headers["content-length"]) > 0 || raw.headers["transfer-encoding"] !== undefined;
  if (!hasBody || raw.complete || raw.destroyed) return true;
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(pause);
      clearTimeout(deadline);
      raw.off("readable", discard).off("close", finish);
      resolve(raw.complete);
    };
    const discard = () => {
      while (raw.read() !== null) pause.refresh();
      if (raw.complete) finish();
    };
    const [pause, deadline] = [setTimeout(finish, LONGEST_PAUSE), setTimeout(finish, LONGEST_DISCARD)];
    raw.on("readable", discard).on("close", finish);
    discard();
  });
}
