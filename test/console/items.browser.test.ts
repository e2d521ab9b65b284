import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { sampled } from "../support/run/full-run.ts";
import { sharedServer, tempFile } from "../support/server.ts";

const server = await sharedServer();

async function editor() {
  const user = await server.org();
  return { user, tab: await signedIn(server, user.owner, "editor") };
}

async function edit(tab, label, value) {
  await tab.press(`Edit ${label.toLowerCase()}`);
  await tab.fill({ [label]: value });
  await tab.press("Save");
}

test("an indicator is created, edited in place, annotated and deleted", async () => {
  const { user, tab } = await editor();
  await tab.open("/indicators");
  await tab.press("New indicator");
  await tab.fill({ Value: "not a host" });
  await tab.press("Create the indicator");
  await tab.sees("must be a host name");
  await tab.fill({ Value: "Lure[.]Example" });
  await tab.submit("Create the indicator");
  await tab.heading("lure[.]example");

  await edit(tab, "Confidence", 500);
  await tab.sees("Enter a number from 0 to 100.");
  await tab.fill({ Confidence: 70 });
  await tab.submit("Save");
  await edit(tab, "Description", "Seen in a lure");
  await tab.choose("Add a label", "TLP:GREEN");
  await tab.press("Add an attribute");
  await tab.fill({ Value: "Registered last week" });
  await tab.choose("Security labels", "TLP:RED");
  await tab.field("Value").focus();
  await tab.submit("Add the attribute");
  await tab.press("We saw it");
  await tab.fill({ "Times seen": 3 });
  await tab.submit("Report");
  await tab.sees("Seen 3 times");
  await tab.field("Active").click();
  await tab.sees("Inactive");
  await tab.sees(tab.user.userName, tab.panel("History"));

  const { host } = await user.get("/v2/indicators/hosts/lure.example?includes=additional,labels,attributes");
  expect(host).toMatchObject({
    confidence: 70,
    description: "Seen in a lure",
    active: false,
    securityLabel: [{ name: "TLP:GREEN" }],
  });
  expect(host.attribute.at(-1)).toMatchObject({ value: "Registered last week", securityLabel: [{ name: "TLP:RED" }] });

  await tab.press("Delete");
  await tab.submit("Delete");
  await tab.heading("Indicators");
  await user.refused(404, "GET", "/v2/indicators/hosts/lure.example");
});

test("every type of group can be created and renamed", async () => {
  const { user, tab } = await editor();
  await tab.open("/groups");
  const file = { "File name": "a.txt" };
  const needs = {
    Adversary: {},
    Campaign: {},
    Document: file,
    Email: { Subject: "Invoice", Header: "From: a", Body: "Pay" },
    Event: {},
    Incident: {},
    "Intrusion Set": {},
    Report: file,
    Signature: { ...file, Rule: "rule a {}" },
    Threat: {},
  };
  const tried = sampled(Object.entries(needs), 4);
  for (const [type, fields] of tried) {
    await tab.follow("Groups");
    await tab.press("New group");
    await tab.field("Name").waitFor();
    await tab.choose("Type", type);
    await tab.fill({ Name: "Draft", ...fields });
    if (type === "Signature") await tab.choose("Language", "YARA");
    await tab.submit("Create the group");
    await edit(tab, "Name", type);
    await tab.heading(type);
  }
  expect((await user.all("/v2/groups")).map(({ type, name }) => [type, name])).toEqual(
    tried.map(([type]) => [type, type]),
  );
});

test("a document's file is uploaded, replaced and downloaded", async () => {
  const { user, tab } = await editor();
  await tab.open((await user.post("/v2/groups/documents", { name: "Notes", fileName: "notes.html" })).document.webLink);
  const choose = (text) => tab.page.locator("input[type=file]").setInputFiles(tempFile("local.html", text));
  await choose("first");
  await tab.sees("5 bytes", tab.panel("File"));
  await choose("<script>alert(1)</script>");
  await tab.submit("Replace");
  expect(await tab.download(() => tab.follow("Download"))).toEqual({
    name: "local.html",
    text: "<script>alert(1)</script>",
  });
});

