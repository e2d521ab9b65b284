import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { restartTomorrow } from "../../support/inside/tomorrow.ts";
import { startServer } from "../../support/server.ts";
import { Visitor } from "../../support/visitor.ts";

const server = await startServer();

async function visitor(user, at = server) {
  const one = new Visitor(at);
  expect((await one.signIn(user)).status).toBe(200);
  expect(await one.isIn()).toBe(true);
  return one;
}

const newUser = (role = "editor", at = server) => at.user(at.admin.owner, role, { kind: "console" });

test("the first link is in a private file and no log, and sets the password once", async () => {
  const file = join(server.data, "console-link.txt");
  const token = new URL(readFileSync(file, "utf8")).hash.slice(1);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const use = (password, who = new Visitor(server)) => who.call("POST", "/console/link", { token, password });

  const asCookie = { cookie: `__Host-threatkeep=${token}` };
  expect((await server.fetch("/console/api/whoami", { headers: asCookie })).status).toBe(403);
  expect((await use("short")).body.message).toMatch(/at least 12/);
  const passwords = ["the first of two", "the second of two"];
  const statuses = (await Promise.all(passwords.map((password) => use(password)))).map(({ status }) => status);
  expect(statuses.toSorted()).toEqual([200, 400]);
  expect((await use("a third password")).body.message).toMatch(/has been used/);
  await visitor({ userName: "admin", password: passwords[statuses.indexOf(200)] });

  await server.stop();
  await server.start();
  expect(existsSync(file)).toBe(false);
  expect(server.log).not.toMatch(new RegExp(`${token}|of two`));
});

test("the cookie is out of reach of scripts and other sites, and opens only the console's copy of the API", async () => {
  const [user, guest] = [await newUser("reader"), new Visitor(server)];
  expect((await guest.signIn({ ...user, password: "wrong" })).status).toBe(401);
  expect(await guest.isIn()).toBe(false);

  const { headers } = await guest.signIn(user);
  expect(headers["set-cookie"][0]).toMatch(/^__Host-.*; Path=\/; HttpOnly; Secure; SameSite=Strict$/);
  const answer = await guest.call("GET", "/console/api/indicators");
  expect([answer.status, answer.headers["cache-control"]]).toEqual([200, "no-store"]);
  expect(answer.headers["content-security-policy"]).toContain("sandbox");
  for (const path of ["/v2/indicators", "/api/v2/indicators"]) expect((await guest.call("GET", path)).status).toBe(403);
  await server.admin.refused(403, "GET", "/console/api/indicators");
  expect((await guest.call("POST", "/console/api/tasks", { name: "No" })).status).toBe(401);
  expect((await guest.call("GET", "/console/api/admin/users")).status).toBe(401);
});

test("a TAXII password does not open the console", async () => {
  const user = await server.user(server.admin.owner, "reader", { kind: "taxii" });
  expect((await new Visitor(server).signIn(user)).status).toBe(401);
});

test("a change needs the session's own CSRF token, and no request may come from another site", async () => {
  const user = await newUser();
  const [own, other] = [await visitor(user), await visitor(user)];
  const create = (headers) => own.call("POST", "/console/api/victims", { name: "Desk" }, headers);
  for (const token of ["", other.headers["x-csrf-token"]])
    expect((await create({ "x-csrf-token": token })).status).toBe(403);
  for (const site of ["cross-site", "same-site"]) {
    const headers = { "sec-fetch-site": site };
    expect((await create(headers)).status).toBe(403);
    expect((await own.call("GET", "/console/session", undefined, headers)).status).toBe(403);
    expect((await new Visitor(server).call("POST", "/console/session", user, headers)).status).toBe(403);
  }
  expect(
    (await new Visitor(server).call("POST", "/console/session", user, { "content-type": "text/plain" })).status,
  ).toBe(400);
  expect(await server.admin.count("/v2/victims")).toBe(0);
  expect((await create({ "sec-fetch-site": "same-origin" })).status).toBe(201);
});

test("signing out ends that session on the server, and no other", async () => {
  const user = await newUser();
  const [leaving, staying] = [await visitor(user), await visitor(user)];
  const copy = Object.assign(new Visitor(server), { headers: { ...leaving.headers } });
  await leaving.call("DELETE", "/console/session");
  expect([await copy.isIn(), await staying.isIn()]).toEqual([false, true]);
});

test("changing one's password needs the current one, and ends the other sessions", async () => {
  const user = await newUser();
  const [own, other] = [await visitor(user), await visitor(user)];
  const change = (currentPassword) =>
    own.call("PUT", "/console/password", { currentPassword, password: "a newer password" });
  expect((await change("wrong")).body.message).toBe("The current password is wrong.");
  expect((await change(user.password)).status).toBe(200);
  expect([await own.isIn(), await other.isIn()]).toEqual([true, false]);
  expect((await new Visitor(server).signIn(user)).status).toBe(401);
  await visitor({ ...user, password: "a newer password" });
});

test.for([
  ["given a new password", (path) => server.admin.post(`${path}/rotate`)],
  ["removed", (path) => server.admin.delete(path)],
  [
    "disabled and enabled again",
    (path) => server.admin.put(path, { disabled: true }).then(() => server.admin.put(path, { disabled: false })),
  ],
])("the session of a user who is %s has ended", async ([_what, act]) => {
  const user = await newUser();
  const session = await visitor(user);
  await act(`/v2/admin/users/${user.userName}`);
  expect(await session.isIn()).toBe(false);
});

test("a session outlives a restart, but not a day without use", async () => {
  const own = await startServer();
  const session = await visitor(await newUser("reader", own), own);
  await own.stop();
  await own.start();
  expect(await session.isIn()).toBe(true);
  await restartTomorrow(own);
  expect(await session.isIn()).toBe(false);
});

test("pages allow only their own scripts, with a new nonce each time, and only built files are served", async () => {
  const [first, second] = [await server.fetch("/tags/a%2Fb.c"), await server.fetch("/")];
  const [policy, next] = [first, second].map(({ headers }) => headers["content-security-policy"]);
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
  expect(policy).not.toMatch(/unsafe/);
  expect(policy).not.toBe(next);
  expect(first.text).toContain(`nonce="${/nonce-(\w+)/.exec(policy)[1]}"`);

  const script = /<script[^>]+src="([^"]+)"/.exec(first.text)[1];
  const zipped = await server.fetch(script, { headers: { "accept-encoding": "gzip" } });
  expect(zipped.headers["content-encoding"]).toBe("gzip");
  expect(zipped.bytes.equals((await server.fetch(script)).bytes)).toBe(true);
  for (const path of ["/console/assets/..%2Findex.html", "/console/assets/none.js", "/nowhere"]) {
    expect((await server.fetch(path)).body.status, path).toBe("Failure");
  }
  expect((await server.fetch("/api/groups/7?a=b")).headers.location).toBe("/groups/7?a=b");
});
