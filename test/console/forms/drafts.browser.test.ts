import { expect, test } from "vitest";
import { signedIn, signIn } from "../../support/browser.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

/** As when the user comes back from another tab or window. */
const returnTo = (tab) =>
  tab.page.evaluate(() => {
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    dispatchEvent(new Event("focus"));
  });
const endSession = (tab) => tab.page.context().clearCookies();

async function atSecretHost() {
  const user = await server.org();
  const host = await user.host("secret.example");
  await user.post(`${host}/securityLabels/TLP:RED`);
  const tab = await signedIn(server, user.owner, "editor");
  await tab.open((await user.get(host)).host.webLink);
  return { user, host, tab };
}

test("a form outlives its session, and nothing else is shown meanwhile", async () => {
  const { user, tab } = await atSecretHost();
  await tab.press("New task");
  await tab.fill({ Name: "Ask the registrar" });
  await endSession(tab);
  await tab.press("Create the task");
  await tab.sees("Your session has ended");
  expect(await tab.text()).not.toMatch(/secret|TLP:RED|New task/);
  expect(await tab.page.title()).not.toContain("secret");
  await signIn(tab, tab.user);
  expect(await tab.field("Name").inputValue()).toBe("Ask the registrar");
  await tab.submit("Create the task");
  expect(await user.names("/v2/tasks")).toEqual(["Ask the registrar"]);
});

test("drafts outlive a new load of the page, as on the way back from an identity provider, but not a new user", async () => {
  const { user, tab } = await atSecretHost();
  await tab.press("Edit description");
  await tab.fill({ Description: "Half a thought" });
  await tab.press("New task");
  await tab.fill({ Name: "Half a task" });
  await endSession(tab);
  await tab.page.reload();
  await signIn(tab, tab.user);
  await tab.sees("What you typed in “New task” is kept");
  expect(await tab.field("Description").inputValue()).toBe("Half a thought");
  await tab.press("New task");
  expect(await tab.field("Name").inputValue()).toBe("Half a task");

  await endSession(tab);
  await returnTo(tab);
  await tab.sees("Your session has ended");
  await signIn(tab, await server.user(user.owner, "editor", { kind: "console" }));
  await tab.button("Edit description").waitFor();
  expect(await tab.page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("Half");
});

test("signing out of a session that has ended clears the screen", async () => {
  const { tab } = await atSecretHost();
  await tab.press(`Account: ${tab.user.userName}`);
  await endSession(tab);
  await Promise.all([tab.page.waitForURL("/"), tab.page.getByRole("menuitem", { name: "Sign out" }).click()]);
  await tab.heading("Sign in");
  expect(await tab.page.content()).not.toContain("secret");
});

test("an edit outlives an outage, and a change of password in another tab", async () => {
  const { user, host, tab } = await atSecretHost();
  await tab.press("Edit description");
  await tab.fill({ Description: "Typed in a tunnel" });
  await tab.page.context().setOffline(true);
  await tab.press("Save");
  await returnTo(tab);
  await tab.sees("The server is not answering");
  await tab.settled();
  expect(await tab.field("Description").inputValue()).toBe("Typed in a tunnel");
  await tab.page.context().setOffline(false);
  await tab.page.getByText("The server is not answering").waitFor({ state: "hidden" });
  await tab.settled();

  const { request } = tab.page;
  const { csrfToken } = (await (await request.get("/console/session")).json()).data.session;
  const data = { currentPassword: tab.user.password, password: "a wholly new password" };
  await request.put("/console/password", { data, headers: { "x-csrf-token": csrfToken }, failOnStatusCode: true });
  await tab.submit("Save");
  expect((await user.get(host)).host.description).toBe("Typed in a tunnel");
});

test("Back and Escape close a dialog and keep what was typed, and Cancel drops it", async () => {
  const tab = await signedIn(server, (await server.org()).owner, "editor");
  await tab.open("/victims");
  await tab.visit("/victims?q=A");
  const dialogGone = () => tab.page.getByRole("dialog").waitFor({ state: "detached" });
  await tab.press("New victim");
  await tab.fill({ Name: "Ana" });
  for (const leave of [() => tab.page.goBack(), () => tab.page.keyboard.press("Escape"), () => tab.press("Cancel")]) {
    expect(await tab.field("Name").inputValue()).toBe("Ana");
    await leave();
    await dialogGone();
    await tab.button("New victim").first().click();
  }
  expect(await tab.field("Name").inputValue()).toBe("");
});
