import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { addList } from "../support/lists.ts";
import { sharedServer } from "../support/server.ts";
import { clients, contact } from "../support/traffic.ts";

const server = await sharedServer();

test("the console rehearses a change, approves what is held, shows who contacted it, and forgets a client", async () => {
  const analyst = await server.org();
  await contact(analyst, { "app.payroll.example": clients(7), "203.0.113.9": clients(3) });
  const { host } = await analyst.post("/v2/indicators/hosts", { hostName: "payroll.example" });
  await analyst.indicator("addresses", { ip: "203.0.113.9" });
  await analyst.client.traffic.record([{ indicatorId: host.id, line: "one", client: "10.7.0.5" }], "proxy-2");
  const list = await addList(server, analyst, { name: "dns", types: ["Host", "Address"], format: "rpz", holdAbove: 2 });
  const tab = await signedIn(server, analyst.owner, "admin");

  await tab.open("/block-lists/dns");
  await tab.sees("payroll[.]example", tab.panel("Waiting for approval"));
  await tab.press("Edit dns");
  await tab.fill({ "Hold a new value for approval if it would cut off more of our clients than": "5" });
  await tab.press("Save");
  await tab.sees("203[.]0[.]113[.]9: 3 clients, 3 contacts");
  await tab.submit("Save");
  await tab.sees("1 entry");
  await tab.press("Approve");
  await tab.submit("Approve and block");
  await tab.sees("No value waits for approval.");
  expect((await list.fetch()).text).toContain("payroll.example");

  await tab.visit(`/indicators/${host.id}`);
  await tab.sees("Contacted 7 times by 7 clients", tab.panel("Our traffic"));
  await tab.sees("at proxy-2", tab.panel("Hits in our logs"));
  await tab.visit("/traffic?value=payroll.example");
  await tab.sees("app[.]payroll[.]example", tab.panel("What was contacted"));
  expect(await tab.seriousFindings()).toEqual([]);
  await tab.press("Forget a client");
  await tab.fill({ "Its address or name": "10.7.0.1" });
  await tab.submit("Forget the client");
  expect((await analyst.client.traffic.show("payroll.example")).clientCount).toBe(6);
});
