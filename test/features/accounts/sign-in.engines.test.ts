import { expect, test } from "vitest";
import { SignInThrottle } from "../../../src/features/accounts/sign-in/throttle.ts";
import { range } from "../../support/helpers.ts";
import { TaxiiClient } from "../../support/peers/taxii.ts";
import { startServer } from "../../support/server.ts";

const server = await startServer();
const { owner, credentials } = await server.org();
const statusOf = async (account) => (await new TaxiiClient(server, account).get("/taxii2/")).status;

test("only a TAXII account's own password gets in, and no refusal tells why", async () => {
  const partner = await TaxiiClient.add(server, owner);
  expect(await statusOf(partner)).toBe(200);
  const strangers = [
    { ...partner, password: `${partner.password}:` },
    { userName: "nobody", password: partner.password },
    { userName: credentials.userName, password: credentials.secretKey },
    await server.user(owner, "reader", { kind: "console" }),
  ];
  for (const stranger of strangers) {
    const { status, headers, xml } = await new TaxiiClient(server, stranger).ask("discovery", "Discovery_Request");
    expect([status, headers["www-authenticate"]]).toEqual([401, 'Basic realm="threatkeep"']);
    expect(xml.attributes).toMatchObject({ status_type: "UNAUTHORIZED", in_response_to: "m7" });
    expect(xml.one("Message").text).toBe("The user name or the password is wrong.");
  }
});

test("a name with an accent signs in as UTF-8, and as the Latin-1 that Python sends", async () => {
  const { password } = await server.user(owner, "reader", { kind: "taxii", userName: "zürich" });
  for (const encoding of ["utf8", "latin1"]) {
    const authorization = `Basic ${Buffer.from(`zürich:${password}`, encoding).toString("base64")}`;
    expect((await server.fetch("/taxii2/", { headers: { authorization } })).status).toBe(200);
  }
});

test("a password that was accepted stops working as soon as it is rotated or its user is disabled", async () => {
  const partner = await TaxiiClient.add(server, owner);
  const path = `/v2/admin/users/${partner.userName}`;
  expect(await statusOf(partner)).toBe(200);
  const { user } = await server.admin.post(`${path}/rotate`);
  expect([await statusOf(partner), await statusOf(user)]).toEqual([401, 200]);
  await server.admin.put(path, { disabled: true });
  expect(await statusOf(user)).toBe(401);
});

test("a client that opens many connections at once is not taken for a guesser", async () => {
  const partner = await TaxiiClient.add(server, owner);
  expect(new Set(await Promise.all(range(30).map(() => statusOf(partner))))).toEqual(new Set([200]));
});

test("the audit trail has a failure, and one sign-in for a pull of many requests", async () => {
  const partner = await TaxiiClient.add(server, owner);
  await statusOf({ ...partner, password: "wrong" });
  await partner.objects();
  await partner.pollAll();
  const { audit } = await server.admin.get(`/v2/admin/audit?user=${partner.userName}`);
  expect(audit.map(({ action, detail }) => [action, detail])).toEqual([
    ["Sign in", "taxii from 127.0.0.1"],
    ["Fail to sign in", "taxii from 127.0.0.1"],
  ]);
});

test("a flood of guesses is mostly turned away unchecked, and keeps nobody out", async () => {
  const [partner, newcomer] = [await TaxiiClient.add(server, owner), await TaxiiClient.add(server, owner)];
  await statusOf(partner);
  const guess = (index) => new TaxiiClient(server, { ...partner, password: `guess${index}` }).get("/taxii2/");
  const guesses = range(60).map(guess);
  await Promise.race(guesses);
  expect(await Promise.all([statusOf(partner), statusOf(newcomer)])).toEqual([200, 200]);
  const answers = await Promise.all(guesses);
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([401]));
  expect(answers.filter(({ headers }) => headers["retry-after"]).length).toBeGreaterThan(30);
});

test("the gaps between guesses double, for an account and for an address, until they are forgiven or forgotten", () => {
  const [throttle, now] = [new SignInThrottle(), Date.UTC(2026, 0)];
  const waits = range(11).map((index) => throttle.admit("eve", `address ${index}`, now));
  expect(waits).toEqual([0, 0, 0, 0, 0, 100, 300, 700, 1500, 3100, undefined]);
  throttle.forgive("eve", "address 0");
  expect(throttle.admit("eve", "address 0", now)).toBe(0);

  const sprayed = range(27).map((index) => throttle.admit(`name ${index}`, "one address", now));
  expect(sprayed.slice(19)).toEqual([0, 100, 200, 400, 800, 1600, 2000, 2000]);
  expect(throttle.admit("late", "one address", now + 16 * 60_000)).toBe(0);
});
