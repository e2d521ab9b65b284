import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { range, unique } from "../../support/helpers.ts";
import { startProvider } from "../../support/peers/identity-provider.ts";
import { startServer, tempFile } from "../../support/server.ts";
import { Visitor } from "../../support/visitor.ts";

const server = await startServer();
const { admin } = server;
const { users, identityProviders } = admin.client;
const provider = await startProvider(server);
const { issuer, clientId, clientSecret } = provider.settings;
const secretFile = tempFile("secret", `${clientSecret}\n`);
await server.cli("sso", "add", "Company", issuer, "--client-id", clientId, "--secret-file", secretFile);
const [{ owner: team }, circle] = [await server.org(), await server.community()];
await server.cli("sso", "map", "Company", "soc", "--owner", team, "--role", "editor", "--clearance", "green");
await server.cli("sso", "map", "Company", "sharing", "--owner", circle);

function person(groups, claims) {
  const subject = unique("subject-");
  provider.people[subject] = { groups, preferred_username: subject, ...claims };
  return subject;
}
const signIn = (subject, returnTo) => provider.signIn("Company", subject, returnTo);
const nameOf = async (visitor) => (await visitor.session()).user.userName;
const accessOf = async (visitor) =>
  (await visitor.session()).owners.map(({ name, role, clearance }) => [name, role, clearance]);

test("each sign-in applies the groups anew, also to the sessions that are open", async () => {
  const subject = person(["soc", "sharing"]);
  const first = await signIn(subject);
  const inTeam = [team, "editor", "green"];
  expect(await accessOf(first)).toEqual([inTeam, [circle, "reader", "amber"]]);
  provider.people[subject].groups = ["soc"];
  await signIn(subject);
  expect(await accessOf(first)).toEqual([inTeam]);
  provider.people[subject].groups = ["sales"];
  const last = await signIn(subject);
  expect([last.landing, await last.isIn(), await first.isIn()]).toEqual(["/#sign-on=unmapped", false, false]);
});

test("a stranger in no mapped group is not stored, and the audit trail names their groups", async () => {
  const before = await users.list();
  expect((await signIn(person(["sales", "sharing"]))).landing).toBe("/#sign-on=unmapped");
  expect(await users.list()).toEqual(before);
  expect((await admin.get("/v2/admin/audit")).audit[0].detail).toContain('only in "sales", "sharing"');
});

test("only the issuer and the subject find a user, never a name or a mail address", async () => {
  const claims = { preferred_username: "admin", email: "lead@team.example" };
  const [one, other] = [person(["soc"], claims), person(["soc"], claims)];
  expect([await nameOf(await signIn(one)), await nameOf(await signIn(other))]).toEqual(["admin-2", "admin-3"]);
  provider.people[one] = { groups: ["soc"], preferred_username: "renamed", email: "renamed@team.example" };
  expect(await nameOf(await signIn(one))).toBe("admin-2");

  const partner = await startProvider(server);
  partner.people = provider.people;
  await identityProviders.add({ name: "Partner", ...partner.settings });
  await identityProviders.map("Partner", { group: "soc", ownerName: team });
  const visitor = await partner.signIn("Partner", one);
  expect(await nameOf(visitor)).toBe("renamed");
  await server.cli("sso", "remove", "Partner");
  expect([await visitor.isIn(), (await users.get("renamed")).memberships]).toEqual([false, []]);
});

test("a sign-in ends only on this server, and its answer works once, in the browser that asked", async () => {
  const subject = person(["soc"]);
  expect((await signIn(subject, "/tasks?owner=a")).landing).toBe("/tasks?owner=a");
  for (const elsewhere of ["//elsewhere.example", "/\\elsewhere.example", "https://elsewhere.example"]) {
    expect((await signIn(subject, elsewhere)).landing).toBe("/");
  }
  const [asker, other] = [new Visitor(server), new Visitor(server)];
  const answer = await provider.answerFor(asker, "Company", subject);
  const { cookie } = asker.headers;
  await other.call("GET", answer);
  await asker.call("GET", answer);
  await other.call("GET", answer, undefined, { cookie });
  expect([await asker.isIn(), await other.isIn()]).toEqual([true, false]);
});

