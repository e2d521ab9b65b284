import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { pluck } from "../support/helpers.ts";
import { addGroup, idOf, link } from "../support/items.ts";
import { attribute, domain, event, importEvents, uuid } from "../support/misp-events.ts";
import { sharedServer } from "../support/server.ts";

const server = await sharedServer();

test("an analyst gives an actor an alias and a relationship, merges it, exports it and unmerges it", async () => {
  const user = await server.org();
  const actor = await addGroup(user, "intrusionSets", { name: "Heron" });
  await addGroup(user, "adversaries", { name: "Egret" });
  await addGroup(user, "malware", { name: "Quill" });
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open(`/groups/${idOf(actor)}`);

  await tab.press("Edit aliases");
  await tab.fill({ Aliases: "egret" });
  await tab.field("Aliases").press("Enter");
  await tab.submit("Save");
  await tab.sees("Both are called egret.");

  await tab.press("Add a relationship");
  await tab.press(/^Quill/);
  await tab.submit("Add");
  await tab.press("Edit Heron uses Quill");
  await tab.choose("Relationship", "owns");
  await tab.choose("Its own TLP label", "TLP:GREEN");
  await tab.submit("Save");
  await tab.sees("owns", tab.panel("Relationships"));
  expect(await user.all(`${actor}/relationships`)).toMatchObject([{ type: "owns", securityLabel: "TLP:GREEN" }]);

  await tab.press("Merge Egret");
  await tab.submit("Merge");
  await tab.sees("merged by a person");
  await tab.press("Delete");
  await tab.sees("It is also made of “Egret”.");
  await tab.submit("Cancel");
  expect(await tab.seriousFindings()).toEqual([]);

  await tab.press("STIX");
  const { objects } = JSON.parse((await tab.download(() => tab.submit("Download"))).text);
  expect(pluck(objects, "type").sort()).toEqual(["intrusion-set", "malware", "relationship"]);

  await tab.press("Unmerge");
  await tab.submit("Unmerge");
  await tab.sees("that may be the same");
  await tab.press("Remove Heron owns Quill");
  await tab.submit("Remove");
  expect([await user.count("/v2/groups"), await user.count(`${actor}/relationships`)]).toEqual([3, 0]);
});

test("an Event group shows what was kept of its MISP event, and exports it", async () => {
  const user = await server.org();
  const remark = attribute(2, "text", "Sent on Mondays", {
    category: "Other",
    to_ids: false,
    comment: "From the sensor",
  });
  const EventReport = [{ uuid: uuid(70), name: "Findings", content: "# Summary\n<b>A parcel lure.</b>" }];
  await importEvents(user, [
    event(1, [domain(1, "lure.example"), remark], { threat_level_id: "1", Orgc: { name: "Acme" }, EventReport }),
  ]);
  const [{ id, webLink }] = await user.all("/v2/groups/events");
  const group = { branch: "events", id };
  expect(await user.client.mispEvents.get(group)).toMatchObject({ kept: true, distribution: "all", attributeCount: 2 });
  expect(await user.client.mispEvents.attributes(group)).toMatchObject([{ value: "Sent on Mondays" }]);
  expect(await user.client.mispEvents.reports(group)).toMatchObject([{ name: "Findings" }]);
  const tab = await signedIn(server, user.owner, "reader");
  await tab.visit(new URL(webLink).pathname);
  for (const text of ["Acme", "High", "All communities"]) await tab.sees(text, tab.panel("MISP event"));
  await tab.sees("Sent on Mondays");
  await tab.sees("<b>A parcel lure.</b>");
  expect(await tab.seriousFindings()).toEqual([]);
  await tab.press("MISP");
  const { response } = JSON.parse((await tab.download(() => tab.submit("Download"))).text);
  expect(response).toMatchObject([{ Event: { uuid: uuid(1), EventReport } }]);
});

test("a filtered list exports what it shows, and ticked rows go out as they are now", async () => {
  const user = await server.org();
  const chosen = await user.host("chosen.example");
  await user.host("other.example");
  await user.post(`${chosen}/tags/share`);
  await addGroup(user, "malware", { name: "Quill" });
  await addGroup(user, "incidents", { name: "Internal" });
  const tab = await signedIn(server, user.owner, "reader");
  const save = async (item) => tab.page.getByRole("menuitem", { name: item }).click();
  for (const [address, name] of [
    ["/groups?type=Malware", "Quill"],
    ["/indicators?tag=share", "chosen.example"],
  ]) {
    await tab.visit(address);
    await tab.press("Export all");
    await save("STIX");
    const { objects } = JSON.parse((await tab.download(() => tab.submit("Download"))).text);
    expect(pluck(objects, "name")).toEqual([name]);
  }
  await tab.field("Select all on this page").check();
  await user.post(`${chosen}/securityLabels/TLP:GREEN`);
  await tab.press("Export");
  expect((await tab.download(() => save("CSV"))).text).toMatch(/Host,chosen.example,.*share,TLP:GREEN/);
});

test("what would loosen a label, drop a relationship or empty a block list says so first", async () => {
  const user = await server.org();
  const actor = await addGroup(user, "intrusionSets", { name: "Heron" });
  const target = { id: idOf(await addGroup(user, "malware", { name: "Quill" })) };
  await user.post(`${actor}/relationships`, { type: "uses", target, securityLabel: "TLP:AMBER" });
  await user.post(`${actor}/securityLabels/TLP:AMBER`);
  await user.post(link(actor, await user.host("behind-the-actor.example")));
  await user.post("/v2/lists", { name: "edge", types: ["Host"], filters: `profile=${idOf(actor)}` });
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open(`/groups/${idOf(actor)}`);
  async function warns(button, words) {
    await tab.press(button);
    await tab.sees(words);
    await tab.submit("Cancel");
  }
  await tab.press("Add a relationship");
  await tab.press(/^Quill/);
  await tab.choose("Its own TLP label", "TLP:GREEN");
  await warns("Add", "Its label will change from TLP:AMBER to TLP:GREEN.");
  await tab.page.getByRole("tab", { name: "Groups" }).click();
  await warns("Unlink Quill", "are removed as well");
  await warns("Remove the label TLP:AMBER", "Every member and block list may then see this group.");
  await warns("Delete", "1 indicator will leave the block list edge.");
  expect(await user.all(`${actor}/relationships`)).toMatchObject([{ securityLabel: "TLP:AMBER" }]);
});
