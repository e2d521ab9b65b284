// The session cookie, and the checks that keep other sites from using it.
import { createHash } from "node:crypto";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { Account, Directory } from "../../core/access/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { sameSecret } from "../../core/storage/index.ts";
import { LONGEST_SESSION, sessionAccount } from "../../features/accounts/index.ts";
import { Refusal } from "../../values/errors.ts";
import { SECOND } from "../../values/time.ts";

/** The prefix makes a browser refuse this cookie from a sibling domain or over plain HTTP. */
const NAME = "__Host-threatkeep";

export const tokenOf = ({ cookies }: FastifyRequest) => cookies[NAME];

/** Without a token, it removes the cookie. */
export function setCookie(reply: FastifyReply, token = ""): void {
  const maxAge = token ? LONGEST_SESSION / SECOND : 0;
  reply.setCookie(NAME, token, { maxAge, path: "/", httpOnly: true, secure: true, sameSite: "strict" });
}

export const csrfTokenFor = (token: string) => createHash("sha256").update(`csrf ${token}`).digest("hex");

/**
 * Stricter than SameSite, which trusts sibling domains and other ports. "none" means that the user typed the
 * address.
 */
export function requireOwnPage({ headers }: FastifyRequest): void {
  if (["same-origin", "none", undefined].includes(headers["sec-fetch-site"]?.toString())) return;
  throw new Refusal("unsigned", "The console takes requests only from its own pages.");
}

export async function requireSession(
  store: Store,
  directory: Directory,
  request: FastifyRequest,
): Promise<{ account: Account; token: string }> {
  requireOwnPage(request);
  const token = tokenOf(request);
  const account = token && (await sessionAccount(store, directory, token));
  if (!account) throw new Refusal("unsigned", "You are not signed in, or your session has ended.");
  const onlyReads = request.method === "GET" || request.method === "HEAD";
  if (!onlyReads && !sameSecret(String(request.headers["x-csrf-token"]), csrfTokenFor(token))) {
    throw new Refusal("unsigned", "The X-CSRF-Token header is missing or wrong. Load the page again.");
  }
  return { account, token };
}
