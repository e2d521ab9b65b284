import { expect, test } from "vitest";
import { filters, pluck, until } from "../../support/helpers.ts";
import { addTask } from "../../support/items.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

test("a task's people are members, named in any of the ways that clients use", async () => {
  const user = await server.org();
  const [ana, stranger] = [await server.user(user.owner, "editor"), await server.org()];
  await user.refused(404, "POST", "/v2/tasks", { name: "x", assignee: [{ userName: stranger.userName }] });
  expect(await user.count("/v2/tasks")).toBe(0);

  const task = await addTask(user, { assignee: [{ userName: ana.userName }] });
  const people = async (duty) => pluck(await user.all(`${task}/${duty}`), "userName");
  await user.put(task, { escalatee: { userName: [ana.userName, user.userName] } });
  await user.post(`${task}/assignees/${user.credentials.accessId}`);
  await user.delete(`${task}/assignees/${ana.userName}`);
  expect([await people("assignees"), await people("escalatees")]).toEqual([
    [user.userName],
    [ana.userName, user.userName].sort(),
  ]);
  await user.refused(404, "GET", `${task}/assignees/${ana.userName}`);
});

test("every filter on tasks", async () => {
  const user = await server.org();
  const [past, me] = ["2020-01-01T10:00:00-04:00", [{ userName: user.userName }]];
  await addTask(user, {
    name: "Late",
    dueDate: past,
    reminderDate: past,
    escalationDate: past,
    assignee: me,
    escalatee: me,
  });
  await addTask(user, { name: "Calm", status: "Deferred", dueDate: "2999-01-01" });
  const texts = [
    "name^la",
    "name=Late",
    "status=Not Started",
    "status!Deferred",
    "dueDate<2021-01-01",
    "overdue=true",
    "reminded=true",
    "escalated=true",
  ];
  for (const text of [...texts, `assignee=${user.userName}`, `escalatee=${user.userName},dateAdded>2020-01-01`]) {
    expect(await user.names(`/v2/tasks?${filters(text)}`), text).toEqual(["Late"]);
  }
  expect(await user.refused(400, "GET", `/v2/tasks?${filters("status=Done")}`)).toContain("Not Started, In Progress");
});

test("deadlines come true by themselves, once, and not on a completed task", async () => {
  const user = await server.org();
  const soon = new Date(Date.now() + 1500).toISOString();
  const deadlines = { dueDate: soon, reminderDate: soon, escalationDate: soon };
  const [done, task] = [await addTask(user, { ...deadlines, status: "Completed" }), await addTask(user, deadlines)];
  const flagsOf = ({ task: { overdue, reminded, escalated } }) => [overdue, reminded, escalated];
  await until("the deadlines", async () => flagsOf(await user.get(task)).every(Boolean));
  expect(flagsOf(await user.get(done))).toEqual([false, false, false]);

  await user.put(task, { reminded: false });
  expect(flagsOf(await user.put(task, { dueDate: "2999-01-01" }))).toEqual([false, false, true]);
  expect((await user.put(task, { dueDate: "" })).task).not.toHaveProperty("dueDate");
  expect(flagsOf(await user.put(done, { status: "In Progress" }))).toEqual([true, true, true]);
  expect(flagsOf(await user.put(done, { status: "Completed" }))).toEqual([false, true, true]);
});
