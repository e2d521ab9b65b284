import { expect, onTestFinished, test } from "vitest";
import { openTab, signedIn, signIn } from "../../support/browser.ts";
import { newSigningKey, startProvider } from "../../support/peers/identity-provider.ts";
import { sharedServer } from "../../support/server.ts";
import { codeFor, Visitor } from "../../support/visitor.ts";

const server = await sharedServer();
const [{ owner }, provider] = [await server.org(), await startProvider(server)];
const { identityProviders } = server.admin.client;
provider.people = { analyst: { groups: ["soc"], preferred_username: "sso-analyst" }, seller: { groups: ["sales"] } };

const newTab = () => openTab(server, { mayVisit: provider.issuer });
const lastFailure = async () => (await server.admin.get("/v2/admin/audit")).audit[0].detail;

async function withProvider() {
  await identityProviders.add({ name: "Company", ...provider.settings });
  await identityProviders.map("Company", { group: "soc", ownerName: owner });
  onTestFinished(() => identityProviders.remove("Company"));
}

/** The provider is made to forget the browser first, so that it always asks. */
async function signOnAs(tab, subject) {
  await tab.page.context().clearCookies({ name: /^_session/ });
  await tab.press("Sign in with Company");
  await tab.fill({ Subject: subject });
  await tab.press("Continue");
}

async function expectRefusal(tab, message, cause) {
  await tab.sees(message);
  await tab.heading("Sign in");
  expect(await lastFailure()).toMatch(cause);
}

test("an administrator adds a provider and maps a group, and its member lands on the page that they asked for", async () => {
  const admin = await signedIn(server, owner, "admin", { instanceAdmin: true });
  const { issuer, clientId, clientSecret } = provider.settings;
  await admin.open("/admin/sign-in");
  await admin.press("New provider");
  await admin.sees(`${server.url}/console/sign-on/callback`);
  await admin.fill({ Name: "Company", Issuer: `${issuer}/typo`, "Client ID": clientId, "Client secret": clientSecret });
  await admin.press("Add the provider");
  await admin.sees("This must be the address of a running OpenID Connect provider");
  await admin.fill({ Issuer: issuer });
  await admin.submit("Add the provider");
  onTestFinished(() => identityProviders.remove("Company"));
  await admin.sees("Nobody can sign in through it");
  await admin.press("Map a group");
  await admin.fill({ Group: "soc" });
  await admin.submit("Map the group");
  await admin.sees(`reader of ${owner}, up to TLP:AMBER`);

  const tab = await newTab();
  await tab.open("/account");
  await signOnAs(tab, "seller");
  await expectRefusal(tab, "You are in no group that has access", /only in "sales"/);
  await signOnAs(tab, "");
  await expectRefusal(tab, "did not sign you in", /access_denied/);
  await signOnAs(tab, "analyst");
  await tab.sees(`You are sso-analyst, of ${owner}.`);
  await tab.panel("Single sign-on").waitFor();
});

test("an ID token with a wrong nonce, issuer, audience or signature is refused", async () => {
  await withProvider();
  onTestFinished(() => {
    provider.forgery = undefined;
  });
  const tab = await newTab();
  await tab.open("/labels");
  for (const [forgery, cause] of [
    [{ claims: { nonce: "another" } }, /"nonce"/],
    [{ claims: { iss: `${provider.issuer}/another` } }, /"iss"/],
    [{ claims: { aud: "another" } }, /"aud"/],
    [{ key: newSigningKey() }, /signature/],
  ]) {
    provider.forgery = forgery;
    await signOnAs(tab, "analyst");
    await expectRefusal(tab, "answer was not valid", cause);
  }
  provider.forgery = { claims: {} };
  await signOnAs(tab, "analyst");
  await tab.button("Account: sso-analyst").waitFor();
});

test("an answer with a wrong state, and a code that was used before, are refused", async () => {
  await withProvider();
  const [tab, earlier] = [await newTab(), new Visitor(server)];
  const answer = new URL(await provider.answerFor(earlier, "Company", "analyst"));
  await tab.open("/labels");
  const [asking] = await Promise.all([tab.page.waitForRequest(/code_challenge=/), tab.press("Sign in with Company")]);
  await tab.heading("Provider");
  await tab.page.goto(answer.href);
  await expectRefusal(tab, "was not started in this browser", /the state is not/);

  await earlier.call("GET", answer.href);
  expect(await earlier.isIn()).toBe(true);
  answer.searchParams.set("state", new URL(asking.url()).searchParams.get("state"));
  await tab.page.goto(answer.href);
  await expectRefusal(tab, "answer was not valid", /invalid_grant/);
});

test("while the provider is down the page says so, and a local administrator gets in", async () => {
  await withProvider();
  const tab = await newTab();
  await tab.open("/admin/audit");
  provider.isDown = true;
  await tab.press("Sign in with Company");
  await expectRefusal(tab, "The identity provider is not answering", /did not answer/);
  await signIn(tab, await server.user(owner, "admin", { kind: "console", instanceAdmin: true }));
  await tab.sees("Somebody unknown");
});

test("a user ends another session, and sets up a second factor whose recovery code signs them in", async () => {
  const [tab, elsewhere] = [await signedIn(server, owner, "reader"), new Visitor(server)];
  const { userName, password } = tab.user;
  await elsewhere.signIn(tab.user);
  await tab.open("/account");
  await tab.press("End it");
  await tab.sees("The session has ended.");
  expect(await elsewhere.isIn()).toBe(false);

  await tab.press("Set it up");
  await tab.fill({ "Current password": password });
  await tab.submit("Go on");
  const [recoveryCode] = await addKeyToApp(tab);
  await tab.sees("You have 10 recovery codes left.");

  await tab.page.context().clearCookies();
  await tab.open("/account");
  await tab.fill({ "User name": userName, Password: password });
  await tab.press("Sign in");
  await tab.fill({ Code: "12345" });
  await tab.press("Sign in");
  await tab.sees("The code is wrong.");
  await tab.fill({ Code: recoveryCode });
  await tab.press("Sign in");
  await tab.sees("You have 9 recovery codes left.");
});

/** Gives the recovery codes. */
async function addKeyToApp(tab) {
  const key = await tab.page.getByText(/^(\w{4} ){7}\w{4}$/).innerText();
  await tab.fill({ Code: codeFor(key.replaceAll(" ", "")) });
  await tab.press("Turn it on");
  const { text } = await tab.download(() => tab.press("Download"));
  await tab.submit("I have saved them");
  return text.trim().split("\n");
}

test("an administrator who requires a second factor is told first that they must set one up too", async () => {
  const tab = await signedIn(server, owner, "admin", { instanceAdmin: true });
  await tab.open("/admin/sign-in");
  await tab.field("Require a second factor").press("Space");
  await tab.sees("That includes you.");
  await tab.press("Require it");
  await tab.fill({ "User name": tab.user.userName, Password: tab.user.password });
  await tab.press("Sign in");
  await tab.heading("Set up a second factor");
  expect(await addKeyToApp(tab)).toHaveLength(10);
  await expect.poll(() => tab.field("Require a second factor").isChecked(), { timeout: 30_000 }).toBe(true);
  expect(await tab.page.getByRole("dialog").count()).toBe(0);
});
