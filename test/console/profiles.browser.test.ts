import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { addGroup, idOf, link } from "../support/items.ts";
import { sharedServer } from "../support/server.ts";

const server = await sharedServer();

test("a search for an alias leads to the profile, its indicators and a block list of them", async () => {
  const user = await server.org();
  const actor = await addGroup(user, "intrusionSets", { name: "Paper Heron", aliases: ["Voodoo Bird"] });
  const technique = await addGroup(user, "attackPatterns", { name: "Fake Portal", externalId: "T9001" });
  await user.post(`${actor}/relationships`, { type: "uses", target: { id: idOf(technique) } });
  await user.post(link(technique, await addGroup(user, "tactics", { name: "Initial Access" })));
  await user.post(link(actor, await addGroup(user, "reports", { name: "The heron returns" })));
  await user.post(link(await user.host("nest.example"), actor));

  const tab = await signedIn(server, user.owner, "admin");
  await tab.open("/search?q=voodoo+bird");
  await tab.follow("Paper Heron");
  await tab.sees("Initial Access", tab.panel("Techniques"));
  await tab.sees("The heron returns", tab.panel("Timeline"));
  expect(await tab.seriousFindings()).toEqual([]);
  await tab.follow("nest[.]example");
  await tab.panel("Behind it").getByRole("link", { name: "Paper Heron" }).click();
  await tab.press("Make a block list");
  await tab.submit("Create the block list");
  await tab.sees("nest[.]example");
  expect(await user.all("/v2/lists")).toMatchObject([{ name: "Paper Heron", filters: `profile=${idOf(actor)}` }]);
  await tab.visit("/search?q=nest.example");
  await tab.sees("Behind it: Paper Heron");
});
