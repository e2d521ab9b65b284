import { expect, test } from "vitest";
import { signedIn } from "../../support/browser.ts";
import { pluck } from "../../support/helpers.ts";
import { addGroup, idOf, link } from "../../support/items.ts";
import { RED, within } from "../../support/seeding/plant.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

test("a publication shows all that will leave, leaves out what is unticked, is updated and is withdrawn", async () => {
  const [user, partner] = [await server.org(), await server.org()];
  const tab = await signedIn(server, user.owner, "editor");
  const community = await server.community([tab.user, "editor"], [partner, "editor", "green"]);
  const there = within(partner, community);
  const values = async () => pluck((await there.get("/v2/indicators")).indicator, "summary");
  const incident = await addGroup(user, "incidents", { name: "Case" });
  await user.post(link(incident, await addGroup(user, "incidents", { name: "Internal" })));
  const [open, theirs] = [await user.host("open.example"), await user.host("theirs.example")];
  for (const path of [link(incident, open), link(incident, theirs), `${open}/tags/our-client`]) await user.post(path);
  await user.post(`${theirs}/securityLabels/TLP:AMBER`);
  await there.post("/v2/indicators/hosts", { hostName: "theirs.example" });

  await tab.open(`/groups/${idOf(incident)}`);
  await tab.press("Publish");
  await tab.sees("Choose where it goes");
  await tab.choose("Publish to", community);
  await tab.sees("2 groups and 1 indicator will leave");
  await tab.field("Publish Internal").uncheck();
  await tab.field("Publish the tag our-client").uncheck();
  await tab.sees("1 group and 1 indicator will leave");
  expect(await tab.seriousFindings()).toEqual([]);
  await tab.press("Publish");
  await tab.sees("theirs[.]example", tab.panel("Left behind"));
  await tab.submit("Done");
  expect(await values()).toEqual(["open.example", "theirs.example"]);
  expect([(await there.get("/v2/groups")).group, (await there.get("/v2/tags")).tag]).toMatchObject([
    [{ name: "Case" }],
    [],
  ]);

  await user.post(`${open}/${RED}`);
  await tab.press("Update");
  await tab.sees("open[.]example", tab.panel("Copies that will be withdrawn"));
  expect(await tab.field("Publish Internal").isChecked()).toBe(false);
  await tab.press("Publish");
  await tab.submit("Done");
  expect(await values()).toEqual(["theirs.example"]);

  await tab.press("Delete");
  await tab.sees(`Its copies in ${community} will stay`);
  await tab.submit("Cancel");
  await tab.press("Withdraw");
  await tab.sees("It is deleted there.");
  await tab.submit("Withdraw");
  await tab.sees("Withdrawn", tab.panel("Publications"));
  expect((await there.get("/v2/groups")).group).toEqual([]);
});

test("an observation, a vote and a wrong hash are taken back, and an observation in the future is refused", async () => {
  const user = await server.org();
  const [md5, sha1] = ["A".repeat(32), "B".repeat(40)];
  const { file } = await user.post("/v2/indicators/files", { md5, sha1 });
  await user.post(`/v2/indicators/files/${md5}/observations`, { count: 5 });
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open(`/indicators/${file.id}`);
  await tab.press("We saw it");
  await tab.fill({ "When, if not now (UTC)": "2062-01-01T10:00" });
  await tab.press("Report");
  await tab.sees("must not be in the future");
  await tab.fill({ "When, if not now (UTC)": "2025-01-01T10:00" });
  await tab.submit("Report");
  await tab.press("False positive");
  await tab.submit("Report");
  await tab.sees("Seen 6 times · 1 false-positive vote");

  for (const button of ["Take back this observation", "Take back my vote"]) {
    await tab.press(button);
    await tab.submit("Take it back");
  }
  await tab.sees("Seen 5 times · 0 false-positive votes");
  await tab.press("Take off the SHA-1");
  await tab.submit("Take it off");
  await tab.heading(md5);
  expect(await user.summaries()).toEqual([md5]);
});

test("the undo of an import says that its report goes too, or why it stays", async () => {
  const user = await server.org();
  const { id, reportId } = await user.client.intake.import("a.example\n", { reportName: "Advisory" });
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open(`/imports/${id}`);
  await tab.press("Undo");
  await tab.sees("Its report is deleted too");
  await user.post(`/v2/groups/reports/${reportId}/tags/read`);
  await tab.open(`/imports/${id}`);
  await tab.press("Undo");
  await tab.sees("Its report stays");
  await tab.submit("Undo the import");
  await tab.sees("Its report stayed");
});

test("History and the audit trail say who changed what from what, and can be searched", async () => {
  const user = await server.org();
  const leaver = await server.user(user.owner, "editor");
  await user.client.intake.import("lure.example\n", { source: "Vendor", rating: 2 });
  await user.client.intake.import("lure.example\nb.example\nc.example\n", { source: "Other vendor", rating: 3 });
  const { host } = await leaver.put("/v2/indicators/hosts/lure.example", { rating: 5 });
  await server.admin.delete(`/v2/admin/users/${leaver.userName}`);
  const tab = await signedIn(server, user.owner, "admin");
  await tab.open(`/indicators/${host.id}`);
  for (const text of ["Rating: 2 → 3", "Rating: 3 → 5"]) await tab.sees(text, tab.panel("History"));
  await tab.fill({ "Search the history": leaver.userName });
  await tab.panel("History").getByText("Rating: 2 → 3").waitFor({ state: "hidden" });

  await tab.follow("In the audit trail");
  await tab.sees("About lure[.]example");
  await tab.sees("Rating: 2 → 3");
  await tab.press("Clear filters");
  await tab.fill({ "User name": leaver.userName.toUpperCase(), "Any words, names or values": "lure[.]example" });
  await expect
    .poll(() => tab.page.locator("tbody tr").allInnerTexts(), { timeout: 30_000 })
    .toEqual([expect.stringContaining("Rating: 3 → 5")]);
  await tab.fill({ To: "2020-01-01" });
  await tab.sees("No entry matches");
});