test("unmapping a group, disabling the user and disabling the provider each take effect at once", async () => {
  await identityProviders.map("Company", { group: "leads", ownerName: team, role: "admin", clearance: "red" });
  const subject = person(["soc", "leads"]);
  const visitor = await signIn(subject);
  await server.cli("sso", "unmap", "Company", "leads", "--owner", team);
  expect(await accessOf(visitor)).toEqual([[team, "editor", "green"]]);
  await server.cli("sso", "disable", "Company");
  expect([await visitor.isIn(), (await visitor.ok("GET", "/console/sign-on")).providers]).toEqual([false, []]);
  await server.cli("sso", "enable", "Company");
  await users.change(subject, { disabled: true });
  expect((await signIn(subject)).landing).toBe("/#sign-on=disabled");
});

test("a linked user keeps their name, and no password or hand-made role goes round the provider", async () => {
  const [user, subject] = [await server.user(team, "admin", { kind: "console" }), person(["soc"])];
  await server.cli("sso", "link", "Company", user.userName, subject);
  expect((await new Visitor(server).signIn(user)).status).toBe(401);
  expect(await nameOf(await signIn(subject))).toBe(user.userName);
  const at = `/v2/admin/users/${user.userName}`;
  await admin.refused(400, "POST", `${at}/rotate`, { kind: "console" });
  expect(await admin.refused(400, "PUT", at, { role: "admin" })).toMatch(/their groups decide/);
  await server.cli("sso", "unlink", user.userName);
  expect(await nameOf(await signIn(subject))).toBe(subject);
});

test("an administrator from the provider does not stand in for the last local one", async () => {
  await server.cli("sso", "map", "Company", "operators", "--instance-admin");
  const subject = person(["soc", "operators"]);
  await (await signIn(subject)).ok("POST", `/console/api/admin/users/${subject}/rotate`, { kind: "api" });
  await admin.refused(400, "DELETE", "/v2/admin/users/admin");
  await admin.refused(400, "PUT", "/v2/admin/users/admin/identity", { provider: "Company", subject: "admin" });
});

test("an issuer that is wrong is refused at once, and the secret is never shown", async () => {
  for (const wrong of [`${issuer}/elsewhere`, `${issuer}?tenant=a`, issuer]) {
    const body = { name: "Wrong", clientId, issuer: wrong };
    expect(await admin.refused(400, "POST", "/v2/admin/identityProviders", body)).toMatch(/issuer (must|is already)/);
  }
  await identityProviders.change("Company", { clientSecret });
  const shown = [
    await server.cli("sso", "list"),
    await admin.get("/v2/admin/audit"),
    await server.sql("select * from identity_provider"),
  ];
  expect(JSON.stringify(shown) + server.log).not.toContain(clientSecret);
});

test("a required second factor is left to the provider, and the first link does not go round it", async () => {
  await server.set("secondFactorRequired", true);
  expect(await (await signIn(person(["soc"]))).isIn()).toBe(true);
  const token = new URL(readFileSync(join(server.data, "console-link.txt"), "utf8")).hash.slice(1);
  const visitor = new Visitor(server);
  const { secondStep } = await visitor.ok("POST", "/console/link", { token, password: "the first password" });
  expect([secondStep.setup.uri, await visitor.isIn()]).toEqual([expect.stringMatching(/^otpauth:/), false]);
});

test("every failed sign-in under an unknown name has a row, or is counted in one", async () => {
  await Promise.all(range(22).map((index) => new Visitor(server).signIn({ userName: `who${index}`, password: "x" })));
  await server.stop();
  const rows = await server.sql(
    "select detail from audit where detail like '%unknown name' or detail like '% more in %'",
  );
  expect(rows.reduce((sum, { detail }) => sum + Number(/^(\d+) more/.exec(detail)?.[1] ?? 1), 0)).toBe(22);
  expect(JSON.stringify(rows)).not.toContain("who");
});
