import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { serveWebhook } from "../support/peers/receivers.ts";
import { sharedServer } from "../support/server.ts";

const server = await sharedServer();

test("the frame counts the unread alerts, which are read and dismissed in the inbox", async () => {
  const user = await server.org();
  for (const name of ["One", "Two", "Three"]) await user.post("/v2/tasks", { name, dueDate: "2020-01-01" });
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open("/labels");
  await tab.follow("Alerts: 3 unread");
  await tab.follow('A task is overdue: Task "Two".');
  expect(await tab.rows("Items")).toEqual(["Two"]);
  await tab.press("Dismiss");
  await tab.follow("Alerts: 2 unread");
  await tab.press("Dismiss all");
  await tab.submit("Dismiss them");
  await tab.sees("No unread alerts");
  await tab.page.getByText("All", { exact: true }).click();
  await tab.page
    .getByRole("button", { name: /as unread$/ })
    .first()
    .click();
  await tab.page.getByRole("link", { name: "Alerts: 1 unread" }).waitFor();
});

test("an admin adds, changes and removes a watch and a channel", async () => {
  const [user, hook] = [await server.org(), await serveWebhook()];
  await server.set("feedsAllowPrivate", true);
  const tab = await signedIn(server, user.owner, "admin");
  await tab.open("/alerts/watches");
  await tab.press("New watch");
  await tab.fill({ Name: "Ours", Filters: "within=198.51.100.0/24" });
  await tab.submit("Add the watch");
  await tab.press("Edit Ours");
  await tab.choose("Watch by", "Words");
  await tab.fill({ Words: "acme" });
  await tab.submit("Save");
  await tab.sees("Words: acme");
  await tab.press("Remove Ours");
  await tab.submit("Remove the watch");
  await tab.sees("No watches yet");

  await tab.follow("Channels");
  await tab.press("New channel");
  await tab.fill({ Name: "SOC", Address: hook.url });
  await tab.submit("Add the channel");
  await tab.sees(/^whsec_/);
  await tab.submit("Done");
  await tab.press("Edit SOC");
  await tab.choose("Send to", "Slack");
  await tab.submit("Save");
  await tab.press("Send a test to SOC");
  await tab.sees("Healthy");
  expect(hook.received.map(({ json }) => json.blocks[1].text.text)).toEqual(["This channel works."]);
  await tab.press("Remove SOC");
  await tab.submit("Remove the channel");
  await tab.sees("No channels yet");
});
