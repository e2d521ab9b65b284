import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { enc, pluck, until } from "../../support/helpers.ts";
import { serveMail, serveWebhook } from "../../support/peers/receivers.ts";
import { engine, newServer, Server, sharedServer, tuned } from "../../support/server.ts";
import { contact } from "../../support/traffic.ts";

// The shared server only lends its certificate to a mail server.
const { caFile, data } = await sharedServer();
const server = await (await newServer({ ...tuned({ lease: 2000 }), NODE_EXTRA_CA_CERTS: caFile })).start();

const raise = async (user, name) => (await user.post("/v2/tasks", { name, dueDate: "2020-01-01" })).task;
const summariesAt = ({ received }) => received.flatMap(({ json }) => pluck(json.alerts, "summary"));
const stateOf = (user, name, isReached) =>
  until(`the state of ${name}`, () => user.client.channels.get(name).then((one) => isReached(one) && one));
const drained = (user, name) => stateOf(user, name, ({ waiting }) => waiting === 0);

test("a channel is under the feeds' address guard, when it is added and when it is sent to", async () => {
  const [user, hook] = [await server.org(), await serveWebhook()];
  const { channels } = user.client;
  await expect(channels.add({ name: "By address", url: hook.url })).rejects.toThrow("private or reserved");
  await channels.add({ name: "By name", url: hook.url.replace("127.0.0.1", "localhost") });
  await expect(channels.test("By name")).rejects.toThrow("private or reserved");
  expect(hook.received).toEqual([]);
  await server.set("feedsAllowPrivate", true);
  await channels.test("By name");
  expect(pluck(hook.received, "json")).toEqual([{ alerts: [], test: true }]);

  const [member, circle] = await server.org().then(async (one) => [one, await server.community([one, "editor"])]);
  await member.post(`/v2/indicators/hosts?owner=${encodeURIComponent(circle)}`, { hostName: "hooks.example" });
  const paused = { name: "Shared", url: "https://hooks.example/", paused: true };
  await expect(member.client.channels.add(paused)).rejects.toThrow("matches an active indicator");

  // The name is no indicator, but the address that it has lies in one.
  await user.indicator("cidrBlocks", { Block: "127.0.0.0/24" });
  await expect(channels.test("By name")).rejects.toThrow("matches an active indicator");
  await expect(channels.add({ name: "By address", url: hook.url })).rejects.toThrow("matches an active indicator");
  expect(hook.received).toHaveLength(1);
  await user.put(`/v2/indicators/cidrBlocks/${enc("127.0.0.0/24")}`, { verdict: "benign" });
  await channels.test("By name");
});

test.concurrent("a failed message is sent again under its id, and a silent channel delays no other", async () => {
  const [user, silent, hook] = [await server.org(), await serveWebhook(0), await serveWebhook(503)];
  await user.client.channels.add({ name: "Silent", url: silent.url });
  const { secret } = await user.client.channels.add({ name: "Flaky", url: hook.url });
  await raise(user, "First");
  const failing = await stateOf(user, "Flaky", ({ failures }) => failures > 0);
  expect(failing).toMatchObject({ health: "failing", waiting: 1, lastFailure: expect.stringContaining("503") });
  await raise(user, "Second");
  hook.status = 202;
  expect(await drained(user, "Flaky")).toMatchObject({ health: "healthy", failures: 0 });

  const idsOf = (name) =>
    hook.received.filter(({ body }) => body.includes(name)).map((one) => one.headers["webhook-id"]);
  expect(idsOf("First").length).toBeGreaterThan(1);
  expect(new Set(idsOf("First")).size).toBe(1);
  expect(idsOf("Second").filter((id) => id !== idsOf("First")[0])).toHaveLength(1);
  for (const { body, headers, json } of hook.received) expect(new Webhook(secret).verify(body, headers)).toEqual(json);
  expect(await user.client.channels.get("Silent")).toMatchObject({ failures: 0, waiting: 2 });
  expect(silent.received).toHaveLength(1);
  await user.client.channels.remove("Silent");
});

