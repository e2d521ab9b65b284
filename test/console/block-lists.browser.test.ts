import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { addList } from "../support/lists.ts";
import { sharedServer } from "../support/server.ts";

const server = await sharedServer();

test("the console says what a change takes off a list before it is made, and remembers it after", async () => {
  const analyst = await server.org();
  for (const [name, confidence] of Object.entries({ one: 90, two: 20, three: 70 })) {
    await analyst.post(`${await analyst.host(`${name}.heron.example`, { confidence })}/tags/heron`);
  }
  const list = await addList(server, analyst, { name: "dns", types: "Host", tags: ["heron"] });
  const tab = await signedIn(server, analyst.owner, "admin", { instanceAdmin: true });

  await tab.open("/block-lists");
  await tab.follow("Entries and history");
  await tab.press("Edit dns");
  await tab.fill({ Filters: "confidence>50" });
  await tab.press("Save");
  await tab.sees("This adds 0 entries and removes 1");
  expect(await list.lines()).toHaveLength(3);
  await tab.submit("Save");
  await tab.sees("It does not pass the list's filter", tab.panel("History"));
  await tab.press("Allow a value");
  await tab.fill({ Value: "co[.]uk" });
  await tab.submit("Allow");
  await tab.sees("co[.]uk", tab.panel("Allowed despite warning lists"));
  expect(await tab.seriousFindings()).toEqual([]);

  await tab.visit("/tags/heron");
  await tab.press("Delete");
  await tab.sees("dns loses 2 entries, and will be empty.");
  await tab.submit("Cancel");

  await tab.visit("/admin/exclusions");
  await tab.press("Exclude a value");
  await tab.choose("Type", "Host");
  await tab.fill({ Value: "heron.example" });
  await tab.press("Exclude");
  await tab.sees("dns loses 2 entries, and will be empty.");
  expect(await list.lines()).toHaveLength(2);
  await tab.submit("Exclude");
  await tab.sees("Host and subdomains");
  expect(await list.lines()).toEqual([]);
});

test("a value that a listed block holds is never called not listed", async () => {
  const analyst = await server.org();
  await analyst.indicator("cidrBlocks", { Block: "192.0.2.0/24" });
  const address = await analyst.indicator("addresses", { ip: "192.0.2.9", active: false });
  await addList(server, analyst, { name: "edge", types: "Address,CIDR" });
  const tab = await signedIn(server, analyst.owner, "reader");
  await tab.open((await analyst.get(address)).address.webLink);
  await tab.sees("It is blocked all the same by the listed block 192[.]0[.]2[.]0/24", tab.panel("Block lists"));
  expect(await tab.panel("Block lists").innerText()).not.toMatch(/not listed/i);
});
