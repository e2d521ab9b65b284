// What the demo's server talks to, on loopback: a feed, a feed that is down, and a webhook.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { scannerFeed } from "./files.ts";

export interface Neighbours {
  feed: string;
  brokenFeed: string;
  webhook: string;
}

export async function startNeighbours(): Promise<Neighbours> {
  const server = createServer((request, response) => {
    request.resume();
    response.setHeader("connection", "close");
    if (request.url === "/scanners.txt") response.end(scannerFeed());
    else response.writeHead(request.url === "/webhook" ? 204 : 404).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { feed: `${origin}/scanners.txt`, brokenFeed: `${origin}/moved.txt`, webhook: `${origin}/webhook` };
}
