import { expect, test } from "vitest";
import { openTab, signedIn } from "../support/browser.ts";
import { isFullRun } from "../support/run/full-run.ts";
import { fillOwner } from "../support/seeding/every-page.ts";
import { sharedServer, tempFile } from "../support/server.ts";

const server = await sharedServer();
const ADMINISTRATION = ["users", "owners", "sign-in", "settings", "exclusions", "types"].map(
  (name) => `/admin/${name}`,
);

const PHONE = { width: 375, height: 740 };
const LOOKS = [
  ["light", 1400],
  ["dark", 800],
];

test.runIf(isFullRun).for(LOOKS)(
  "no page has a serious axe finding or is wider than its window: %s, %i pixels",
  async ([colorScheme, width]) => {
    const options = { colorScheme, viewport: { width, height: 900 } };
    const user = await server.org();
    const pages = await fillOwner(
      server,
      user,
      "A rather long name, of the kind that people really give to their things",
    );
    const findings = [];
    async function check(tab, what) {
      findings.push(...(await tab.seriousFindings()).map((finding) => `${what}: ${finding}`));
      if ((await tab.page.evaluate(() => document.documentElement.scrollWidth)) > width)
        findings.push(`${what} is too wide`);
    }

    const stranger = await openTab(server, options);
    await stranger.open("/");
    await check(stranger, "sign-in");

    const tab = await signedIn(server, user.owner, "admin", { instanceAdmin: true }, options);
    for (const address of [
      ...pages,
      ...ADMINISTRATION,
      "/audit",
      "/account",
      "/warning-lists",
      "/catalog",
      "/search?q=lure.bad.example+10.0.0.1+new.example",
      "/imports/new",
    ]) {
      await tab.visit(address);
      await check(tab, address);
    }
    await tab.page
      .locator("input[type=file]")
      .setInputFiles(tempFile("list.txt", "203.0.113.1\n203.0.113.2\n203.0.113.999\n"));
    await tab.sees("Rejected lines");
    await check(tab, "preview");
    await tab.visit("/reference");
    await tab.page.getByRole("button", { name: "/v2/whoami" }).click();
    await check(tab, "reference");
    await tab.visit("/tasks");
    await tab.field("Select all on this page").check();
    await check(tab, "selection");
    await tab.press("New task");
    await tab.field("Name").waitFor();
    await check(tab, "dialog");
    expect(findings).toEqual([]);
  },
);

test("on a phone, no table runs off the screen, and the header's search and owner can be read", async () => {
  const user = await server.org();
  await user.host("lure.bad.example", { rating: 4 });
  const tab = await signedIn(server, user.owner, "admin", { instanceAdmin: true }, { viewport: PHONE });
  const cutOff = (selector) =>
    tab.page
      .locator(selector)
      .evaluateAll((all) => all.map(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth));
  for (const address of ["/indicators", "/search?q=www.lure.bad.example+10.0.0.1", "/admin/users", "/audit"]) {
    await tab.visit(address);
    await tab.page.locator("main :is(table, .rows)").first().waitFor();
    expect(await cutOff("html, .table-scroll"), address).not.toContain(true);
  }
  expect(await cutOff("header [data-truncate]")).toEqual([false]);
  expect((await tab.field("Search").boundingBox()).width).toBeGreaterThan(300);
});

test("an indicator is found and rated by keyboard alone", async () => {
  const user = await server.org();
  const host = await user.host("keys.example");
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open("/labels");
  const { keyboard } = tab.page;
  const focused = () =>
    tab.page.evaluate(() => document.activeElement.getAttribute("aria-label") ?? document.activeElement.textContent);
  async function activate(name) {
    await tab.settled();
    for (let presses = 0; presses < 60 && (await focused()) !== name; presses++) await keyboard.press("Tab");
    expect(await focused()).toBe(name);
    await keyboard.press("Enter");
  }
  await keyboard.press("/");
  await keyboard.type("keys[.]example\n");
  await activate("keys[.]example");
  await activate("Edit rating");
  await keyboard.type("4\n");
  await expect.poll(focused, { timeout: 30_000 }).toBe("Edit rating");
  expect((await user.get(host)).host.rating).toBe(4);
});
