// The built console in a real Chromium.
import { readFileSync } from "node:fs";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { range, unique } from "./helpers.ts";
import { afterFile } from "./run/after-file.ts";
import { findChromium } from "./run/chromium.ts";

/** The first two and the last do needless work for every tab. The rest repeat Playwright's, which this list replaces. */
const UNWANTED_FEATURES =
  `WebUIOmniboxPopup WebUIOmniboxAimPopup AimEnabled AvoidUnnecessaryBeforeUnloadCheckSync LensOverlay
  MediaRouter NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch SpareRendererForSitePerProcess`.split(
    /\s+/,
  );

const FLAGS = [
  `--disable-features=${UNWANTED_FEATURES}`,
  "--disable-gpu",
  "--disable-software-rasterizer",
  // A page lives for a few seconds, which does not repay the work of an optimising compiler.
  "--js-flags=--no-maglev --no-turbofan",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

let launched = null;

/** One for each test file. */
function browser() {
  if (!launched) {
    launched = chromium.launch({ executablePath: findChromium(), args: FLAGS });
    afterFile(async () => {
      const closing = launched;
      launched = null;
      await (await closing).close();
    });
  }
  return launched;
}

/** One browser tab, with short forms for what a person does in it. */
export class Tab {
  /** Those that are under way. */
  requests = new Set();

  constructor(page) {
    this.page = page;
  }

  /** The open dialog if there is one, and otherwise the page. */
  get #front() {
    return this.page.locator("[role=dialog], body:not(:has([role=dialog]:visible))").filter({ visible: true }).last();
  }

  button = (name) => this.#front.getByRole("button", { name, exact: true });
  field = (label) => this.#front.locator("input, textarea").and(this.page.getByLabel(label, { exact: true }));
  panel = (name) => this.page.getByRole("region", { name, exact: true });
  press = (name) => this.button(name).click();
  follow = (name) => this.page.getByRole("link", { name, exact: true }).first().click();
  sees = (text, within = this.page) => within.getByText(text).filter({ visible: true }).first().waitFor();
  heading = (name) => this.page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
  text = () => this.page.locator("body").innerText();

  async fill(values) {
    for (const [label, value] of Object.entries(values)) await this.field(label).fill(String(value));
  }

  async choose(label, option) {
    await this.field(label).click();
    await this.page.getByRole("option", { name: option, exact: true }).click();
  }

  /** Presses a dialog's button, and waits for that dialog to go. */
  async submit(name) {
    const button = await this.button(name).elementHandle();
    await button.click();
    await button.waitForElementState("hidden");
  }

  /** Waits until nothing on the page is loading, for several frames in a row. */
  async settled() {
    await this.page.getByRole("heading", { level: 1 }).waitFor();
    for (const _ of range(3)) {
      await expect.poll(() => this.requests.size, { timeout: 30_000 }).toBe(0);
      await this.page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
      await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 30))));
    }
  }

  async open(address) {
    await this.page.goto(address);
    await this.settled();
  }

  /** As `open`, without loading the console again. */
  async visit(address) {
    if (this.page.url() === "about:blank") return this.open(address);
    await this.page.evaluate((to) => {
      history.pushState({}, "", to);
      dispatchEvent(new PopStateEvent("popstate"));
    }, address);
    // The old page stays until the new one is drawn, which takes a while on a slow machine.
    await this.page.waitForFunction(
      () => document.querySelector("main")?.dataset.address === location.pathname + location.search,
    );
    await this.settled();
  }

  /** The names or values in a table of items. */
  async rows(table) {
    await this.settled();
    return this.page.getByRole("table", { name: table, exact: true }).locator("td[data-fills] a").allInnerTexts();
  }

  /** The name and text of the file that `act` saves. */
  async download(act) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), act()]);
    return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
  }

  async seriousFindings() {
    await this.settled();
    if (!(await this.page.evaluate(() => "axe" in window))) await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate("axe.run({ resultTypes: ['violations'] })");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    return serious.flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
  }
}

/**
 * The test fails if the page throws, breaks its policy, opens an alert or asks another server for anything. It may
 * visit the origin `mayVisit`, and the server may answer with the status `mayAnswer`.
 */
export async function openTab(server, { mayVisit, mayAnswer, ...options } = {}) {
  const context = await (await browser()).newContext({
    baseURL: server.url,
    ignoreHTTPSErrors: true,
    reducedMotion: "reduce",
    viewport: { width: 1400, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const faults = [];
  const tab = new Tab(await context.newPage());
  const { page } = tab;
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => dialog.dismiss().then(() => faults.push(`alert ${dialog.message()}`)));
  page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
  page.on(
    "response",
    (answer) =>
      answer.status() >= 500 && answer.status() !== mayAnswer && faults.push(`${answer.status()} ${answer.url()}`),
  );
  page.on("request", (request) => {
    if (![server.url, mayVisit].includes(new URL(request.url()).origin)) faults.push(`asked for ${request.url()}`);
    if (request.isNavigationRequest()) tab.requests.clear();
    else tab.requests.add(request);
  });
  for (const end of ["requestfinished", "requestfailed"]) page.on(end, (request) => tab.requests.delete(request));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return tab;
}

export async function signIn(tab, { userName, password }) {
  await tab.fill({ "User name": userName, Password: password });
  await tab.press("Sign in");
  await tab.page.getByRole("button", { name: `Account: ${userName}`, exact: true }).waitFor();
}

/** An empty tab in which a new console user of the organization is signed in. `fields` are those of a new user. */
export async function signedIn(server, organization, role, fields = {}, options = {}) {
  const user = await server.user(organization, role, { userName: unique("analyst-"), kind: "console", ...fields });
  const tab = Object.assign(await openTab(server, options), { user });
  const data = { userName: user.userName, password: user.password };
  await tab.page.request.post("/console/session", { data, failOnStatusCode: true });
  return tab;
}
