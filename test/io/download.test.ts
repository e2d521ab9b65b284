import dns from "node:dns/promises";
import { afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { collect } from "../../src/io/bytes.ts";
import { download } from "../../src/io/download.ts";
import { sleep } from "../support/helpers.ts";
import { serveFeed } from "../support/peers/feed.ts";
import { serveProxy } from "../support/peers/proxy.ts";

// No name is looked up outside this machine: one ending in .invalid does not exist, and any other is loopback.
beforeAll(() => {
  const lookup = vi.spyOn(dns, "lookup").mockImplementation(async (host) => {
    if (host.endsWith(".invalid")) throw Object.assign(new Error(host), { code: "ENOTFOUND" });
    return [{ address: "127.0.0.1", family: 4 }];
  });
  return () => lookup.mockRestore();
});

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

const defaults = { headers: {}, validators: {}, mayReach: () => true, maxBytes: 1e8, timeLimit: 60_000 };
const fetched = (url, rules = {}) =>
  download({ ...defaults, subject: "The feed", url, ...rules }, async ({ body, mayBeCutOff }) => ({
    text: String(await collect(body)),
    mayBeCutOff,
  }));
const named = ({ url }, host) => url.replace("127.0.0.1", host);
const portOf = ({ url }) => new URL(url).port;

async function serveRaw(answer) {
  return Object.assign(await serveFeed(), { handle: ({ socket }) => socket.end(answer) });
}

test.for(["127.0.0.1", "localhost"])("the address is checked again after a redirect to %s", async (host) => {
  const [outer, inner] = [await serveFeed(), await serveFeed("a.example")];
  Object.assign(outer, { status: 302, headers: { location: named(inner, host) } });
  // Both servers are on loopback, so the first connection stands in for a public one.
  const mayReach = () => outer.requests.length === 0;

  await expect(fetched(outer.url, { mayReach })).rejects.toThrow(/private or reserved/);
  expect([outer.requests.length, inner.requests.length]).toEqual([1, 0]);
});

test("a password in the URL follows a redirect within its origin, and no other", async () => {
  const [feed, other] = [await serveFeed(), await serveFeed("a.example")];
  feed.handle = ({ url }, response) =>
    response.writeHead(302, { location: url === "/list" ? `${feed.url}/moved` : other.url }).end();
  await fetched(feed.url.replace("//", "//me:p%40ss@"));
  const basic = `Basic ${btoa("me:p@ss")}`;
  expect([...feed.requests, ...other.requests].map((one) => one.authorization)).toEqual([basic, basic, undefined]);
});

test("the status 203 is a success", async () => {
  const feed = Object.assign(await serveFeed("a.example"), { status: 203 });
  expect(await fetched(feed.url)).toEqual({ text: "a.example", mayBeCutOff: false });
});

test.for([
  [{ "retry-after": "7200" }, 7_200_000],
  [{ "retry-after": "Tue, 03 Mar 2026 12:05:00 GMT", date: "Tue, 03 Mar 2026 12:00:00 GMT" }, 300_000],
  [{ "retry-after": "99999999999" }, 7 * 86_400_000],
  [{ "retry-after": "soon" }, undefined],
])("the headers %j ask for a wait of %s ms", async ([headers, delay]) => {
  const feed = Object.assign(await serveFeed(), { status: 429, headers });
  const failure = await fetched(feed.url).catch((error) => error);
  expect([failure.message, failure.delay]).toEqual([expect.stringMatching(/status 429/), delay]);
});

test.for([
  "content-length: 100\r\n\r\na.example\n",
  "connection: close\r\ncontent-length: 100\r\n\r\na.example\n",
  "transfer-encoding: chunked\r\n\r\na\r\na.example\n\r\n",
  "connection: close\r\ntransfer-encoding: chunked\r\n\r\na\r\na.example\n\r\n",
])("an answer that stops before its stated end is refused: %j", async (rest) => {
  const feed = await serveRaw(`HTTP/1.1 200 OK\r\n${rest}`);
  await expect(fetched(feed.url)).rejects.toThrow(/download was interrupted/);
});

test("an answer with no stated end is marked, and reaches a slow reader whole", async () => {
  const text = "a.example\n".repeat(100_000);
  const { url } = await serveRaw(`HTTP/1.0 200 OK\r\n\r\n${text}`);
  const read = await download({ ...defaults, url }, async ({ body, mayBeCutOff }) => {
    let size = 0;
    for await (const part of body) size += await sleep(2, part.length);
    return [size, mayBeCutOff];
  });
  expect(read).toEqual([text.length, true]);
});

test("the time limit ends a download that has begun", async () => {
  const feed = Object.assign(await serveFeed(), { handle: (_, response) => response.write("a.example\n") });
  await expect(fetched(feed.url, { timeLimit: 1000 })).rejects.toThrow(/longer than the limit of 1s/);
});

async function behindProxy(variable = "HTTP_PROXY") {
  const [proxy, feed] = [await serveProxy(), await serveFeed("a.example")];
  vi.stubEnv(variable, proxy.url.replace("//", "//me:secret@"));
  return { proxy, feed };
}

test("a proxy is given the address that was checked, and the feed its own name", async () => {
  const { proxy, feed } = await behindProxy();
  expect((await fetched(named(feed, "feed.example"))).text).toBe("a.example");
  expect(proxy).toMatchObject({
    asked: [`CONNECT 127.0.0.1:${portOf(feed)}`],
    credentials: [`Basic ${btoa("me:secret")}`],
  });
  expect(feed.requests).toEqual([expect.not.objectContaining({ "proxy-authorization": expect.anything() })]);
  expect(feed.requests[0].host).toBe(`feed.example:${portOf(feed)}`);
});

test("a proxy is not asked for a private address, nor for a name that cannot be checked", async () => {
  const { proxy, feed } = await behindProxy("all_proxy");
  const mayReach = () => false;
  for (const url of [feed.url, named(feed, "feed.example"), named(feed, "feed.example").replace("http", "https")]) {
    await expect(fetched(url, { mayReach })).rejects.toThrow(/private or reserved/);
  }
  await expect(fetched(feed.url, { mayReach, trustsProxy: true })).rejects.toThrow(/private or reserved/);
  await expect(fetched(named(feed, "feed.invalid"))).rejects.toThrow(/cannot resolve feed.invalid.*feedsTrustProxy/);
  expect([proxy.asked, feed.requests]).toEqual([[], []]);
});

test("a trusted proxy gets the name, and a host that bypasses it is still checked", async () => {
  const { proxy, feed } = await behindProxy();
  const rules = { mayReach: () => false, trustsProxy: true };
  vi.stubEnv("NO_PROXY", ".corp.example");
  expect((await fetched(named(feed, "feed.invalid"), rules)).text).toBe("a.example");
  await expect(fetched(named(feed, "feed.corp.example"), rules)).rejects.toThrow(/private or reserved/);
  expect(proxy.asked).toEqual([`GET ${named(feed, "feed.invalid")}`]);
});

test("a proxy may be named without a scheme, and its refusal is told as its own", async () => {
  const proxy = Object.assign(await serveProxy(), { status: 403 });
  vi.stubEnv("https_proxy", new URL(proxy.url).host);
  await expect(fetched("https://feed.example/list")).rejects.toThrow(
    /the proxy answered with the status 403 Forbidden/,
  );
  expect(proxy.asked).toEqual(["CONNECT feed.example:443"]);
});
