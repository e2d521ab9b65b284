// What the process does for its operator, on any engine.
import { once } from "node:events";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { connect as connectTls } from "node:tls";
import { describe, expect, test } from "vitest";
import { ownCertificate } from "../../src/cli/certificate.ts";
import { DataFolder } from "../../src/cli/data-folder.ts";
import { asSoonAs, range, sleep, until } from "../support/helpers.ts";
import { expectAppliedOnce, firstChunk, SMALL_CHUNKS, sourced } from "../support/jobs.ts";
import { freePort } from "../support/peers/network.ts";
import { newServer, tempPath } from "../support/server.ts";

async function newPair() {
  const folder = new DataFolder(tempPath("pair"));
  folder.create();
  return ownCertificate(folder);
}

const TOKEN = "a-token-for-the-metrics";
const [plainPort, certFile, keyFile, pair] = [
  await freePort(),
  tempPath("cert.pem"),
  tempPath("key.pem"),
  await newPair(),
];
writeFileSync(certFile, pair.cert);
writeFileSync(keyFile, pair.key);
const flags = ["--http-port", plainPort, "--trust-proxy", "127.0.0.1", "--tls-cert", certFile, "--tls-key", keyFile];
const server = await (await newServer({ THREATKEEP_METRICS_TOKEN: TOKEN, ...SMALL_CHUNKS })).start(
  ...flags,
  "--client-timeout",
  "2s",
);
const team = await server.org();

const logLines = () =>
  server.log
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
const lineOf = ({ headers }) =>
  until("the log line", () => logLines().find(({ reqId }) => reqId === headers["x-request-id"]));

async function newDocument() {
  const { document } = await team.post("/v2/groups/documents", { name: "Sample", fileName: "sample.bin" });
  return `/v2/groups/documents/${document.id}`;
}

test("the log has a JSON line for each request, with its id and route, and no value or token", async () => {
  const read = await team.call("GET", `${await team.host("hushed.example")}?includeTags=true`);
  const { url } = (await team.post("/v2/lists", { name: "edge", types: ["Host"] })).list;
  const [pulled, stray] = [await server.fetch(url), await server.fetch("/v2/hushed")];

  const route = "/v2/indicators/:indicatorType/:indicator";
  expect(await lineOf(read)).toMatchObject({
    level: "info",
    method: "GET",
    route,
    status: 200,
    user: team.userName,
    ip: "127.0.0.1",
  });
  expect(await lineOf(pulled)).toMatchObject({ route: "/pull/:token", status: 200 });
  expect(await lineOf(stray)).toMatchObject({ status: 403 });
  for (const secret of ["hushed", url.split("/").pop(), team.credentials.secretKey])
    expect(server.log).not.toContain(secret);
});

test("metrics need their token, and count requests and items", async () => {
  const scrape = (token) => server.fetch("/metrics", { headers: token && { authorization: `Bearer ${token}` } });
  expect([(await scrape()).status, (await scrape("wrong")).status]).toEqual([401, 401]);
  const lines = (await scrape(TOKEN)).text.split("\n");
  expect(lines).toEqual(
    expect.arrayContaining([
      'threatkeep_http_requests_total{method="GET",route="/metrics",status="401"} 2',
      'threatkeep_items{kind="indicator"} 1',
      "threatkeep_healthy 1",
      expect.stringMatching(/^process_resident_memory_bytes \d+/),
    ]),
  );
  expect(lines.filter((line) => line.includes("hushed"))).toEqual([]);
});

