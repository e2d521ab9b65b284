// Mail addresses that we send to or from, and the address of the mail server.
import { unescape as unescapeUrl } from "node:querystring";

/** Only plain addresses, so that none can hold a second recipient or a header. */
export const isMailAddress = (text: string) => /^[\w.+'=-]{1,64}@(?:[a-z\d-]{1,63}\.){0,8}[a-z\d-]{1,63}$/i.test(text);

export interface MailServer {
  host: string;
  port: number;
  /** TLS from the first byte. */
  secure: boolean;
  requireTLS: boolean;
  ignoreTLS: boolean;
  auth?: { user: string; pass: string };
}

const MASK = "***";

/**
 * Reads `smtp://user:password@host:port` or `smtps://…`. A password is sent only over TLS, unless the server is on
 * this machine or the address ends in `?ignoreTLS=true`.
 */
export function readSmtpUrl(text: string): MailServer | undefined {
  if (text.length > 2000 || !URL.canParse(text)) return undefined;
  const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(text);
  const isPlain = ["", "/"].includes(pathname) && ["", "?ignoreTLS=true"].includes(search) && !hash;
  // The mask is what a form sends back if the rest of a shown address is edited.
  if (!/^smtps?:$/.test(protocol) || !hostname || !isPlain || password === MASK) return undefined;
  const [host, secure] = [hostname.replace(/^\[|\]$/g, "").toLowerCase(), protocol === "smtps:"];
  const ignoreTLS = search !== "" || /^(localhost|127(\.\d+){3}|::1)$/.test(host);
  const auth = username ? { user: unescapeUrl(username), pass: unescapeUrl(password) } : undefined;
  const usualPort = secure ? 465 : auth ? 587 : 25;
  return { host, port: Number(port || usualPort), secure, requireTLS: !!auth && !ignoreTLS, ignoreTLS, auth };
}

export function withoutPassword(text: string): string {
  const url = new URL(text);
  return url.password ? Object.assign(url, { password: MASK }).href : text;
}
