import { findItem } from "../../../core/access/index.ts";
import { peopleOf } from "../../../core/records/index.ts";
import {
  type Call,
  created,
  createLinked,
  createQuery,
  itemQuery,
  listedFrom,
  pageQuery,
  param,
  route,
} from "../../../core/routes/index.ts";
import type { Duty } from "../../../db/tables.ts";
import { personView } from "../../../features/accounts/index.ts";
import { createTask, DUTIES, setPerson, updateTask } from "../../../features/tasks/index.ts";
import { notFound } from "../../../values/errors.ts";
import { allOptional, flag, line, object, oneOf, optional, scalar, text } from "../../../values/fields.ts";
import { quote, sameName } from "../../../values/text.ts";
import { parseTime } from "../../../values/time.ts";
import { TASK_STATUSES } from "../../../values/types/task-statuses.ts";
import { deleteRoute, placeOf, readRoutes } from "../families/family.ts";
import { tasks } from "../families/tasks.ts";
import * as schema from "../schema/index.ts";

const place = placeOf(tasks);
const { paths, ref, locate } = place;

const people = scalar(
  'a list such as [{"userName": "ana"}], of at most 1000 users',
  { type: "array", items: { type: "object", properties: { userName: { type: "string" } }, required: ["userName"] } },
  (input) => {
    // The specification's update example has one object whose userName is a list.
    const names = [input].flat().flatMap((person) => Object(person).userName);
    const isName = (name: unknown) => typeof name === "string" || typeof name === "number";
    return names.length <= 1000 && names.every(isName) ? names.map(String) : undefined;
  },
);

const deadline = scalar(
  'an ISO 8601 date or time, or "" to clear it',
  { type: "string", format: "date-time" },
  (input) => (input === "" ? false : typeof input === "string" ? parseTime(input) : undefined),
);
const clearable = optional(deadline)
  .transform((time) => (time === false ? null : time))
  .optional();

const fields = {
  ...allOptional({
    description: text(),
    status: oneOf(TASK_STATUSES),
    assignee: people,
    escalatee: people,
    overdue: flag,
    reminded: flag,
    escalated: flag,
  }),
  dueDate: clearable,
  reminderDate: clearable,
  escalationDate: clearable,
};

function personRoutes(duty: Duty) {
  const all = `${paths.one}/${duty}s`;
  async function holders(call: Call) {
    const item = await findItem(call.scope, ref(call));
    return (await peopleOf(call.scope, [item]))(item.id, duty);
  }
  return [
    route({
      method: "GET",
      path: all,
      summary: `List the task's ${duty}s`,
      query: pageQuery,
      returns: schema.User.list,
      locate,
      handle: async (call) => listedFrom("user", await holders(call), call.query, personView),
    }),
    route({
      method: "GET",
      path: `${all}/:userName`,
      summary: `Read one of the task's ${duty}s`,
      returns: schema.User,
      locate,
      async handle(call) {
        const name = param(call.params, "userName");
        const holder = (await holders(call)).find(
          ({ userName, accessId }) => sameName(userName, name) || accessId === name,
        );
        if (!holder) throw notFound(`${quote(name)} is not an ${duty} of this task.`);
        return { user: personView(holder) };
      },
    }),
    ...(["POST", "DELETE"] as const).map((method) =>
      route({
        method,
        path: `${all}/:userName`,
        action: `${method === "POST" ? "Add" : "Remove"} an ${duty}`,
        locate,
        handle: (call) => setPerson(call.scope, ref(call), duty, param(call.params, "userName"), method === "POST"),
      }),
    ),
  ];
}

export const taskRoutes = [
  ...readRoutes(place),
  route({
    method: "POST",
    path: paths.all,
    action: "Create the task",
    query: createQuery,
    body: object({ name: line(), ...fields }),
    returns: schema.Task,
    async handle(call) {
      const task = await createLinked(
        call,
        (scope) => createTask(scope, call.body),
        ({ id }) => ({ kind: "task", id }),
      );
      return created(await tasks.written(call, task));
    },
  }),
  route({
    method: "PUT",
    path: paths.one,
    action: "Change the task",
    query: itemQuery,
    body: object({ name: optional(line()), ...fields }),
    returns: schema.Task,
    locate,
    handle: async (call) => await tasks.written(call, await updateTask(call.scope, ref(call), call.body)),
  }),
  deleteRoute(place),
  ...DUTIES.flatMap(personRoutes),
];
