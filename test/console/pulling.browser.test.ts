import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { until } from "../support/helpers.ts";
import { serveTaxii, stixHost } from "../support/peers/servers.ts";
import { sharedServer } from "../support/server.ts";

const server = await sharedServer();
await server.set("feedsAllowPrivate", true);

test("a TAXII server's collection is chosen from a list, and pulled with the same password", async () => {
  const [user, peer] = [await server.org(), await serveTaxii()];
  peer.add(stixHost(1));
  const tab = await signedIn(server, user.owner, "admin");
  await tab.open("/feeds");
  await tab.press("Browse a TAXII server");
  await tab.fill({ Address: peer.origin, "User name": "team", Password: "sécret" });
  await tab.submit("Show its collections");
  await tab.sees("Not readable");
  await tab.submit("Add as a feed");
  await tab.submit("Add the feed and run it");
  await tab.heading("Set 1");
  await tab.sees("A TAXII 2.1 collection");
  await until("the host to arrive", async () => (await user.summaries()).includes("h1.example"));
  expect(peer.headers.at(-1).authorization).toBe(`Basic ${Buffer.from("team:sécret").toString("base64")}`);
});
