// A server whose memory for large requests is all taken, and one that limits each key's requests.
import { describe, expect, test } from "vitest";
import { Client } from "../../../src/client/index.ts";
import { range, until } from "../../support/helpers.ts";
import { takeAllMemory } from "../../support/inside/busy.ts";
import { addList } from "../../support/lists.ts";
import { TaxiiClient } from "../../support/peers/taxii.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const team = await server.org();
await team.host("lure.example");
const taxii = await TaxiiClient.add(server, team.owner);
const taxii2 = (path) => server.fetch(`/taxii2/main/${path}`, { headers: { authorization: taxii.authorization } });

const LARGE_PAGE = "/v2/indicators?resultLimit=10000";
const hosts = (count) => range(count).map((index) => `host-${index}.example`);
const toldToWait = (status) => ({ status, headers: { "retry-after": expect.stringMatching(/^[1-9]\d*$/) } });

/** Resolves when the server has logged one more answer with this status. */
function nextLogged(status) {
  const count = () => server.log.split(`"status":${status}`).length;
  const before = count();
  return until(`a ${status}`, () => count() > before);
}

describe("while the memory is taken", () => {
  test("heavy requests get 503 with Retry-After, while light ones and pulls are served", async () => {
    const { url } = await addList(server, team, { types: ["Host"] });
    const [{ id }] = (await taxii2("collections/")).body.collections;
    const free = await takeAllMemory(server);
    for (const request of [
      ["GET", LARGE_PAGE],
      ["GET", "/v2/indicators?resultLimit=500&includeTags=true"],
      ["GET", "/v2/changes?resultLimit=10000"],
      ["GET", "/v2/search?q=lure&resultLimit=1000"],
      ["GET", "/v2/profile?name=Lantern"],
      ["GET", "/v2/indicators/bulk/csv"],
      ["GET", "/v2/indicators/bulk/json"],
      ["POST", "/v2/lookup", { values: hosts(10_000) }],
      ["POST", "/v2/lookup", { values: range(10_000) }],
    ]) {
      expect(await team.call(...request), request[1]).toMatchObject(toldToWait(503));
    }
    expect(await taxii2(`collections/${id}/objects/`)).toMatchObject(toldToWait(503));
    const poll = await taxii.ask("poll", "Poll_Request", { attributes: `collection_name="${team.owner}"` });
    expect(poll).toMatchObject({ ...toldToWait(503), text: expect.stringContaining('status_type="RETRY"') });

    await team.host("urgent.example");
    expect(await team.count()).toBe(2);
    expect(await team.client.lookup(hosts(100))).toHaveLength(100);
    expect((await taxii2(`collections/${id}/objects/?limit=10`)).body.objects).toHaveLength(2);
    const pulls = await Promise.all(range(5).map(() => server.fetch(url)));
    expect(pulls.map(({ text }) => text.includes("urgent.example"))).toEqual(Array(5).fill(true));

    await free();
    await team.get(LARGE_PAGE);
  });

  test("a heavy request waits for its turn, and our client tries again after a refusal", async () => {
    const free = await takeAllMemory(server);
    const impatient = new Client(team.credentials, { retrySeconds: 0 });
    await expect(impatient.request("GET", LARGE_PAGE)).rejects.toMatchObject({ status: 503, retryAfter: 2 });
    const refused = nextLogged(503);
    const again = team.client.data("GET", LARGE_PAGE);
    await refused;
    await server.set("maxWaitSeconds", 600);
    const waiting = team.call("GET", LARGE_PAGE);
    await team.count();
    await free();
    expect([(await again).indicator[0].summary, (await waiting).status]).toEqual(["lure.example", 200]);
  });

  test("a small page that turns out large is refused", async () => {
    const wordy = await server.org();
    await wordy.batch({
      indicator: hosts(40).map((summary) => ({ summary, type: "Host", description: "a".repeat(30_000) })),
    });
    const free = await takeAllMemory(server);
    expect(await wordy.call("GET", "/v2/indicators")).toMatchObject(toldToWait(503));
    await free();
    expect(await wordy.count()).toBe(40);
  });
});

test("clients that leave, while they wait or while they are served, give their memory back", async () => {
  const free = await takeAllMemory(server);
  await server.set("maxWaitSeconds", 600);
  const leave = new AbortController();
  const waiting = range(3).map(() => team.client.send("GET", LARGE_PAGE, { signal: leave.signal }));
  await team.count();
  leave.abort();
  await Promise.allSettled(waiting);
  await free();
  for (const _ of range(3)) (await team.client.send("GET", "/v2/indicators/bulk/json")).destroy();
  await team.get(LARGE_PAGE);
});

test("each key has its own allowance of requests, once a limit is set", async () => {
  const [script, other] = [await server.user(team.owner, "editor"), await server.org()];
  const { url } = await addList(server, team, { types: ["Host"] });
  const statusesOf = async (send) => (await Promise.all(range(3).map(send))).map(({ status }) => status).sort();
  await server.set("maxRequestsPerMinute", 1);
  expect(await statusesOf(() => script.call("GET", "/v2/owners"))).toEqual([200, 429, 429]);
  const refusal = await script.call("POST", "/v2/indicators/hosts", { hostName: "late.example" });
  expect(refusal).toMatchObject({ ...toldToWait(429), text: expect.stringContaining("maxRequestsPerMinute") });
  await other.get("/v2/owners");
  expect(await statusesOf(() => taxii2("collections/"))).toEqual([200, 429, 429]);
  expect(await statusesOf(() => server.fetch(url))).toEqual([200, 200, 200]);
  expect(await statusesOf(() => server.admin.call("GET", "/v2/admin/settings"))).toEqual([200, 200, 200]);
  await server.set("maxRequestsPerMinute", 0);
  await script.refused(404, "GET", "/v2/indicators/hosts/late.example");
});
