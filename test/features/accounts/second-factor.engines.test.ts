import { expect, test } from "vitest";
import { range } from "../../support/helpers.ts";
import { TaxiiClient } from "../../support/peers/taxii.ts";
import { sharedServer } from "../../support/server.ts";
import { codeFor, Visitor } from "../../support/visitor.ts";

const server = await sharedServer();
const { owner } = await server.org();
const newUser = () => server.user(owner, "editor", { kind: "console" });

async function userWithFactor() {
  const [user, first] = [await newUser(), new Visitor(server)];
  return { ...user, first, ...(await first.addSecondFactor(user)) };
}

/** A visitor who has given the right password, and the step that is left. */
async function halfIn(user) {
  const visitor = new Visitor(server);
  return [visitor, (await visitor.signIn(user)).body.data.secondStep];
}

const trailOf = async ({ userName }) =>
  (await server.admin.get(`/v2/admin/audit?user=${userName}`)).audit.map(({ action }) => action).reverse();

test("a password alone opens nothing, and of two who send the same code one gets in", async () => {
  const user = await userWithFactor();
  const tries = [await halfIn(user), await halfIn(user)];
  const [[visitor, step]] = tries;
  expect([step.setup, await visitor.isIn()]).toEqual([undefined, false]);
  expect((await visitor.sendCode({ ticket: "made up" }, codeFor(user.secret, 1))).status).toBe(401);

  const code = codeFor(user.secret, 1);
  await Promise.all(tries.map(([one, itsStep]) => one.sendCode(itsStep, code)));
  expect((await Promise.all(tries.map(([one]) => one.isIn()))).toSorted()).toEqual([false, true]);
  expect(JSON.stringify(await server.sql("select * from second_factor"))).not.toContain(user.secret);
});

test("wrong codes bring a pause, and a recovery code gets past it once", async () => {
  const user = await userWithFactor();
  const [visitor, step] = await halfIn(user);
  for (const _ of range(5)) expect((await visitor.sendCode(step, "wrong")).status).toBe(401);
  expect((await visitor.sendCode(step, codeFor(user.secret, 1))).status).toBe(429);
  await visitor.sendCode(step, user.recoveryCodes[0]);
  expect((await visitor.ok("GET", "/console/account")).recoveryCodesLeft).toBe(9);
  expect((await new Visitor(server).sendCode(step, user.recoveryCodes[0])).status).toBe(401);
  expect((await trailOf(user)).filter((action) => action === "Fail to sign in")).toHaveLength(6);
});

test("a session and the password are not enough to change the second factor", async () => {
  const { first, password: currentPassword, recoveryCodes } = await userWithFactor();
  for (const call of ["second-factor", "second-factor/removal", "recovery-codes"]) {
    const statusOf = async (body) => (await first.call("POST", `/console/${call}`, body)).status;
    expect(await statusOf({ currentPassword }), call).toBe(400);
    expect(await statusOf({ currentPassword: "wrong", code: recoveryCodes[0] }), call).toBe(401);
  }
  const renewed = await first.ok("POST", "/console/recovery-codes", { currentPassword, code: recoveryCodes[0] });
  const remove = (code) => first.call("POST", "/console/second-factor/removal", { currentPassword, code });
  expect((await remove(recoveryCodes[1])).status).toBe(401);
  expect([(await remove(renewed.recoveryCodes[0])).status, await first.isIn()]).toEqual([200, true]);
});

test("a new password keeps the factor and ends a half-made sign-in, and only a reset removes it", async () => {
  const user = await userWithFactor();
  const [early, earlyStep] = await halfIn(user);
  const rotated = await server.cli("user", "rotate", user.userName, "--console");
  expect((await early.sendCode(earlyStep, user.recoveryCodes[0])).status).toBe(401);
  expect((await halfIn(rotated))[1]).toBeDefined();
  await server.cli("user", "reset-second-factor", user.userName);
  expect(await (await halfIn(rotated))[0].isIn()).toBe(true);
});

test("the console's password is not taken by TAXII, which asks for no code", async () => {
  const user = await userWithFactor();
  const taxii = await server.cli("user", "rotate", user.userName, "--taxii");
  const statusOf = async (account) => (await new TaxiiClient(server, account).get("/taxii2/")).status;
  expect([await statusOf(user), await statusOf(taxii)]).toEqual([401, 200]);
  expect((await new Visitor(server).signIn(taxii)).status).toBe(401);
});

test("changing a password is not audited as a sign-in, and a wrong current one is not a failed sign-in", async () => {
  const user = await newUser();
  const [visitor] = await halfIn(user);
  for (const currentPassword of ["wrong", user.password]) {
    await visitor.call("PUT", "/console/password", { currentPassword, password: "a much better one" });
  }
  expect(await trailOf(user)).toEqual(["Sign in", "Fail to confirm a change to own account", "Change own password"]);
});

test("a user ends their own sessions and nobody else's, and an administrator ends any", async () => {
  const user = await newUser();
  const visitors = [];
  for (const one of [user, user, user, await newUser()]) visitors.push((await halfIn(one))[0]);
  const [here, there, , stranger] = visitors;
  const whoIsIn = () => Promise.all(visitors.map((one) => one.isIn()));
  const { id } = (await there.ok("GET", "/console/account")).sessions.find(({ isCurrent }) => isCurrent);
  expect((await stranger.call("DELETE", `/console/sessions/${id}`)).status).toBe(404);
  await here.ok("DELETE", `/console/sessions/${id}`);
  expect(await whoIsIn()).toEqual([true, false, true, true]);
  await here.ok("DELETE", "/console/sessions");
  expect(await whoIsIn()).toEqual([true, false, false, true]);
  expect(await server.cli("user", "sessions", user.userName)).toMatchObject([{ address: "127.0.0.1" }]);
  await server.cli("user", "sign-out", user.userName);
  expect(await whoIsIn()).toEqual([false, false, false, true]);
});

test("once it is required, a user without one is put out, and must set one up to get in", async () => {
  const [user, careful] = [await newUser(), await userWithFactor()];
  const [before] = await halfIn(user);
  await server.set("secondFactorRequired", true);
  expect([await before.isIn(), await careful.first.isIn()]).toEqual([false, true]);

  const [[visitor, step], [late, lateStep]] = [await halfIn(user), await halfIn(user)];
  expect([(await visitor.sendCode(step, "wrong")).status, await visitor.isIn()]).toEqual([401, false]);
  const { recoveryCodes } = (await visitor.sendCode(step, codeFor(step.setup.secret))).body.data;
  expect(await visitor.isIn()).toBe(true);
  expect((await late.sendCode(lateStep, codeFor(lateStep.setup.secret))).status).toBe(401);
  const body = { currentPassword: user.password, code: recoveryCodes[0] };
  expect((await visitor.call("POST", "/console/second-factor/removal", body)).body.message).toMatch(
    /requires a second/,
  );
});
