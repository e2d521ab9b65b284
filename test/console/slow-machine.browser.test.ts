// What a person does while the console is still catching up. The tests hold things back, so none depends on speed.
import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { until } from "../support/helpers.ts";
import { sharedServer } from "../support/server.ts";

const server = await sharedServer();

async function editorAndHost() {
  const user = await server.org();
  const { host } = await user.get(await user.host("lure.example"));
  return { tab: await signedIn(server, user.owner, "editor"), address: host.webLink };
}

/** A busy browser serves a click before its timers, and before React's `rendering`. This makes them wait for `work`. */
async function whileBusy({ page }, { rendering }, work) {
  await page.evaluate((holdsRendering) => {
    const [waiting, { setTimeout }, { postMessage }] = [[], window, MessagePort.prototype];
    window.setTimeout = (task, delay) => setTimeout(() => (window.release ? waiting.push(task) : task()), delay);
    if (holdsRendering) {
      MessagePort.prototype.postMessage = function (message) {
        waiting.push(() => postMessage.call(this, message));
      };
    }
    window.release = () => {
      Object.assign(window, { setTimeout, release: undefined });
      MessagePort.prototype.postMessage = postMessage;
      for (const task of waiting) task();
    };
  }, rendering);
  await work();
  await page.evaluate("release()");
}

const focused = ({ page }) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.name);

test("a menu that is opened just as an edit has been saved stays open", async () => {
  const { tab, address } = await editorAndHost();
  await tab.visit(address);
  await tab.press("Edit description");
  await tab.fill({ Description: "Seen in a lure" });
  const menu = tab.field("Add a label");
  await menu.scrollIntoViewIfNeeded();
  await whileBusy(tab, { rendering: true }, async () => {
    const refreshed = tab.page.waitForResponse(/hosts\/lure\.example\?.*includes/);
    await tab.press("Save");
    await refreshed;
    await until("the other answers", () => tab.requests.size === 0);
    await menu.click();
  });
  await tab.button("Edit description").waitFor();
  await tab.settled();
  expect(await focused(tab)).toBe("Add a label");
  expect(await tab.page.getByRole("option", { name: "TLP:GREEN" }).isVisible()).toBe(true);
});

test("a field that is chosen just as its dialog opens keeps the focus", async () => {
  const { tab } = await editorAndHost();
  await tab.visit("/victims");
  await whileBusy(tab, { rendering: false }, async () => {
    await tab.press("New victim");
    await tab.field("Description").click();
  });
  await tab.settled();
  expect(await focused(tab)).toBe("description");
});

test("a panel whose first answer is overtaken by a change shows that change", async () => {
  const { tab, address } = await editorAndHost();
  let deliver = null;
  const holdBack = async (route) => {
    const response = await route.fetch();
    deliver = () => route.fulfill({ response });
  };
  await tab.page.route(/\/history\?.*resultStart/, holdBack, { times: 1 });
  await tab.page.goto(address);
  await until("the first answer for the History panel", () => deliver);
  await tab.choose("Add a label", "TLP:GREEN");
  await tab.button("Remove the label TLP:GREEN").waitFor();
  await deliver();
  await tab.settled();
  expect(await tab.panel("History").innerText()).toContain(tab.user.userName);
});
