import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Client } from "../../src/client/index.ts";
import { openTab, signIn } from "../support/browser.ts";
import { until } from "../support/helpers.ts";
import { isFullRun } from "../support/run/full-run.ts";
import { command, preload } from "../support/server.ts";

/** Something that the demo's data puts on each page of the menu. */
const SHOWN = {
  Home: "Retired feed",
  Alerts: "parcel-notice[.]example",
  Indicators: "parcel-notice[.]example",
  Disputed: "203[.]0[.]113[.]21",
  Groups: "Paper Heron",
  Tasks: "Reimage",
  Victims: "The finance team",
  Tags: "lantern",
  Imports: "Example Vendor",
  Feeds: "Scanners",
  "Source report": "Night shift",
  "Block lists": "resolver",
  "Warning lists": "Our own services",
  "Audit trail": "admin",
  Administration: "analyst",
};

test.runIf(isFullRun)(
  "the demo fills the console, leaves a real database alone, and is gone when it stops",
  async () => {
    const env = { ...process.env, THREATKEEP_DATABASE_URL: "not the address of a database" };
    const stdio = ["ignore", "pipe", "inherit", "ipc"];
    const child = spawn(process.execPath, [preload("die-with-parent"), command, "demo", "--json"], { env, stdio });
    onTestFinished(() => child.kill());
    const demo = JSON.parse((await Promise.race([once(child.stdout, "data"), once(child, "close")]))[0]);

    const client = Client.fromFile(join(demo.data, "admin.json"));
    const kinds = async () => new Set((await client.data("GET", "/v2/alerts")).alert.map(({ kind }) => kind));
    const wanted = ["hit", "retroHit", "held", "watch"];
    await until("the alerts", async () => wanted.every(Set.prototype.has, await kinds()));
    client.close();

    const tab = await openTab(demo);
    await tab.open("/");
    await signIn(tab, demo);
    for (const [page, text] of Object.entries(SHOWN)) {
      await tab.page.getByRole("navigation").getByRole("link", { name: page }).first().click();
      await tab.settled();
      await tab.sees(text, tab.page.locator("main"));
    }
    await tab.page.close();

    child.kill("SIGINT");
    expect([await once(child, "exit"), existsSync(demo.data)]).toEqual([[0, null], false]);
  },
);
