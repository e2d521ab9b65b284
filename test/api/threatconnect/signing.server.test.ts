import { expect, test } from "vitest";
import { signature } from "../../../src/client/index.ts";
import { freePort } from "../../support/peers/network.ts";
import { startServer } from "../../support/server.ts";

const plainPort = await freePort();
const server = await startServer("--http-port", plainPort);
const { accessId, secretKey } = server.admin.credentials;

function signed(target, { method = "GET", scheme = "SVC", id = accessId, key = secretKey, skew = 0 } = {}) {
  const timestamp = String(Math.floor(Date.now() / 1000) + skew);
  return { timestamp, authorization: `${scheme} ${id}:${signature(key, target, method, timestamp)}` };
}
const statusOf = async (target, headers, options) => (await server.fetch(target, { headers, ...options })).status;

test("both scheme words get in, and no other", async () => {
  const results = {};
  for (const scheme of ["SVC", "TC", "TC-Token", "Bearer"])
    results[scheme] = await statusOf("/v2/owners", signed("/v2/owners", { scheme }));
  expect(results).toEqual({ SVC: 200, TC: 200, "TC-Token": 403, Bearer: 403 });
});

test("the signature covers the key, the method, and the target as it was sent", async () => {
  expect(await statusOf("/v2/owners", {})).toBe(403);
  expect(await statusOf("/v2/owners", signed("/v2/owners", { key: "wrong" }))).toBe(403);
  expect(await statusOf("/v2/owners", signed("/v2/owners", { id: "404", key: "none" }))).toBe(403);
  expect(await statusOf("/v2/owners", signed("/v2/owners", { method: "POST" }))).toBe(403);
  for (const sent of ["/v2/owners?resultLimit=1", "/api/v2/owners", "/v2/owners/", "//v2/owners", "/api//v2/OWNERS"]) {
    expect(await statusOf(sent, signed("/v2/owners")), sent).toBe(403);
    expect(await statusOf(sent, signed(sent)), sent).toBe(200);
  }
});

test("the clock may be five minutes off", async () => {
  for (const skew of [-280, 280]) expect(await statusOf("/v2/owners", signed("/v2/owners", { skew }))).toBe(200);
  for (const skew of [-320, 320]) {
    const answer = await server.fetch("/v2/owners", { headers: signed("/v2/owners", { skew }) });
    expect([answer.status, answer.body.message]).toEqual([403, expect.stringContaining("Timestamp")]);
  }
});

test("a stranger cannot tell which paths exist, or have a path decoded", async () => {
  for (const [target, whenSigned] of [
    ["/v2/nothing", 404],
    ["/v2", 404],
    ["/v2/indicators/hosts/%E0%A4%A", 400],
    ["/v2/indicators/hosts/%00", 400],
  ]) {
    expect(await statusOf(target, {}), target).toBe(403);
    expect(await statusOf(target, signed(target)), target).toBe(whenSigned);
  }
});

test("the plain port answers only when a trusted proxy vouches for HTTPS", async () => {
  const vouched = { ...signed("/v2/owners"), "x-forwarded-proto": "https" };
  const origin = `http://127.0.0.1:${plainPort}`;
  expect(await statusOf("/v2/owners", vouched, { origin })).toBe(403);

  for (const [proxy, status] of [
    ["192.0.2.1", 403],
    ["127.0.0.0/8", 200],
  ]) {
    await server.stop();
    await server.start("--http-port", plainPort, "--trust-proxy", proxy);
    expect(await statusOf("/v2/owners", vouched, { origin }), proxy).toBe(status);
    expect(await statusOf("/v2/owners", signed("/v2/owners"), { origin })).toBe(403);
  }
});

test("every failure is JSON in the envelope, with no charset", async () => {
  const { admin } = server;
  const json = { "content-type": "application/json" };
  const deep = `{"hostName":"a.example","x":${"[".repeat(40)}${"]".repeat(40)}}`;
  const answers = [
    [404, /^The requested resource was not found/, await admin.call("GET", "/elsewhere")],
    [404, /^The requested resource was not found/, await admin.call("PATCH", "/v2/owners")],
    [400, /not valid JSON/, await admin.call("POST", "/v2/indicators/hosts", Buffer.from("{oops"), json)],
    [400, /JSON object/, await admin.call("POST", "/v2/indicators/hosts", [])],
    [400, /UTF-8/, await admin.call("POST", "/v2/indicators/hosts", Buffer.from([0x22, 0xff, 0x22]), json)],
    [400, /hostName is required/, await admin.call("POST", "/v2/indicators/hosts", undefined, json)],
    [413, /limit of 32/, await admin.call("POST", "/v2/indicators/hosts", Buffer.from(deep), json)],
    [413, /limit of 10485760 bytes/, await admin.call("POST", "/v2/indicators/hosts", Buffer.alloc(11e6, " "), json)],
  ];
  for (const [status, message, answer] of answers) {
    expect([answer.status, answer.headers["content-type"]]).toEqual([status, "application/json"]);
    expect(answer.body).toEqual({ status: "Failure", message: expect.stringMatching(message) });
  }
});

test("with the API switched off, only administration works", async () => {
  await server.set("apiEnabled", false);
  await server.admin.refused(503, "GET", "/v2/owners");
  await server.set("apiEnabled", true);
  expect(await server.admin.count("/v2/owners")).toBe(1);
});
