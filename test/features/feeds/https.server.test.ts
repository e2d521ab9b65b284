import { expect, test } from "vitest";
import { serveProxy } from "../../support/peers/proxy.ts";
import { newServer, sharedServer } from "../../support/server.ts";

const partner = await sharedServer();
const publisher = await partner.org();
await publisher.post("/v2/indicators/addresses", { ip: "203.0.113.9" });
const { list } = await publisher.post("/v2/lists", { name: "shared", types: ["Address"] });

async function pullWith(env) {
  const server = await (await newServer(env)).start();
  await server.set("feedsAllowPrivate", true);
  await server.admin.post("/v2/feeds", { name: "partner", url: list.url });
  return {
    run: await server.admin.client.intake.runFeed("partner"),
    held: await server.admin.summaries("/v2/indicators"),
  };
}

test("another server's block list is a feed, through a proxy, once its certificate is trusted", async () => {
  const proxy = await serveProxy();
  const { run, held } = await pullWith({ NODE_EXTRA_CA_CERTS: partner.caFile, HTTPS_PROXY: proxy.url });
  expect(proxy.asked).toEqual([`CONNECT ${new URL(list.url).host}`]);
  expect([run.failure, held]).toEqual([undefined, ["203.0.113.9"]]);
});

test("a feed with a certificate that nobody vouches for is not read", async () => {
  const { run, held } = await pullWith({});
  expect([run.failure, held]).toEqual([expect.stringMatching(/certificate.*NODE_EXTRA_CA_CERTS/), []]);
});
