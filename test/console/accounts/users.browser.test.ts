import { dirname } from "node:path";
import { expect, test } from "vitest";
import { openTab, signedIn } from "../../support/browser.ts";
import { enc, pluck, unique } from "../../support/helpers.ts";
import { hasTool, tool } from "../../support/run/tools.ts";
import { startServer, tempFile } from "../../support/server.ts";

const server = await startServer();
const { admin } = server;
const chief = await server.user(admin.owner, "admin", { kind: "console", instanceAdmin: true });

async function chiefAt(address, options) {
  const tab = await openTab(server, options);
  await tab.page.request.post("/console/session", { data: chief });
  await tab.open(address);
  return tab;
}

test("removing a user names their tasks, imports and lists, hands the tasks over and rotates the addresses", async () => {
  const heir = await server.org();
  const leaver = await server.user(heir.owner, "admin");
  const { task } = await leaver.post("/v2/tasks", { name: "Triage", assignee: [{ userName: leaver.userName }] });
  const { list } = await leaver.post("/v2/lists", { name: "edge", types: ["Host"] });
  await leaver.client.intake.import("left.example.com");
  const tab = await chiefAt("/admin/users");
  await tab.press(`Remove ${leaver.userName}`);
  for (const text of ["1 open task: “Triage”", "1 import", "1 block list: “edge”"]) await tab.sees(text);
  await tab.press("Remove the user");
  await tab.sees("Nobody will take over 1 task");
  await tab.page.getByRole("switch").check();
  await tab.choose("Hand their open tasks to", heir.userName);
  await tab.submit("Remove the user");
  expect(pluck((await heir.get(`/v2/tasks/${task.id}/assignees`)).user, "userName")).toEqual([heir.userName]);
  expect((await server.fetch(list.url)).status).toBe(404);
});

test("a user who is added with a MISP key is shown that key, and it works", async () => {
  const tab = await chiefAt("/admin/users");
  await tab.press("New user");
  await tab.fill({ "User name": unique("wazuh-") });
  await tab.choose("Signs in with", "MISP key");
  await tab.press("Add the user");
  await tab.sees("Address to give as MISP's URL");
  const [key] = /\b[\da-f]{40}\b/.exec(await tab.text());
  expect((await server.fetch("/users/view/me", { headers: { authorization: key } })).status).toBe(200);
});

test("Edit user sends only what changed", async () => {
  const { userName } = await server.user(admin.owner, "editor");
  const tab = await chiefAt("/admin/users");
  await tab.press(`Edit ${userName}`);
  await tab.fill({ "First name": "Changed" });
  await admin.client.users.change(userName, { disabled: true, role: "reader" });
  await tab.submit("Save");
  const saved = { firstName: "Changed", disabled: true, memberships: [{ role: "reader" }] };
  expect(await admin.client.users.get(userName)).toMatchObject(saved);
});

test("whatever would lock the commands or Administration out says so first, with the remedy", async () => {
  const tab = await chiefAt("/admin/users");
  await tab.press("New key or password for admin");
  await tab.press("Make it");
  await tab.sees("run “threatkeep recover”");
  await tab.submit("Cancel");
  await admin.get("/v2/whoami");
  await tab.press(`Remove ${chief.userName}`);
  await tab.sees(/only instance administrator with a password.*user rotate NAME --console/);
});

test("the key button starts at a console user's password, and a key comes with a file that the commands read", async () => {
  const { userName } = await server.user(admin.owner, "reader");
  await server.cli("user", "rotate", userName, "--console");
  const tab = await chiefAt("/admin/users");
  await tab.press(`New key or password for ${userName}`);
  expect(await tab.field("Kind").inputValue()).toBe("Console password");
  await tab.choose("Kind", "API key");
  await tab.submit("Make it");
  await tab.sees("It is never shown again");
  await tab.page.keyboard.press("Escape");
  await tab.press("Keep it open");
  const { name, text } = await tab.download(() => tab.press("Download the credentials file"));
  const { stdout } = await server.runHere("api", "GET", "/v2/whoami", "--credentials", tempFile(name, text));
  expect(stdout).toContain(userName);
});

