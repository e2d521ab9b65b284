import { expect, test } from "vitest";
import { signedIn } from "../../support/browser.ts";
import { range, record } from "../../support/helpers.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

test("an action on more than 2,000 rows says what it will touch, runs on the server and shows its progress", async () => {
  const user = await server.org();
  await user.batch(range(2101).map((index) => record(`h${index}.example`, { rating: index > 0 ? 4 : 1 })));
  await user.host("listed.example", { rating: 4 });
  await user.post("/v2/lists", { name: "edge", types: ["Host"], filters: "summary^listed" });
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open("/indicators?rating=4");
  await tab.field("Select all on this page").check();
  await tab.press("Select all 2,101");
  await tab.press("Deactivate");
  await tab.sees("This will deactivate 2,101 indicators.");
  await tab.sees("1 indicator will leave the block list edge.");

  await user.put("/v2/indicators/hosts/h1.example", { rating: 1 });
  await tab.press("Deactivate");
  await tab.sees("nothing was done");
  await tab.sees("This will deactivate 2,100 indicators.");
  // The job may end at any moment, so the first reading of its progress is replaced by one from halfway.
  const halfway = async (route) => {
    const json = await (await route.fetch()).json();
    Object.assign(json.data.bulkAction, { status: "running", done: 1000 });
    await route.fulfill({ json });
  };
  await tab.page.route(/bulkActions\/\d+\?/, halfway);
  await tab.submit("Deactivate");
  await tab.sees("Deactivated 1,000 of 2,100 indicators…");
  await tab.page.unrouteAll({ behavior: "wait" });
  await tab.sees("Deactivated 2,100 indicators.");
  await tab.sees("No indicator matches");
  expect(await user.summaries()).toEqual(["h0.example", "h1.example"]);
});

test("an export says how many private indicators it left out", async () => {
  await server.set("privateIndicatorsEnabled", true);
  const user = await server.org();
  await user.host("open.example");
  await user.host("ours.example", { privateFlag: true });
  const tab = await signedIn(server, user.owner, "reader");
  await tab.open("/indicators");
  await tab.field("Select all on this page").check();
  await tab.press("Export");
  const choice = tab.page.getByRole("menuitem", { name: "One value per line", exact: true });
  expect((await tab.download(() => choice.click())).text).toBe("open.example\n");
  await tab.sees("Exported 1 indicator. It left out 1 private indicator");
});
