import {
  addOccurrence,
  changeOccurrence,
  deleteOccurrence,
  findOccurrence,
  listOccurrences,
  type Occurrence,
} from "../../../core/records/index.ts";
import {
  type Call,
  clearedIn,
  clearing,
  created,
  idParam,
  listed,
  pageFrom,
  pageQuery,
  param,
  route,
} from "../../../core/routes/index.ts";
import { object } from "../../../values/fields.ts";
import { occurrenceFields } from "../../../values/records.ts";
import { timeIfSet } from "../../../values/time.ts";
import { indicators } from "../families/indicators.ts";
import * as schema from "../schema/index.ts";

const all = "/indicators/files/:indicator/fileOccurrences";
const one = `${all}/:fileOccurrenceId`;
const body = object(occurrenceFields);

const fileIn = (call: Call) => indicators.ref(call, "files", param(call.params, "indicator"));
const idIn = ({ params }: Call) => idParam(params, "fileOccurrenceId");

const view = ({ id, file_name, path, date }: Occurrence) => ({
  id,
  fileName: file_name ?? undefined,
  path: path ?? undefined,
  date: timeIfSet(date),
});

export const occurrenceRoutes = [
  route({
    method: "GET",
    path: all,
    summary: "List the File's occurrences",
    query: pageQuery,
    returns: schema.FileOccurrence.list,
    handle: async (call) =>
      listed("fileOccurrence", await listOccurrences(call.scope, fileIn(call), pageFrom(call.query)), view),
  }),
  route({
    method: "POST",
    path: all,
    action: "Add a file occurrence",
    body,
    returns: schema.FileOccurrence,
    handle: async (call) => created({ fileOccurrence: view(await addOccurrence(call.scope, fileIn(call), call.body)) }),
  }),
  route({
    method: "GET",
    path: one,
    summary: "Read one file occurrence",
    returns: schema.FileOccurrence,
    handle: async (call) => ({
      fileOccurrence: view((await findOccurrence(call.scope, fileIn(call), idIn(call))).occurrence),
    }),
  }),
  route({
    method: "PUT",
    path: one,
    action: "Change a file occurrence",
    body: clearing(["date"], body),
    returns: schema.FileOccurrence,
    async handle(call) {
      const date = clearedIn(call.sent, ["date"]).length > 0 ? null : call.body.date;
      return {
        fileOccurrence: view(await changeOccurrence(call.scope, fileIn(call), idIn(call), { ...call.body, date })),
      };
    },
  }),
  route({
    method: "DELETE",
    path: one,
    action: "Delete a file occurrence",
    handle: (call) => deleteOccurrence(call.scope, fileIn(call), idIn(call)),
  }),
];
