import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openTab } from "../support/browser.ts";
import { startServer, tempFile } from "../support/server.ts";

const REPORT = `Paper Heron: a campaign against finance teams

The mail links to hxxps://login.paper-heron[.]example/reset, which drops a loader
(SHA-256 ${"5e".repeat(32)}). The loader calls home to 45.77.13[.]201
every hour, and falls back to cdn.paper-heron[.]example when that fails.
`;

test("a new administrator goes from the first link and a vendor's report to a blocked address and a closed task", async () => {
  const server = await startServer();
  const tab = await openTab(server);
  const { page } = tab;

  await page.goto(readFileSync(join(server.data, "console-link.txt"), "utf8").trim());
  await tab.fill({ "New password": "correct horse battery", "Repeat the new password": "correct horse" });
  await tab.press("Set the password and sign in");
  await tab.sees("The two passwords differ");
  await tab.fill({ "Repeat the new password": "correct horse battery" });
  await tab.press("Set the password and sign in");

  await tab.follow("Import a report");
  await page.locator("input[type=file]").setInputFiles(tempFile("paper-heron.txt", REPORT));
  await tab.sees("45[.]77[.]13[.]201");
  expect(await server.admin.count()).toBe(0);
  await tab.fill({ Source: "A vendor", Rating: 4, Tags: "paper-heron", "Name of the report": "Paper Heron" });
  await tab.choose("Security label", "TLP:GREEN");
  await tab.press("Import 4 indicators");
  await tab.sees("Completed");

  await tab.follow("Open its report");
  await tab.heading("Paper Heron");
  expect(await tab.rows("Indicators")).toHaveLength(4);
  expect(await tab.download(() => tab.follow("Download"))).toEqual({ name: "paper-heron.txt", text: REPORT });
  await tab.press("New task");
  await tab.fill({ Name: "Block the Paper Heron server" });
  await tab.submit("Create the task");
  await tab.heading("Block the Paper Heron server");
  expect(await tab.rows("Groups")).toEqual(["Paper Heron"]);

  await tab.follow("Block lists");
  await tab.press("New block list");
  await tab.fill({ Name: "Edge firewall", Filters: "rating>3" });
  await tab.submit("Create the block list");
  await tab.sees("1 entry");
  await tab.press("Copy the address of Edge firewall");
  const address = await page.evaluate(() => navigator.clipboard.readText());
  expect((await server.fetch(address)).text).toBe("45.77.13.201\n");

  await page.keyboard.press("/");
  await page.keyboard.type("45.77.13[.]201\n");
  await tab.follow("45[.]77[.]13[.]201");
  await tab.sees(/^Listed$/, tab.panel("Block lists"));
  await tab.sees("A vendor", tab.panel("Sources"));
  await tab.sees("paper-heron", tab.panel("Labels and tags"));
  await tab.sees("TLP:GREEN", tab.panel("Labels and tags"));

  await tab.follow("Home");
  await tab.follow("Block the Paper Heron server");
  await tab.press("Mark as completed");
  await tab.sees("Completed", tab.panel("Details"));
  await tab.follow("Home");
  await tab.sees("No open task is assigned to you.");
  expect((await server.admin.get("/v2/tasks")).task).toMatchObject([{ status: "Completed" }]);
});
