// A request that is sent just as the server closes an idle connection is lost, so the client must close it first.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Client } from "../../src/client/index.ts";
import { until } from "../support/helpers.ts";
import { afterFile } from "../support/run/after-file.ts";
import { sharedServer } from "../support/server.ts";

const { data, caFile } = await sharedServer();
const pem = readFileSync(join(data, "tls.pem"));

test("the client closes a connection that is idle, but not one that waits for a slow answer", async () => {
  const sockets = new Set();
  // This server announces that it keeps a connection for two seconds, but never closes one.
  const server = createServer({ key: pem, cert: pem, keepAliveTimeout: 0 }, ({ socket, url }, response) => {
    sockets.add(socket);
    response.setHeader("connection", "keep-alive").setHeader("keep-alive", "timeout=2");
    setTimeout(() => response.end(JSON.stringify(url)), url === "/slow" ? 1500 : 0);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterFile(() => server.close().closeAllConnections());
  const url = `https://127.0.0.1:${server.address().port}`;
  const client = new Client({ url, caFile, accessId: "1", secretKey: "unchecked" });

  expect(await client.request("GET", "/quick")).toBe("/quick");
  expect(await client.request("GET", "/slow")).toBe("/slow");
  await until("the client to close its connection", () => [...sockets].every(({ destroyed }) => destroyed));
});
