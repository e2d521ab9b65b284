import type { Actor, Directory } from "../../core/access/index.ts";
import { type Download, type DownloadRequest, download, LONGEST_RETRY_DELAY, RetryLater } from "../../io/download.ts";
import type { AddressGuard } from "../../io/outgoing.ts";
import { isPublicAddress } from "../../io/public-address.ts";
import { DAY, SECOND } from "../../values/time.ts";
import { openRequest } from "./request.ts";

export interface Fetchable extends Pick<DownloadRequest, "subject" | "validators" | "signal"> {
  /** The URL and the headers, encrypted. */
  request: string;
  /** Another request to the same server, which gets the same credentials. */
  instead?: { url: URL; headers: Record<string, string>; body?: string };
}

function requestInstead(own: ReturnType<typeof openRequest>, { url, headers, body }: Required<Fetchable>["instead"]) {
  const { origin, username, password } = new URL(own.url);
  if (url.origin !== origin) throw new Error("A feed's credentials must not leave its own server.");
  const { href } = Object.assign(new URL(url), { username, password });
  return { url: href, headers: { ...headers, ...own.headers }, body };
}

export function addressGuard(directory: Directory): AddressGuard {
  const allowsPrivate = directory.setting("feedsAllowPrivate");
  return {
    mayReach: (address) => allowsPrivate || isPublicAddress(address),
    trustsProxy: allowsPrivate || directory.setting("feedsTrustProxy"),
  };
}

/** Downloads under the installation's address guard and limits. */
export function fetchFrom<T>(
  { store, directory }: Pick<Actor, "store" | "directory">,
  { request, instead, ...rest }: Fetchable,
  use: (download: Download) => Promise<T>,
): Promise<T> {
  const rules = {
    ...addressGuard(directory),
    maxBytes: directory.setting("maxUploadBytes"),
    timeLimit: directory.setting("maxFeedSeconds") * SECOND,
  };
  const own = openRequest(store, request);
  return download({ ...(instead ? requestInstead(own, instead) : own), ...rules, ...rest }, use);
}

/**
 * The wait doubles with each failure in a row after the first, up to a day. It is never shorter than the publisher
 * asked for in the last `failure`.
 */
export function delayAfter(interval: number, failures: number, failure?: Error): number {
  const backOff = Math.min(DAY, interval * 2 ** Math.min(Math.max(failures - 1, 0), 20));
  return Math.max(interval, backOff, failure instanceof RetryLater ? failure.delay : 0);
}

/** The most that `delayAfter` can give. */
export const longestDelay = (interval: number, failures: number) =>
  failures === 0 ? interval : Math.max(interval, DAY, LONGEST_RETRY_DELAY);