test.concurrent("what a channel is sent is judged when it is sent, by its clearance and its kinds", async () => {
  const user = await server.org();
  const hooks = { amber: await serveWebhook(), red: await serveWebhook(), other: await serveWebhook() };
  const settings = { amber: {}, red: { clearance: "red" }, other: { kinds: ["hit"] } };
  for (const [name, { url }] of Object.entries(hooks))
    await user.client.channels.add({ name, url, paused: true, ...settings[name] });
  const [secret] = [await raise(user, "Secret"), await raise(user, "Open")];
  await user.post(`/v2/tasks/${secret.id}/securityLabels/${enc("TLP:RED")}`);
  expect((await user.client.channels.all()).map(({ waiting }) => waiting)).toEqual([1, 0, 2]);
  for (const name of Object.keys(hooks)) await user.client.channels.change(name, { paused: false });
  for (const name of Object.keys(hooks)) await drained(user, name);
  expect(Object.values(hooks).map(summariesAt)).toEqual([["Open"], ["Open", "Secret"], []]);
});

test.concurrent("clients reach only red channels and red editors, and a private indicator reaches no channel", async () => {
  const [user, amber, red] = [await server.org(), await serveWebhook(), await serveWebhook()];
  await server.set("privateIndicatorsEnabled", true);
  await user.client.channels.add({ name: "Amber", url: amber.url });
  await user.client.channels.add({ name: "Red", url: red.url, clearance: "red" });
  await user.host("lure.example");
  await user.host("own.example", { privateFlag: true });
  await contact(user, { "lure.example": ["10.1.2.3"], "own.example": ["10.1.2.3"] });
  await until("the messages", () => amber.received.length && red.received.length);
  expect([amber, red].map(summariesAt)).toEqual([["lure.example"], ["lure.example"]]);
  const texts = [amber.received[0].body, red.received[0].body];
  expect(texts.join()).not.toMatch(/own\W+example/);
  for (const [role, clearance] of [
    ["editor", "amber+strict"],
    ["reader", "red"],
    ["editor", "red"],
  ]) {
    const { alerts } = (await server.user(user.owner, role, { clearance })).client;
    const [alert] = await alerts.all();
    texts.push(JSON.stringify([alert, await alerts.items(alert.id)]));
  }
  expect(texts.map((text) => text.includes("10.1.2.3"))).toEqual([false, true, false, false, true]);
});

test.concurrent("mail goes through smtpUrl, whose password is shown nowhere", async () => {
  const [user, mail] = [await server.org(), await serveMail("p@ss-word")];
  const channel = { name: "Mail", url: "mailto:soc@corp.example" };
  await expect(user.client.channels.add(channel)).rejects.toThrow("smtpUrl");
  const refusal = await server.set("smtpUrl", "smpt://alerts:p%40ss-word@x").catch(({ message }) => message);
  await server.set("smtpUrl", `smtp://alerts:wrong@${mail.host}`);
  await server.set("smtpFrom", "intel@corp.example");
  await user.client.channels.add(channel);
  await expect(user.client.channels.test("Mail")).rejects.toThrow("Wrong password");
  const { setting } = await server.set("smtpUrl", `smtp://alerts:p%40ss-word@${mail.host}`);
  expect(setting.value).toBe(`smtp://alerts:***@${mail.host}`);

  await raise(user, "Grüße to bad.example");
  await drained(user, "Mail");
  expect(mail.received).toMatchObject([
    {
      recipients: ["soc@corp.example"],
      from: { address: "intel@corp.example" },
      subject: 'threatkeep: A task is overdue: Task "Grüße to bad[.]example".',
      text: expect.stringContaining("bad[.]example"),
    },
  ]);
  const kept = [
    refusal,
    await server.sql("select * from setting"),
    await server.sql("select * from audit"),
    server.log,
  ];
  expect(refusal).toContain("smtpUrl must be");
  expect(JSON.stringify(kept)).not.toContain("ss-word");

  const pem = readFileSync(join(data, "tls.pem"));
  const trusted = await serveMail("tls", { secure: true, key: pem, cert: pem });
  await server.set("smtpUrl", `smtps://alerts:tls@${trusted.host}`);
  await user.client.channels.test("Mail");
  expect(pluck(trusted.received, "subject")).toEqual([`A test from threatkeep for ${user.owner}`]);
  const own = readFileSync(join(server.data, "tls.pem"));
  const untrusted = await serveMail("tls", { secure: true, key: own, cert: own });
  await server.set("smtpUrl", `smtps://alerts:tls@${untrusted.host}`);
  await expect(user.client.channels.test("Mail")).rejects.toThrow("certificate");

  await user.host("corp.example");
  await expect(user.client.channels.test("Mail")).rejects.toThrow("matches an active indicator");
});

