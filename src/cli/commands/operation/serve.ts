import { isIP } from "node:net";
import { type Command, InvalidArgumentError, Option } from "commander";
import { parseDuration, SECOND } from "../../../values/time.ts";
import { local } from "../../command.ts";
import type { ServeOptions } from "../../serve.ts";

function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}

function publicUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:") throw new InvalidArgumentError("Give an address that starts with https://.");
  return url.origin + url.pathname.replace(/\/$/, "");
}

function proxies(text: string, earlier: string[] = []): string[] {
  const given = text.split(",").map((one) => one.trim());
  if (given.every((one) => isIP(one.replace(/\/\d{1,3}$/, "")))) return [...earlier, ...given];
  throw new InvalidArgumentError("Give addresses or CIDR blocks, separated by commas.");
}

function timeout(text: string): number {
  const duration = parseDuration(text) ?? 0;
  if (duration >= SECOND && duration <= 3600 * SECOND) return duration;
  throw new InvalidArgumentError("Give a duration from 1s to 1h.");
}

export function serveCommand(program: Command): void {
  program
    .command("serve")
    .description("run the server until it is stopped")
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--port <number>", "the HTTPS port", port, 8443)
    .option("--tls-cert <file>", "a PEM certificate, in place of the self-signed one")
    .option("--tls-key <file>", "its private key")
    .option("--public-url <url>", "the address at which users reach the server", publicUrl)
    .option("--http-port <number>", "a plain HTTP port, for a proxy that terminates TLS", port)
    .option("--trust-proxy <addresses>", "the proxies whose X-Forwarded headers are trusted", proxies)
    .addOption(
      new Option("--client-timeout <duration>", "how long a client may keep the server waiting")
        .argParser(timeout)
        .default(20 * SECOND, "20s"),
    )
    .action(
      local<ServeOptions>(async ({ folder, options }) => {
        // Loaded only here, so that the other commands start quickly.
        await (await import("../../serve.ts")).serve(folder, options);
        return undefined;
      }),
    );
}

export function demoCommand(program: Command): void {
  program
    .command("demo")
    .description("serve a throwaway store of invented data, in which every page has something to show")
    .option("--port <number>", "the HTTPS port (default: any free one)", port)
    .action(
      local<{ port?: number }>(async ({ options }) => {
        await (await import("../../demo/demo.ts")).serveDemo(options);
        return undefined;
      }),
    );
}
