import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** A feed on loopback that answers with `status`, `headers` and `body`, or through `handle`, and records its requests. */
export async function serveFeed(body = "") {
  const feed = { status: 200, headers: {}, body, requests: [] };
  const server = createServer((request, response) => {
    feed.requests.push(request.headers);
    if (feed.handle) feed.handle(request, response);
    else if (feed.headers.etag && request.headers["if-none-match"] === feed.headers.etag) response.writeHead(304).end();
    else response.writeHead(feed.status, feed.headers).end(feed.body);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return Object.assign(feed, { url: `http://127.0.0.1:${server.address().port}/list` });
}
