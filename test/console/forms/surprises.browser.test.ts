import { expect, test } from "vitest";
import { signedIn } from "../../support/browser.ts";
import { unique } from "../../support/helpers.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("an indicator or a tag that exists is not changed without a word", async () => {
  const user = await server.org();
  const host = await user.host("lure.example", { rating: 4, description: "Ours", active: false });
  await user.post("/v2/tags", { name: "Phishing", description: "Ours" });
  const { incident } = await user.post("/v2/groups/incidents", { name: "Case", eventDate: "2024-01-01" });
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open(incident.webLink);
  await tab.press("New indicator");
  await tab.fill({ Value: "LURE[.]example", Rating: 1 });
  await tab.button("Create the indicator").dblclick();
  await tab.sees("Rating changes from “4” to “1”.");
  await tab.sees("It is inactive, and becomes active again.");
  expect((await user.get(host)).host.rating).toBe(4);
  await tab.submit("Update the indicator");
  expect((await user.get(`${host}?includes=additional`)).host).toMatchObject({
    rating: 1,
    description: "Ours",
    active: true,
  });
  expect(await tab.rows("Indicators")).toEqual(["lure[.]example"]);

  await tab.visit("/tags");
  await tab.press("New tag");
  await tab.fill({ Name: "phishing", Description: "Theirs" });
  await tab.press("Create the tag");
  await tab.sees("The tag “Phishing” exists already.");
  expect((await user.get("/v2/tags/Phishing")).tag.description).toBe("Ours");
});

test("a replaced file is downloaded under its new name", async () => {
  const user = await server.org();
  const { document } = await user.post("/v2/groups/documents", { name: "Notes", fileName: "notes.pdf" });
  await user.put(`/v2/groups/documents/${document.id}/upload`, Buffer.from("%PDF"));
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open(document.webLink);
  await tab.page.locator("input[type=file]").setInputFiles(file("rows.csv", "a,b"));
  await tab.submit("Replace");
  expect(await tab.download(() => tab.follow("Download"))).toEqual({ name: "rows.csv", text: "a,b" });
});

test("a label or an assignment that puts something out of somebody's reach is announced first", async () => {
  const user = await server.org();
  const { userName: reader } = await server.user(user.owner, "reader", { clearance: "green" });
  const tab = await signedIn(server, user.owner, "editor", { clearance: "amber" });
  await tab.open((await user.post("/v2/tasks", { name: "Call" })).task.webLink);
  await tab.press("Edit assigned to");
  await tab.choose("Assigned to", reader);
  await tab.page.keyboard.press("Escape");
  await tab.press("Save");
  await tab.sees(`${reader} is a reader here`);
  await tab.submit("Save");
  await tab.choose("Add a label", "TLP:RED");
  await tab.sees(`${reader} is not cleared for TLP:RED`);
  await tab.sees("You will no longer see this task");
  await tab.submit("Add the label");
  await tab.heading("Tasks");
  await tab.sees("is now hidden from you");

  await tab.visit("/imports/new");
  await tab.page.locator("input[type=file]").setInputFiles(file("a.txt", "203.0.113.1"));
  await tab.choose("Security label", "TLP:RED");
  await tab.press("Import 1 indicator");
  await tab.sees("You will no longer see these values");
  await tab.fill({ "Name of the report": "Advisory" });
  await tab.press("Import 1 indicator");
  await tab.sees("Import without keeping a report");
  expect([await user.count(), await user.count("/v2/groups")]).toEqual([0, 0]);
});

test("an open tab shows new types, tasks in other owners, and inactive indicators beside active ones", async () => {
  const user = await server.org();
  await user.host("bücher-evil.example.com");
  await user.host("old.example", { active: false });
  const tab = await signedIn(server, user.owner, "editor");
  const circle = await server.community([user, "admin"], [tab.user, "editor"]);
  await user.post(`/v2/tasks?owner=${circle}`, {
    name: "Brief the circle",
    assignee: [{ userName: tab.user.userName }],
  });
  await tab.open("/");
  await tab.sees("Brief the circle", tab.panel("My tasks"));

  await tab.follow("Indicators");
  await tab.choose("Active", "Active or not");
  await expect.poll(() => tab.rows("Indicators")).toHaveLength(2);
  const name = unique("Pipe").replace("-", "");
  await server.admin.post("/v2/admin/indicatorTypes", { name, branch: `${name}s`, entity: name, labels: ["Name"] });
  await tab.press("New indicator");
  await tab.choose("Type", name);
  await tab.submit("Cancel");
  await server.admin.delete(`/v2/admin/indicatorTypes/${name}`);

  await tab.visit("/search?q=bücher");
  await tab.sees("xn--bcher-evil");
});
