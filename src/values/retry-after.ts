// How our own client and console treat a server that asks them to come back later.

/** For how long in all they go on trying. */
export const RETRY_SECONDS = 120;

/** Undefined unless the answer says that nothing was done, and when to send the request again. */
export function secondsToWait(status: number, retryAfter: string | null | undefined): number | undefined {
  const isRequestToWait = (status === 429 || status === 503) && /^\d+$/.test(retryAfter ?? "");
  return isRequestToWait ? Math.max(1, Number(retryAfter)) : undefined;
}

/** In milliseconds, and a little longer by chance, so that those who were refused together do not return together. */
export const spreadOut = (seconds: number) => seconds * 1000 * (1 + Math.random() / 4);
