import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { enc, range, record } from "../support/helpers.ts";
import { sharedServer } from "../support/server.ts";

const server = await sharedServer();

test("filters and the page are kept in the address", async () => {
  const user = await server.org();
  await user.batch(range(120).map((index) => record(`h${index}.example`, { rating: index % 2 ? 4 : 1 })));
  await user.indicator("addresses", { ip: "203.0.113.7", rating: 5 });
  const tab = await signedIn(server, user.owner, "reader");
  await tab.open("/indicators");
  await tab.sees("121 indicators");

  await tab.choose("Type", "Host");
  await tab.choose("Rating", "Rating ≥ 4");
  await tab.sees("60 indicators");
  await tab.press("Go to the next page");
  await tab.sees("51–60 of 60");
  await tab.open(tab.page.url());
  expect(await tab.rows("Indicators")).toEqual(range(10).map((index) => `h${19 - 2 * index}[.]example`));

  await tab.fill({ "Value starts with": "h117[.]" });
  await tab.sees("1 indicator");
  expect(await tab.rows("Indicators")).toEqual(["h117[.]example"]);
  await tab.press("Clear filters");
  await tab.sees("121 indicators");
  expect(await tab.field("Value starts with").inputValue()).toBe("");
});

test("a selection is tagged, labelled, linked, exported and deactivated, and the rest is left alone", async () => {
  const user = await server.org();
  for (const name of ["a.example", "b.example", "c.example"]) await user.host(name, { description: "=1+1" });
  const { threat } = await user.post("/v2/groups/threats", { name: "Paper Heron" });
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open("/indicators");
  async function withTwo(action) {
    await tab.sees("3 indicators");
    await tab.settled();
    for (const name of ["a", "b"]) await tab.field(`Select ${name}[.]example`).check();
    await tab.press(action);
  }

  await withTwo("Tag");
  await tab.fill({ Tags: "wave/2" });
  await tab.page.keyboard.press("Enter");
  await tab.submit("Add the tags");
  await withTwo("Label");
  await tab.choose("Security label", "TLP:AMBER");
  await tab.press("Add the label");
  await tab.sees("2 indicators will be hidden from all who are not cleared");
  await tab.submit("Add the label");
  await withTwo("Link");
  await tab.press("Paper Heron Threat");
  await tab.sees("This will link 2 indicators.");
  await tab.submit("Link");
  for (const within of [`tags/${enc("wave/2")}`, "securityLabels/TLP:AMBER", `groups/threats/${threat.id}`]) {
    expect(await user.summaries(`/v2/${within}/indicators`)).toEqual(["a.example", "b.example"]);
  }

  await withTwo("Export");
  const { text } = await tab.download(() => tab.page.getByRole("menuitem", { name: "CSV" }).click());
  expect(text.split("\r\n").map((line) => line.replace(/,[^,]*$/, ""))).toEqual([
    "Type,Value,Rating,Confidence,Active,Description,Tags,Labels",
    "Host,a.example,,,true,'=1+1,wave/2,TLP:AMBER",
    "Host,b.example,,,true,'=1+1,wave/2,TLP:AMBER",
    "",
  ]);

  await tab.press("Deactivate");
  await tab.sees("This will deactivate 2 indicators.");
  await tab.submit("Deactivate");
  await tab.sees("Deactivated 2 indicators.");
  expect(await user.summaries()).toEqual(["c.example"]);
  await tab.choose("Active", "Inactive");
  await tab.sees("2 indicators");
  expect(await tab.rows("Indicators")).toEqual(["b[.]example", "a[.]example"]);
});

test("a pasted page is sorted into known, harmless and unknown, across owners", async () => {
  const user = await server.org();
  const tab = await signedIn(server, user.owner, "editor");
  const community = await server.community([user, "editor"], [tab.user, "reader"]);
  await user.host("bad.example");
  await user.indicator("cidrBlocks", { Block: "45.77.13.0/24" }, `?owner=${enc(community)}`);
  await tab.open("/");

  const pasted = "hxxp://www.bad[.]example/a leads to 45.77.13[.]9, (10.0.0.1) and\nnever-seen [.] example.\nThanks";
  await tab.page.evaluate((text) => navigator.clipboard.writeText(text), pasted);
  await tab.page.keyboard.press("/");
  await tab.page.keyboard.press("ControlOrMeta+V");

  await tab.sees(community, tab.panel("Known"));
  expect(await tab.panel("Known").getByRole("link").allInnerTexts()).toEqual(["bad[.]example", "45[.]77[.]13[.]0/24"]);
  await tab.sees("10[.]0[.]0[.]1", tab.panel("Probably harmless"));
  await tab.sees("never-seen[.]example", tab.panel("Unknown"));
  await tab.sees("1 line held no value");
  await tab.press("Import it");
  await tab.press("Import 1 indicator");
  await tab.sees("Completed");
  expect(await user.summaries()).toEqual(["bad.example", "never-seen.example"]);
});
