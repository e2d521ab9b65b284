// Bodies are read here, once the caller is known. Fastify cannot read them, because clients send a JSON
// content type with no body, and files with no content type.

import { createHash, type Hash } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { parse as parseForm } from "node:querystring";
import type { FastifyRequest } from "fastify";
import { limited, overLimit } from "../../io/bytes.ts";
import { JsonSplitter } from "../../io/json-stream.ts";
import { invalid } from "../../values/errors.ts";
import { SECOND } from "../../values/time.ts";
import type { Directory } from "../access/directory.ts";
import { COSTS, type Ticket } from "../admission/index.ts";

/** What has been read so far of the bodies that are watched. */
const watched = new WeakMap<IncomingMessage, { hash: Hash; size: number }>();

async function* received(raw: IncomingMessage): AsyncGenerator<Buffer> {
  const seen = watched.get(raw);
  try {
    // The connection stays open if reading stops early, so that a refusal can still be sent on it.
    for await (const chunk of raw.iterator({ destroyOnReturn: false })) {
      if (seen) {
        seen.hash.update(chunk);
        seen.size += chunk.length;
      }
      yield chunk;
    }
  } catch {
    throw invalid("The request ended before its body was complete.");
  }
}

/** Tells one body from another. It is absent for a body that the route does not read. */
export type BodyPrint = { digest: string; size: number } | undefined;

/** Follows the body as it is read, by whoever reads it. Gives a function for the print of what has been read. */
export function watchBody({ raw }: FastifyRequest): () => BodyPrint {
  watched.set(raw, watched.get(raw) ?? { hash: createHash("sha256"), size: 0 });
  return () => {
    const seen = watched.get(raw);
    return seen && raw.readableEnded ? { digest: seen.hash.copy().digest("hex"), size: seen.size } : undefined;
  };
}

/** Reads what is left of a watched body, but no more of it than it takes to tell. */
export async function isSameBody(request: FastifyRequest, other: BodyPrint): Promise<boolean> {
  if (!other) return true;
  const printOfBody = watchBody(request);
  let size = 0;
  for await (const { length } of received(request.raw)) {
    size += length;
    if (size > other.size) return false;
  }
  return printOfBody()?.digest === other.digest;
}

/** The body as it arrives. If it is longer than `limit`, the refusal calls it `what`. */
export function bodyBytes({ raw }: FastifyRequest, limit: number, what: string): AsyncIterable<Buffer> {
  if (Number(raw.headers["content-length"]) > limit) throw overLimit(what, limit);
  return limited(received(raw), limit, what);
}

/** A body of unknown length is taken to be a large one once this much of it has arrived. */
const SMALL_BODY = 64 * 1024;

/** A body that is to be parsed in memory. The rest of a large one stays with the client until there is room for it. */
export async function readWholeBody(
  request: FastifyRequest,
  ticket: Ticket,
  limit: number,
  what: string,
): Promise<Buffer> {
  const [bytes, declared] = [bodyBytes(request, limit, what), Number(request.headers["content-length"])];
  if (declared > 0) await ticket.reserve(declared * COSTS.bodyByte);
  const parts: Buffer[] = [];
  let length = 0;
  for await (const part of bytes) {
    parts.push(part);
    length += part.length;
    if (!declared && length > SMALL_BODY) await ticket.reserve(limit * COSTS.bodyByte);
  }
  return Buffer.concat(parts);
}

const STRICT_UTF8 = new TextDecoder("utf-8", { fatal: true });

export function parseJson(bytes: Buffer, directory: Directory, subject = "The body"): unknown {
  let text: string;
  try {
    text = STRICT_UTF8.decode(bytes);
  } catch {
    throw invalid(`${subject} must be JSON in UTF-8.`);
  }
  if (!text.trim()) return {};
  const limits = {
    maxDepth: directory.setting("maxBodyDepth"),
    maxPieceLength: Number.POSITIVE_INFINITY,
    maxPieceNodes: directory.setting("maxBodyNodes"),
  };
  const splitter = new JsonSplitter({ enter: () => false, subject, ...limits });
  return [...splitter.push(text), ...splitter.end()][0]?.value;
}

export async function readJson(
  request: FastifyRequest,
  ticket: Ticket,
  directory: Directory,
  takesForm = false,
): Promise<unknown> {
  const bytes = await readWholeBody(request, ticket, directory.setting("maxBodyBytes"), "The body");
  // A form is recognised by how it starts, because curl gives JSON the content type of a form too.
  const isForm = takesForm && /^\w+=/.test(bytes.toString("latin1", 0, 100));
  return isForm ? parseForm(bytes.toString()) : parseJson(bytes, directory);
}

const [LONGEST_PAUSE, LONGEST_DISCARD] = [SECOND, 10 * SECOND];

/** Reads the rest of a body, or a client that is still sending would miss the answer. False if that took too long. */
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