test.runIf(hasTool("curl") && hasTool("openssl"))("the reference's curl line works as it stands", async () => {
  const tab = await chiefAt("/reference");
  const { name, text } = await tab.download(() => tab.press("Download cert.pem"));
  const lines = await tab.panel("Signing a request").locator("pre").innerText();
  const { accessId, secretKey } = admin.credentials;
  const setup = `cd '${dirname(tempFile(name, text))}'; export no_proxy='*'; ACCESS_ID='${accessId}'; SECRET_KEY='${secretKey}'`;
  expect(tool("sh")("-c", `${setup}\n${lines}`)).toContain('"userName":"admin"');
});

test("the current owner is followed when it is renamed, and says what it has before it is removed", async () => {
  const member = await server.org();
  const [circle, renamed] = [await server.community([member, "admin"]), unique("Renamed ")];
  await member.post(`/v2/lists?owner=${enc(circle)}`, { name: "shared", types: ["Host"] });
  const tab = await chiefAt(`/admin/owners?owner=${enc(circle)}`);
  await tab.press(`Edit ${circle}`);
  await tab.fill({ Name: renamed });
  await tab.submit("Rename");
  await tab.button(`Owner: ${renamed}`).waitFor();
  await tab.page.waitForURL((url) => url.searchParams.get("owner") === renamed);

  await tab.press(`Remove ${member.owner}`);
  await tab.sees(`1 user: ${member.userName}`);
  await tab.submit("Got it");
  await tab.press(`Remove ${renamed}`);
  for (const text of [`1 membership: ${member.userName}`, "1 block list: shared"]) await tab.sees(text);
  await tab.submit("Remove the owner");
  await tab.panel(member.owner).waitFor();
  await tab.button(`Owner: ${admin.owner}`).waitFor();
  expect(await member.names("/v2/owners")).toEqual([member.owner]);
});

test("where members are anonymous, an editor assigns themselves, and a colleague whose name they know", async () => {
  const colleague = await server.org();
  await server.set("anonymousMembers", true, colleague.owner);
  const tab = await signedIn(server, colleague.owner, "editor");
  await tab.open("/tasks");
  await tab.press("New task");
  await tab.sees("Members are anonymous here.");
  await tab.fill({ Name: "Triage" });
  await tab.field("Assigned to").press("Backspace");
  await tab.choose("Assigned to", tab.user.userName);
  expect(await tab.page.content()).not.toContain(colleague.userName);
  await tab.fill({ "Assigned to": colleague.userName });
  await tab.page.keyboard.press("Enter");
  await tab.submit("Create the task");
  const [{ id }] = await colleague.all("/v2/tasks");
  const { user } = await colleague.get(`/v2/tasks/${id}/assignees`);
  expect(pluck(user, "userName")).toEqual([tab.user.userName, colleague.userName].sort());
});

test("with the API switched off, Types works, and a type that a list uses is followed or kept", async () => {
  await admin.post("/v2/admin/indicatorTypes", { name: "Pipe", branch: "pipes", entity: "pipe", labels: ["Name"] });
  await admin.post("/v2/lists", { name: "pipes", types: ["Pipe"] });
  await server.set("apiEnabled", false);
  const tab = await chiefAt("/admin/types", { mayAnswer: 503 });
  await tab.press("Edit Pipe");
  await tab.fill({ Name: "Named Pipe" });
  await tab.submit("Save");
  await tab.press("Remove Named Pipe");
  await tab.press("Remove the type");
  await tab.sees('the block list "pipes"');
  await server.set("apiEnabled", true);
  expect((await admin.get("/v2/lists/pipes")).list.types).toEqual(["Named Pipe"]);
});
