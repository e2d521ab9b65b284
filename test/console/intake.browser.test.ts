import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { serveFeed } from "../support/peers/feed.ts";
import { sharedServer, tempFile } from "../support/server.ts";

const server = await sharedServer();

test("pasted text is previewed with its rejected lines, imported and undone", async () => {
  const user = await server.org();
  await user.host("held.example");
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open("/imports/new");
  await tab.fill({ "Text to import": "held.example\n203.0.113.1\n203.0.113.999\n203.0.113.2\n" });
  await tab.press("Preview");
  await tab.sees("203.0.113.999", tab.panel("Rejected lines"));
  expect(await tab.text()).toMatch(/New\s+2\s+Held already\s+1\s+Rejected\s+1/);

  await tab.press("Import 3 indicators");
  await tab.sees("Completed");
  expect(await user.count()).toBe(3);
  await tab.press("Undo");
  await tab.submit("Undo the import");
  await tab.sees("2 indicators deleted, 1 kept");
  expect(await user.summaries()).toEqual(["held.example"]);
});

test("an import that is stuck shows on the home page, and can be cancelled", async () => {
  const user = await server.org();
  const { id } = await user.client.intake.import(Buffer.from("half-done.example"));
  // It has written a value, and has since waited for hours in a lane that never empties.
  await server.sql(`update job set state = 'queued', finished_at = null, active_at = ${Date.now() - 3 * 3_600_000},
    lane = 'expiry', position = 1e15 where id = ${id}`);
  const tab = await signedIn(server, user.owner, "admin");
  await tab.open("/");
  await tab.sees(`import ${id}: queued, with no progress for 3 hours`);
  await tab.visit(`/imports/${id}`);
  await tab.press("Stop the import");
  await tab.submit("Stop and take back");
  await tab.sees("This import was cancelled: 1 indicator deleted");
  expect(await user.count()).toBe(0);
});

test("several files are one preview with their markings, from which a value is left out", async () => {
  const user = await server.org();
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open("/imports/new");
  const files = ["libreoffice.docx", "encrypted.pdf"].map((name) => `test/fixtures/documents/${name}`);
  await tab.page.locator("input[type=file]").setInputFiles(files);
  await tab.sees("encrypted with a password", tab.panel("Files"));
  await tab.sees("TLP:AMBER", tab.panel("Values"));
  await tab.page.getByLabel("Include 198.51.100.7").uncheck();
  await tab.press("Import 11 indicators");
  await tab.sees("Completed");
  expect(await user.summaries()).toHaveLength(11);
  expect(await user.summaries()).not.toContain("198.51.100.7");
});

test("a note names an option by the label of its field", async () => {
  const tab = await signedIn(server, (await server.org()).owner, "editor");
  await tab.open("/imports/new");
  await tab.fill({ "Text to import": "indicator,first seen\nbad-host.com,01/02/2026\n" });
  await tab.press("Preview");
  await tab.sees("“Order in dates: Day first”");
  expect(await tab.text()).not.toContain("dateOrder");
});

test("a file that cannot be read says why, and offers no import", async () => {
  const tab = await signedIn(server, (await server.org()).owner, "editor");
  await tab.open("/imports/new");
  await tab.page.locator("input[type=file]").setInputFiles(tempFile("report.rtf", "{\\rtf1 bad.example}"));
  await tab.sees("The file is an RTF document");
  expect(await tab.button("Import").isDisabled()).toBe(true);
});

test("a feed is added and edited, and shows on the home page once it fails", async () => {
  const user = await server.org();
  await server.set("feedsAllowPrivate", true);
  const feed = await serveFeed("203.0.113.1\n203.0.113.2\n");
  const tab = await signedIn(server, user.owner, "admin");
  await tab.open("/feeds");
  await tab.press("New feed");
  await tab.fill({ Name: "Scanners", Address: `${feed.url}?key=abc123`, Rating: 2 });
  await tab.submit("Add the feed and run it");
  await tab.sees("Healthy");
  expect(await user.count()).toBe(2);
  expect(await tab.text()).not.toContain("abc123");

  await tab.press("Edit");
  await tab.fill({ "Fetch every": "6h", Rating: "" });
  await tab.submit("Save");
  const saved = (await user.get("/v2/feeds/Scanners")).feed;
  expect([saved.every, saved.rating, saved.url]).toEqual(["6h", undefined, `${feed.url}?key=***`]);

  feed.status = 404;
  await tab.press("Run now");
  await tab.sees("Failing");
  await tab.follow("Home");
  await tab.sees("404", tab.panel("Failing feeds"));
});
