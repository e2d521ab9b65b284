import { expect, test } from "vitest";
import { openTab, signedIn, signIn } from "../support/browser.ts";
import { enc } from "../support/helpers.ts";
import { sampled } from "../support/run/full-run.ts";
import { fillOwner } from "../support/seeding/every-page.ts";
import { sharedServer } from "../support/server.ts";

const server = await sharedServer();

/** Every control that a reader may have. Anything else changes something. */
const HARMLESS =
  /^(Copy|Choose files$|Export|STIX$|MISP$|Newest first|Check a value|Show the (entries|history)|Search( the history)?$|Go to the|Select |Text to search|\w+ starts with|Name of a source|Within a block|(Type|Kind|Verdict|Last seen|Sources|Rating|Confidence|Added|Active|Status|Assignee|Tag|Label)$)/;

async function editControls(tab) {
  const controls = tab.page
    .locator("main")
    .locator(
      "button:not([role=tab]), input:not([type=radio], [type=hidden], [type=file]), textarea, a[href^='/imports/new']",
    );
  const names = await controls.evaluateAll((all) =>
    all.map((one) => one.getAttribute("aria-label") ?? one.textContent),
  );
  // A hunt reads the files that are chosen, and stores nothing.
  const isHunting = (name) => name === "Choose files" && new URL(tab.page.url()).pathname === "/hunt";
  return names.filter((name) => !HARMLESS.test(name) && !isHunting(name));
}

test("a reader has no edit control on any page, where an admin has", async () => {
  const user = await server.org();
  const pages = await fillOwner(server, user, "plain");
  const reader = await signedIn(server, user.owner, "reader");
  for (const address of sampled([...pages, "/warning-lists", "/catalog", "/imports/new", "/admin/users"], 3)) {
    await reader.visit(address);
    expect(await editControls(reader), address).toEqual([]);
    expect(await reader.page.getByRole("alert").allInnerTexts(), address).toEqual([]);
  }
  await reader.visit("/indicators");
  await reader.field("Select all on this page").check();
  await reader.sees("5 selected");
  expect(await editControls(reader)).toEqual([]);
  expect(await reader.page.getByRole("navigation").innerText()).not.toMatch(/Administration|Audit/);

  const admin = await signedIn(server, user.owner, "admin");
  await admin.open(pages.find((address) => address.includes("/indicators/")));
  expect(await editControls(admin)).toEqual(expect.arrayContaining(["Delete", "Edit rating", "Add a tag", "Link"]));
});

test("a reader finds no trace of what is above their clearance", async () => {
  const user = await server.org();
  const [open, secret] = [await user.host("open.example"), await user.host("secret.example")];
  const { threat } = await user.post("/v2/groups/threats", { name: "Shared threat" });
  for (const host of [open, secret]) await user.post(`${host}/groups/threats/${threat.id}`);
  const { attribute } = await user.post(`${open}/attributes`, { type: "Aliases", value: "secret alias" });
  for (const path of [secret, `${open}/attributes/${attribute.id}`]) await user.post(`${path}/securityLabels/TLP:RED`);
  const [openPage, secretPage] = [(await user.get(open)).host.webLink, (await user.get(secret)).host.webLink];

  const cleared = await signedIn(server, user.owner, "reader");
  const partner = await signedIn(server, user.owner, "reader", { clearance: "amber" });
  for (const address of ["/", "/indicators", threat.webLink, openPage, secretPage, "/search?q=sec"]) {
    for (const tab of [cleared, partner]) await tab.visit(address);
    expect(await cleared.text(), address).toContain("secret");
    expect(await partner.page.content(), address).not.toContain("secret");
  }
  await partner.open(secretPage);
  await partner.sees("does not exist, was deleted, or is not shared with you");
});

test("a webLink asks for a sign-in, and then opens its item in its own owner", async () => {
  const user = await server.org();
  const member = await server.user(user.owner, "editor", { kind: "console" });
  const community = await server.community([user, "editor"], [member, "reader"]);
  const { host } = await user.post(`/v2/indicators/hosts?owner=${enc(community)}`, { hostName: "shared.example" });
  const tab = await openTab(server);

  await tab.open(host.webLink);
  await tab.fill({ "User name": member.userName, Password: "not the password" });
  await tab.press("Sign in");
  await tab.sees("The user name or the password is wrong.");
  await signIn(tab, member);

  await tab.heading("shared[.]example");
  await tab.button(`Owner: ${community}`).waitFor();
  expect(await editControls(tab)).toEqual([]);
  await tab.press(`Owner: ${community}`);
  await tab.page.getByRole("menuitem", { name: user.owner }).click();
  await tab.sees("No indicators yet");
  await tab.button("New indicator").waitFor();
});

test("a user changes their password, signs out, and is put out when disabled", async () => {
  const tab = await signedIn(server, (await server.org()).owner, "editor");
  await tab.open("/labels");
  const { userName, password } = tab.user;
  const pick = async (name) => {
    await tab.press(`Account: ${userName}`);
    await tab.page.getByRole("menuitem", { name }).click();
  };
  await pick("Change password");
  await tab.fill({
    "Current password": password,
    "New password": "a much better one",
    "Repeat the new password": "a much better one",
  });
  await tab.submit("Change the password");
  await tab.settled();
  await pick("Sign out");
  await signIn(tab, { userName, password: "a much better one" });
  await tab.settled();

  await server.admin.put(`/v2/admin/users/${userName}`, { disabled: true });
  await tab.follow("Victims");
  await tab.heading("Sign in");
});
