import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { until } from "../support/helpers.ts";
import { addList } from "../support/lists.ts";
import { serveMirror } from "../support/peers/mirror.ts";
import { startServer } from "../support/server.ts";

// Warning lists touch every owner, so the lists of other tests would change what the dialogs say.
const server = await startServer();
await server.set("feedsAllowPrivate", true);

test("the empty console offers the starter set, and a typed warning list says first what it takes", async () => {
  const [user, mirror] = [await server.org(), await serveMirror()];
  const tab = await signedIn(server, user.owner, "admin", { instanceAdmin: true });
  await tab.open("/");
  await tab.page.getByRole("link", { name: "Start with public feeds" }).click();
  await tab.press("Add the starter set");
  await tab.fill({ Mirror: mirror.url });
  await tab.press("Add and fetch");
  await tab.sees("See the feeds");
  await until("the feeds' runs", async () => (await user.all("/v2/feeds")).every(({ health }) => health === "healthy"));
  const list = await addList(server, user, { types: "Address" });
  expect(await list.lines()).toEqual(["203.0.113.7"]);

  await tab.open("/warning-lists");
  await tab.press("Type in a list");
  await tab.fill({ Name: "Ours", "Entries, one per line": "203.0.113.7 # our gateway\nask the network team" });
  await tab.press("Save");
  await tab.sees("This shrinks 1 block list");
  expect(await list.lines()).toHaveLength(1);
  await tab.press("Save");
  await tab.sees("ask the network team", tab.page.getByRole("table", { name: "Rejected lines" }));
  expect(await list.lines()).toEqual([]);

  await tab.open("/warning-lists");
  await tab.press("Show the entries of Ours");
  await tab.sees("our gateway");
  await tab.press("Remove 203.0.113.7");
  await tab.sees("It is empty.");
  expect(await list.lines()).toHaveLength(1);
});