test("a victim is linked to an incident once it has an asset", async () => {
  const { user, tab } = await editor();
  await user.post("/v2/groups/incidents", { name: "Lure", eventDate: "2026-01-01" });
  await tab.open((await user.post("/v2/victims", { name: "Finance desk" })).victim.webLink);
  await tab.press("Link");
  await tab.press("Lure Incident");
  await tab.sees(/asset/, tab.page.getByRole("dialog").getByRole("alert"));
  await tab.submit("Close");

  await tab.press("Add an asset");
  await tab.fill({ Address: "desk@corp.example" });
  await tab.submit("Add the asset");
  await tab.press("Link");
  await tab.submit("Lure Incident");
  expect(await tab.rows("Groups")).toEqual(["Lure"]);
  await tab.press("Unlink Lure");
  await tab.sees("Nothing is linked to this victim yet.");
});

test("a typed link is made, and the graph grows at a click on a node", async () => {
  const { user, tab } = await editor();
  const [file, host] = [await user.indicator("files", { md5: "b".repeat(32) }), await user.host("c2.example")];
  const { threat } = await user.post("/v2/groups/threats", { name: "Paper Heron" });
  await user.post(`${file}/groups/threats/${threat.id}`);
  await tab.open((await user.get(host)).host.webLink);
  await tab.press("Link");
  await tab.choose("Kind of link", "File DNS Query");
  await tab.submit(`${"B".repeat(32)} File`);
  await tab.sees("File DNS Query", tab.panel("Associations"));
  expect(await user.summaries(`${file}/actions/dnsQuery/indicators`)).toEqual(["c2.example"]);

  await tab.panel("Associations").getByText("Graph").click();
  const graph = tab.page.getByRole("img", { name: "A graph of 2 items" });
  // The nodes are drawn, and a scroll is noticed, only in the frames that follow.
  await graph.scrollIntoViewIfNeeded();
  await tab.settled();
  // A canvas has no elements to find, so cytoscape is asked where it drew the file.
  const position = await graph.evaluate((canvas) => canvas._cyreg.cy.nodes().not(".expanded").renderedPosition());
  await graph.click({ position });
  await tab.page.getByRole("img", { name: "A graph of 3 items" }).waitFor();
  const { tool } = await user.post("/v2/groups/tools", { name: "Crowbar" });
  await user.post(`/v2/groups/threats/${threat.id}/relationships`, { type: "uses", target: { id: tool.id } });
  await tab.choose("Expand a node", "Paper Heron");
  const larger = tab.page.getByRole("img", { name: "A graph of 4 items" });
  const labels = () => larger.evaluate((canvas) => canvas._cyreg.cy.elements().map((one) => one.data("label")));
  await expect.poll(labels).toEqual(expect.arrayContaining(["Crowbar\nTool", "uses", "File DNS Query"]));

  await tab.press("Link");
  await tab.fill({ "Starts with": "Crowbar" });
  await tab.submit("Crowbar Tool");
  await expect.poll(async () => (await labels()).length).toBe(8);
  await tab.follow("Paper Heron");
  await tab.heading("Paper Heron");
});

test("a group is published to a community, without what is labelled red", async () => {
  const { user, tab } = await editor();
  const community = await server.community([user, "reader"], [tab.user, "editor"]);
  const { threat } = await user.post("/v2/groups/threats", { name: "Paper Heron" });
  for (const name of ["open.example", "red.example"])
    await user.post(`${await user.host(name)}/groups/threats/${threat.id}`);
  await user.post("/v2/indicators/hosts/red.example/securityLabels/TLP:RED");
  await tab.open(threat.webLink);
  await tab.press("Publish");
  await tab.choose("Publish to", community);
  await tab.sees("1 group and 1 indicator will leave");
  await tab.press("Publish");
  await tab.submit("Done");
  expect(await user.summaries(`/v2/indicators?owner=${encodeURIComponent(community)}`)).toEqual(["open.example"]);
});
