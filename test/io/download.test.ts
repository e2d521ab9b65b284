import { expect, test } from "vitest";
import { download } from "../../src/io/download.ts";
import { serveFeed } from "../support/feed.ts";

test.for(["127.0.0.1", "localhost"])("the address is checked again after a redirect to %s", async (host) => {
  const [outer, inner] = [await serveFeed(), await serveFeed("a.example")];
  Object.assign(outer, { status: 302, headers: { location: inner.url.replace("127.0.0.1", host) } });
  // Both servers are on loopback, so the first connection stands in for a public one.
  const mayReach = () => outer.requests.length === 0;
  const request = { url: outer.url, headers: {}, validators: {}, mayReach, maxBytes: 100, timeLimit: 60_000 };

  await expect(download(request, async () => {})).rejects.toThrow(/private or reserved/);
  expect([outer.requests.length, inner.requests.length]).toEqual([1, 0]);
});
