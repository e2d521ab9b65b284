import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { enc } from "../support/helpers.ts";
import { sampled } from "../support/run/full-run.ts";
import { fillOwner } from "../support/seeding/every-page.ts";
import { startServer } from "../support/server.ts";

const server = await startServer();
const MARKUP = `<img/src=x/id=planted/onerror=alert(1)><b/id=planted>'&lt;%2F</b>`;

test("markup in every field stays text on every page, and no link leaves the console", async () => {
  const { owner } = await server.admin.post("/v2/admin/owners", { name: MARKUP });
  const user = await server.user(owner.name, "admin", { userName: MARKUP, firstName: MARKUP, lastName: MARKUP });
  const pages = await fillOwner(server, user, MARKUP);
  await server.admin.post(
    `/v2/warningLists?name=${enc(MARKUP)}&description=${enc(MARKUP)}`,
    Buffer.from("cdn.example\n"),
  );
  await server.admin.post("/v2/admin/exclusions", { type: "User Agent", value: MARKUP });
  await server.admin.post("/v2/admin/attributeTypes", { name: MARKUP, description: MARKUP });
  const tab = await signedIn(server, owner.name, "admin", { instanceAdmin: true });

  const administration = ["users", "owners", "settings", "exclusions", "types", "audit"].map(
    (name) => `/admin/${name}`,
  );
  for (const address of sampled([...pages, "/audit", "/warning-lists", ...administration], 3)) {
    await tab.visit(address);
    const main = tab.page.locator("main");
    if (address === "/hunt") {
      const log = { name: MARKUP, mimeType: "text/plain", buffer: Buffer.from(`${MARKUP} lure.bad.example\n`) };
      await main.locator("input[type=file]").setInputFiles(log);
      await tab.sees("lure[.]bad[.]example");
    }
    expect(await main.textContent(), address).toContain(MARKUP);
    expect(await main.getByRole("alert").filter({ hasNotText: "503" }).allInnerTexts(), address).toEqual([]);
    expect(await tab.page.locator("[id^=planted], img[src^=x]").count(), address).toBe(0);
    const origins = await tab.page.locator("a").evaluateAll((links) => links.map((link) => link.origin));
    expect([...new Set(origins)], address).toEqual([server.url]);
  }
});

test("an indicator is shown defanged, and its button copies the real value", async () => {
  const user = await server.org();
  await user.indicator("urls", { text: "https://bad.example/a.php?next=http://worse.example/" });
  const tab = await signedIn(server, user.owner, "reader");
  await tab.open("/indicators");
  expect(await tab.rows("Indicators")).toEqual(["hxxps://bad[.]example/a.php?next=hxxp://worse[.]example/"]);
  await tab.press("Copy the value");
  expect(await tab.page.evaluate(() => navigator.clipboard.readText())).toBe(
    "https://bad.example/a.php?next=http://worse.example/",
  );
});

test("values and names that a path cannot hold as they are can still be opened and changed", async () => {
  const user = await server.org();
  const tab = await signedIn(server, user.owner, "editor");
  for (const value of ["..", ".", "deleted", "a/b%2Fc?d#e\\f"]) {
    const { mutex } = await user.post("/v2/indicators/mutexes", { Mutex: value });
    await tab.visit(mutex.webLink);
    await tab.heading(value);
    await tab.field("Add a tag").fill(value);
    await tab.page.keyboard.press("Enter");
    await tab.panel("Labels and tags").getByRole("link", { name: value, exact: true }).click();
    await tab.button("Edit").waitFor();
    await tab.heading(value);
    expect(await tab.rows("Indicators")).toEqual([value]);
  }
});