test.concurrent("the commands manage a channel, and only its managers see where it goes", async () => {
  const [user, hook, elsewhere] = [await server.org(), await serveWebhook(), await serveWebhook()];
  const cli = (...words) => server.cli("channel", ...words, "--owner", user.owner);
  const added = await cli("add", "Chat", hook.url, "--format", "slack", "--kind", "hit", "--kind", "task");
  expect(added).toMatchObject({ clearance: "amber", kinds: ["hit", "task"], health: "new" });
  await cli("test", "Chat");
  await cli("set", "Chat", "--format", "teams", "--kind", "all", "--name", "Teams");
  const { secret } = await cli("rotate", "Teams");
  await cli("test", "Teams");
  const [slack, { body, headers }] = hook.received;
  expect([slack.json.blocks.length, new Webhook(secret).verify(body, headers).type]).toEqual([2, "message"]);
  expect(() => new Webhook(added.secret).verify(body, headers)).toThrow();

  Object.assign(hook, { status: 307, headers: { location: elsewhere.url } });
  await expect(cli("test", "Teams")).rejects.toThrow("307");
  expect(elsewhere.received).toEqual([]);
  await expect(cli("add", "Odd", "ftp://files.example")).rejects.toThrow("mailto:");
  await expect(cli("set", "Teams", "--format", "mail")).rejects.toThrow("mailto:");

  expect(await cli("pause", "Teams")).toMatchObject({ health: "paused", kinds: [], url: new URL(hook.url).origin });
  const stored = [
    await cli("list"),
    await server.sql("select * from channel"),
    await server.sql("select * from audit"),
  ];
  expect(JSON.stringify(stored)).not.toMatch(/key-in-path|whsec_/);
  const [admin, green] = [
    await server.user(user.owner, "admin", { clearance: "amber" }),
    await server.user(user.owner, "reader", { clearance: "green" }),
  ];
  expect((await admin.client.channels.all()).map(({ name, url }) => [name, url])).toEqual([["Teams", undefined]]);
  await admin.refused(401, "POST", "/v2/channels/Teams/test");
  expect(await green.client.channels.all()).toEqual([]);
  await cli("remove", "Teams");
  expect(await cli("list")).toEqual([]);
});

test("a message that was under way at a crash is sent again under its id, on PostgreSQL by another node", async () => {
  const [user, hook] = [await server.org(), await serveWebhook(0)];
  await user.client.channels.add({ name: "Hook", url: hook.url });
  await raise(user, "Once at least");
  await until("the first try", () => hook.received.length);
  const other = engine === "postgres" ? await new Server({ data: server.data, env: server.env }).start() : undefined;
  await server.stop("SIGKILL");
  hook.status = 200;
  await drained(user.at(other ?? (await server.start())), "Hook");
  expect(summariesAt(hook)).toEqual(["Once at least", "Once at least"]);
  expect(new Set(hook.received.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
});
