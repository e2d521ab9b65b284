import { randomBytes, randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { range, unique } from "../../support/helpers.ts";
import { readTables } from "../../support/inside/tables.ts";
import { engine, newServer, Server } from "../../support/server.ts";

const server = await (await newServer({ THREATKEEP_SECRET: randomBytes(32).toString("hex") })).start();

const post = (user, key, target, body) => user.call("POST", target, body, { "idempotency-key": key });
const addTask = (user, key, name = "Call the bank") => post(user, key, "/v2/tasks", { name });

test("a repeated request gets the first answer, and creates nothing more", async () => {
  const [user, key] = [await server.org(), randomUUID()];
  const [first, again] = [await addTask(user, key), await addTask(user, `"${key}"`)];
  expect([again.status, again.body]).toEqual([201, first.body]);
  expect([first, again].map(({ headers }) => headers["idempotent-replayed"])).toEqual([undefined, "true"]);
  expect(await user.client.tasks().create({ name: "Call the bank" }, { idempotencyKey: key })).toEqual(
    first.body.data.task,
  );
  expect(await user.count("/v2/tasks")).toBe(1);
});

test("requests that race, on one node or two, make one change and share its answer", async () => {
  const user = await server.org();
  const other = engine === "postgres" ? user.at(await new Server({ env: server.env }).start()) : user;
  for (const target of ["/v2/tasks", "/v2/securityLabels"]) {
    const answers = await Promise.all(
      range(6).map((nth) => post(nth % 2 ? user : other, target, target, { name: "Once" })),
    );
    expect(new Set(answers.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
    expect(answers[0].status).toBe(201);
  }
  expect(await user.names("/v2/tasks")).toEqual(["Once"]);
});

test("a key serves one request of one user", async () => {
  const [user, stranger] = [await server.org(), await server.org()];
  await addTask(user, "1");
  expect((await addTask(user, "1", "Call the bank!")).status).toBe(422);
  expect((await addTask(user, "1", "Call the bunk")).status).toBe(422);
  expect((await post(user, "1", "/v2/victims", { name: "Call the bank" })).status).toBe(422);
  const theirs = await addTask(stranger, "1");
  expect([theirs.status, theirs.headers["idempotent-replayed"]]).toEqual([201, undefined]);
  expect([await user.count("/v2/tasks"), await stranger.count("/v2/tasks")]).toEqual([1, 1]);
  expect((await addTask(user, "two words")).body.message).toMatch(/Idempotency-Key header must be/);
});

test("a refused request leaves its key free", async () => {
  const user = await server.org();
  expect((await post(user, "k", "/v2/tasks", { name: "Early", assignee: [{ userName: "nobody" }] })).status).toBe(404);
  expect((await addTask(user, "k")).status).toBe(201);
});

test("an upload is told from another by its content", async () => {
  const user = await server.org();
  const send = (text) => user.client.intake.import(text, { idempotencyKey: "upload" });
  expect((await send("203.0.113.1\n")).id).toBe((await send("203.0.113.1\n")).id);
  await expect(send("203.0.113.2\n")).rejects.toMatchObject({ status: 422 });
  expect(await user.summaries()).toEqual(["203.0.113.1"]);
});

test("an answer is not repeated to someone whose rights were lowered", async () => {
  const { owner } = await server.org();
  const editor = await server.user(owner, "editor");
  await addTask(editor, "k");
  await server.admin.put(`/v2/admin/owners/${owner}/members/${editor.userName}`, {
    role: "editor",
    clearance: "green",
  });
  expect(await addTask(editor, "k")).toMatchObject({ status: 409, text: expect.stringContaining("rights") });
});

test("a crash forgets no key, and the database shows neither a key nor an answer", async () => {
  const [{ owner }, key, userName] = [await server.org(), randomUUID(), unique("sam-")];
  const addUser = () =>
    post(server.admin, key, "/v2/admin/users", { userName, organization: owner, role: "reader", kind: "console" });
  const { password } = (await addUser()).body.data.user;
  const stored = JSON.stringify(await readTables(server));
  expect([password.length > 10, stored.includes(password), stored.includes(key)]).toEqual([true, false, false]);
  await server.stop("SIGKILL");
  await server.start();
  expect((await addUser()).body.data.user.password).toBe(password);

  // This is what a crash between the change and its answer leaves behind.
  await server.sql("update receipt set sealed = null, created_at = created_at - 120000");
  expect(await addUser()).toMatchObject({ status: 409, text: expect.stringContaining("has made its change") });
});