describe.concurrent("slow clients", () => {
  const listeners = {
    https: () => connectTls({ port: server.port, host: "127.0.0.1", ca: readFileSync(certFile) }),
    plain: () => connect(plainPort, "127.0.0.1"),
  };

  /** Sends `start` and then a byte now and again, and gives what the server said before it hung up. */
  async function trickle(socket, start) {
    let answer = "";
    socket.on("data", (chunk) => {
      answer += chunk;
    });
    socket.on("error", () => {}).write(start);
    const drip = start && setInterval(() => socket.write("a"), 300);
    await new Promise((resolve) => socket.on("close", resolve));
    clearInterval(drip);
    return answer;
  }

  test.for(Object.keys(listeners))("headers that never end get a 408 on the %s listener", async (name) => {
    expect(await trickle(listeners[name](), "GET /healthz HTTP/1.1\r\nx-slow: ")).toMatch(
      /^HTTP\/1.1 408.*too slowly/s,
    );
  });

  test("a connection that says nothing is closed", async () => {
    for (const answer of await Promise.all(
      [server.port, plainPort].map((port) => trickle(connect(port, "127.0.0.1"), "")),
    )) {
      expect(answer).toMatch(/^$|^HTTP\/1.1 408/);
    }
  });

  test("a body that trickles gets a 408, and a steady one may take as long as it likes", async () => {
    async function upload(piece, pieces) {
      const [path, body] = [await newDocument(), new PassThrough()];
      const answer = team.call("POST", `${path}/upload`, body);
      for (const _ of range(pieces)) await sleep(250, body.write(piece));
      if (piece.length > 1) body.end();
      return (await answer).status;
    }
    expect(await Promise.all([upload("a", 4), upload("a".repeat(2000), 24)])).toEqual([408, 200]);
  });

  test("a download that nobody reads is dropped, and one that is read slowly is not", async () => {
    const path = await newDocument();
    await team.post(`${path}/upload`, Buffer.alloc(40_000_000, "a"));
    const [unread, slow] = await Promise.all(range(2).map(() => team.client.send("GET", `${path}/download`)));
    let size = 0;
    for await (const { length } of slow) {
      size += length;
      if (size % 2_000_000 < length) await sleep(250);
    }
    expect(size).toBe(40_000_000);
    expect(await lineOf(unread)).toMatchObject({ status: 499 });
  });

  test("what is not HTTP is refused in the envelope", async () => {
    const socket = listeners.plain();
    socket.write("\x16\x03\x01 hello\r\n\r\n");
    expect(await text(socket)).toMatch(/^HTTP\/1.1 400.*"status":"Failure"/s);
  });
});

test("a renewed certificate is used without a restart, and half a renewal is not", async () => {
  const [old, renewed] = [tempPath("old.pem"), await newPair()];
  copyFileSync(certFile, old);
  const trusting = (caFile) => team.at({ url: server.url, caFile }).get("/v2/whoami");

  writeFileSync(certFile, renewed.cert);
  server.process.kill("SIGHUP");
  await until("the warning", () => server.log.includes("kept the old certificate"));
  await trusting(old);

  writeFileSync(keyFile, renewed.key);
  await until("the reload", () => server.log.includes("reloaded the certificate"));
  await trusting(renewed.caFile);
  await expect(trusting(old)).rejects.toThrow(/certificate/);
});

test("SIGTERM lets a request finish, gives a job back, and exits with 0", async () => {
  await server.stop();
  await server.start(...flags);
  const analyst = await server.org();
  const id = await analyst.client.submitBatch(sourced("stopped"));
  const body = new PassThrough();
  body.write("begun");
  const upload = analyst.call("POST", "/v2/imports?dryRun=true", body);
  await until(
    "the upload to start",
    async () => (await server.sql("select id from blob where job_id is null and item_id is null")).length,
  );
  await firstChunk(analyst);

  const [logged, exit] = [server.log.length, once(server.process, "close")];
  server.process.kill("SIGTERM");
  await asSoonAs("the stop to begin", () => server.log.includes("stopping", logged));
  body.end(".example");
  expect([(await upload).status, (await exit)[0]]).toEqual([202, 0]);
  expect(await server.sql("select id from job where lease is not null")).toEqual([]);

  await server.start(...flags);
  await analyst.client.finishBatch(id);
  await expectAppliedOnce(analyst);
});
