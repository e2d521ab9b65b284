import { statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import type { Command } from "commander";
import type { RequestOptions } from "../../client/index.ts";
import { remote } from "../command.ts";
import { openInput } from "../input.ts";

interface Options {
  body?: string;
  file?: string;
  idempotencyKey?: string;
}

function payload({ body, file }: Options): RequestOptions {
  if (body !== undefined && file !== undefined) throw new Error("Give --body or --file, not both.");
  if (file !== undefined) {
    const content = openInput(file);
    // Sending the length lets the server refuse a file that is too large before it is uploaded.
    return { body: content, headers: file === "-" ? {} : { "content-length": statSync(file).size } };
  }
  return body === undefined ? {} : { body: Buffer.from(body), headers: { "content-type": "application/json" } };
}

export function apiCommand(program: Command): void {
  program
    .command("api <method> <path>")
    .description("make one signed call and print its answer")
    .option("--body <json>", "the request's body")
    .option("--file <file>", "send this file as the body, for uploads")
    .option("--idempotency-key <key>", "a call that is made again with this key is carried out only once")
    .action(
      remote<Options>(async ({ client, args: [method = "", path = ""], options }) => {
        if (!/^(GET|POST|PUT|DELETE)$/i.test(method)) throw new Error("The method must be GET, POST, PUT or DELETE.");
        if (!path.startsWith("/")) throw new Error("The path must start with a slash, as in /v2/whoami.");
        const response = await client.send(method.toUpperCase(), path, {
          ...payload(options),
          idempotencyKey: options.idempotencyKey,
        });
        const status = response.statusCode ?? 0;
        const { "content-type": type, "content-encoding": encoding, "content-length": length } = response.headers;
        const body = encoding === "gzip" ? response.compose(createGunzip()) : response;
        // An answer of unknown length is a report or a download, and may be larger than memory.
        if (type !== "application/json" || length === undefined) {
          await pipeline(body, process.stdout, { end: false });
          if (status < 400) return undefined;
          throw new Error(`${status}: ${response.statusMessage}.`);
        }
        const json = JSON.parse((await buffer(body)).toString());
        if (status < 400) return { json, text: JSON.stringify(json, null, 2) };
        if (options.json) process.stdout.write(`${JSON.stringify(json)}\n`);
        throw new Error(`${status}: ${json.message}`);
      }),
    );
}
