import { expect, test } from "vitest";
import { signedIn } from "../../support/browser.ts";
import { unique } from "../../support/helpers.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

async function asAdmin() {
  const user = await server.org();
  return { user, tab: await signedIn(server, user.owner, "admin", { instanceAdmin: true }) };
}

async function edit(tab, label, value) {
  await tab.press(`Edit ${label.toLowerCase()}`);
  await tab.fill({ [label]: value });
  await tab.submit("Save");
}

/** The error that is announced with a field. */
async function errorOf(tab, label) {
  const field = tab.field(label).and(tab.page.locator("[aria-invalid=true]"));
  const ids = (await field.getAttribute("aria-describedby")).split(" ");
  return tab.page.locator(`[id="${ids.find((id) => id.endsWith("error"))}"]`).innerText();
}

test("a colleague's change to another field holds", async () => {
  const { user, tab } = await asAdmin();
  const { victim } = await user.post("/v2/victims", { name: "Ana" });
  await tab.open(victim.webLink);
  await user.put(`/v2/victims/${victim.id}`, { name: "Ana Lima" });
  await edit(tab, "Department", "Finance");
  expect((await user.get(`/v2/victims/${victim.id}`)).victim).toMatchObject({ name: "Ana Lima", suborg: "Finance" });

  await user.post("/v2/lists", { name: "edge", types: ["Host"], max: 5 });
  await tab.visit("/block-lists");
  await tab.press("Edit edge");
  await user.put("/v2/lists/edge", { clearance: "green" });
  await tab.fill({ "Most entries": "" });
  await tab.submit("Save");
  const [list] = Object.values(await user.get("/v2/lists/edge"));
  expect([list.clearance, list.max || undefined]).toEqual(["green", undefined]);
});

test("a colleague's change to the same field is shown before it is replaced", async () => {
  const { user, tab } = await asAdmin();
  const { threat } = await user.post("/v2/groups/threats", { name: "Heron" });
  const attributes = `/v2/groups/threats/${threat.id}/attributes`;
  const descriptions = async () => (await user.get(attributes)).attribute.map(({ value }) => value);
  await tab.open(threat.webLink);
  await tab.press("Edit description");
  await tab.fill({ Description: "Mine" });
  await user.post(attributes, { type: "Description", value: "Theirs", displayed: true });
  await tab.press("Save");
  await tab.sees("Description is now “Theirs”.");
  expect(await descriptions()).toEqual(["Theirs"]);
  await tab.submit("Save");
  expect(await descriptions()).toEqual(["Mine"]);
});

test("fields can be cleared, and numbers and sizes are read as they are meant", async () => {
  const { user, tab } = await asAdmin();
  const host = await user.host("lure.example", { rating: 4, confidence: 80 });
  await tab.open((await user.get(host)).host.webLink);
  await edit(tab, "Rating", "2,5");
  await edit(tab, "Confidence", "");
  const { rating, confidence } = (await user.get(host)).host;
  expect([rating, confidence]).toEqual([2.5, undefined]);

  await server.set("feedsAllowPrivate", true);
  await user.post("/v2/feeds", { name: "f", url: server.url, header: ["Auth-Key: 1"], paused: true });
  await tab.visit("/feeds/f");
  await tab.press("Edit");
  await tab.field("Headers, and how to read it").check({ force: true });
  await tab.field("Remove the stored headers").check({ force: true });
  await tab.submit("Save");
  expect((await user.get("/v2/feeds/f")).feed.headerNames).toEqual([]);

  const name = unique("Ticket");
  await server.admin.post("/v2/admin/attributeTypes", { name, maxLength: 3 });
  await tab.visit("/admin/types");
  await tab.press(`Edit ${name}`);
  await tab.fill({ "Most characters": "" });
  await tab.submit("Save");
  await user.post(`${host}/attributes`, { type: name, value: "longer than three" });

  await tab.visit("/admin/settings");
  await tab.press("Edit maxuploadbytes");
  expect(await tab.field("maxUploadBytes").inputValue()).toMatch(/^\d+ [MG]B$/);
  await tab.fill({ maxUploadBytes: "1,5 mb" });
  await tab.submit("Save");
  await tab.sees("1536 KB");
});

test("two clicks, or a retry after the answer was lost, give one result", async () => {
  const { user, tab } = await asAdmin();
  const clickTwice = (name) =>
    tab.button(name).evaluate((button) => {
      button.click();
      button.click();
    });
  await tab.open("/imports/new");
  await tab.page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("203.0.113.1") });
  await clickTwice("Import 1 indicator");
  await tab.page.waitForURL(/imports\/\d+/);
  expect(await user.count("/v2/imports")).toBe(1);

  await tab.visit("/groups");
  await tab.button("New group").first().click();
  await tab.fill({ Name: "Phish" });
  const loseAnswer = (route) => route.fetch().then(() => route.abort());
  await tab.page.route("**/groups/incidents?*", loseAnswer, { times: 1 });
  await tab.press("Create the group");
  await tab.sees("The server did not answer");
  await clickTwice("Create the group");
  await tab.heading("Phish");
  expect(await user.names("/v2/groups")).toEqual(["Phish"]);
});

test("an error stands beside its field, in the form's words, with what was typed still there", async () => {
  const { tab } = await asAdmin();
  await tab.open("/indicators");
  await tab.button("New indicator").first().click();
  await tab.fill({ Rating: "7" });
  await tab.press("Create the indicator");
  expect([await errorOf(tab, "Value"), await errorOf(tab, "Rating")]).toEqual([
    "Fill this in.",
    "Enter a number from 0 to 5.",
  ]);
  await tab.fill({ Value: "not a host", Rating: "3" });
  await tab.press("Create the indicator");
  expect(await errorOf(tab, "Value")).toMatch(/^This must be a host name/);
  expect(await tab.field("Value").inputValue()).toBe("not a host");

  await tab.visit("/labels");
  await tab.press("New label");
  await tab.fill({ Name: "TLP: RED" });
  await tab.press("Create the label");
  expect(await errorOf(tab, "Name")).toContain("Use TLP:RED itself");
});
