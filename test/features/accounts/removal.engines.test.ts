import { expect, test } from "vitest";
import { enc, pluck } from "../../support/helpers.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const { admin } = server;

async function taskOf(user, name, fields) {
  const { task } = await user.post("/v2/tasks", { name, assignee: [{ userName: user.userName }], ...fields });
  return { id: task.id, path: `/v2/tasks/${task.id}` };
}
const assigneesOf = async (reader, { path }) => pluck((await reader.get(`${path}/assignees`)).user, "userName");

test("a removed user's tasks go to the first who can take each, and their name stays on what they did", async () => {
  const lead = await server.org();
  const leaver = await server.user(lead.owner, "editor");
  const junior = await server.user(lead.owner, "editor", { clearance: "amber" });
  const [open, secret] = [await taskOf(leaver, "Open"), await taskOf(leaver, "Secret")];
  const done = await taskOf(leaver, "Done", { status: "Completed" });
  await leaver.post(`${secret.path}/securityLabels/TLP:RED`);
  const host = await leaver.host("typed.example.com");
  await leaver.client.intake.import("left.example.com");
  const remove = ["user", "remove", leaver.userName, "--hand-over-to", junior.userName];

  expect(await server.cli(...remove, "--dry-run")).toMatchObject({ strandedTaskCount: 1, importCount: 1 });
  expect((await server.runHere(...remove)).stderr).toMatch(/the task "Secret".*--force/);
  expect(await assigneesOf(leaver, open)).toEqual([leaver.userName]);

  await server.cli(...remove, "--hand-over-to", lead.userName);
  const assignees = await Promise.all([open, secret, done].map((task) => assigneesOf(lead, task)));
  expect(assignees).toEqual([[junior.userName], [lead.userName], []]);
  expect(JSON.stringify(await lead.get(`/v2/audit?itemId=${done.id}`))).toContain(`from ${leaver.userName}`);
  expect((await lead.get("/v2/imports")).import[0].userName).toBe(leaver.userName);
  expect((await lead.get(`${host}/sources`)).source[0].name).toBe(leaver.userName);
  expect((await lead.get(`/v2/audit?user=${leaver.userName}`)).audit).not.toEqual([]);
});

test("the addresses that a user could see are rotated on request, even after a demotion, and no others", async () => {
  const [lead, neighbour] = [await server.org(), await server.org()];
  const leaver = await server.user(lead.owner, "admin");
  const listOf = async (user, name) => (await user.post("/v2/lists", { name, types: ["Host"] })).list.url;
  const addresses = [await listOf(lead, "seen"), await listOf(neighbour, "elsewhere")];
  await admin.client.users.change(leaver.userName, { role: "reader" });
  addresses.push(await listOf(lead, "later"));
  const { lists } = await server.cli("user", "remove", leaver.userName, "--rotate-lists");
  expect(lists).toEqual([{ name: "seen", ownerName: lead.owner }]);
  expect(await Promise.all(addresses.map(async (url) => (await server.fetch(url)).status))).toEqual([404, 200, 200]);
});

test("an administrator can hand over and remove their own account", async () => {
  const heir = await server.org();
  const leaver = await server.user(heir.owner, "admin", { instanceAdmin: true });
  const task = await taskOf(leaver, "Open");
  await leaver.client.users.remove(leaver.userName, { handOverTo: [heir.userName] });
  expect(await assigneesOf(heir, task)).toEqual([heir.userName]);
  await admin.refused(404, "GET", `/v2/admin/users/${leaver.userName}`);
});

test("a change to a user is saved whole or not at all", async () => {
  const at = "/v2/admin/users/admin";
  const before = await admin.get(at);
  await admin.refused(400, "PUT", at, { role: "reader", firstName: "Changed", disabled: true });
  expect(await admin.get(at)).toEqual(before);
});

test("a community with a block list is removed only with force, and says first what it has", async () => {
  const member = await server.org();
  const circle = await server.community([member, "admin"]);
  const { list } = await member.post(`/v2/lists?owner=${enc(circle)}`, { name: "edge", types: ["Host"] });
  const contents = await server.cli("owner", "remove", circle, "--dry-run");
  expect(contents).toMatchObject({ removed: false, members: [member.userName], lists: ["edge"], itemCount: 0 });
  expect((await server.runHere("owner", "remove", circle)).stderr).toMatch(/block list "edge".*--force/);
  expect((await server.fetch(list.url)).status).toBe(200);
  await server.cli("owner", "remove", circle, "--force");
  expect((await server.fetch(list.url)).status).toBe(404);
});

test("the command warns before the user of admin.json goes", async () => {
  const { warnings } = await server.cli("user", "remove", "admin", "--dry-run");
  expect(warnings[0]).toMatch(/admin\.json.*threatkeep recover/);
});
