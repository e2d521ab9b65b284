import {
  addOccurrence,
  changeOccurrence,
  deleteOccurrence,
  findOccurrence,
  listOccurrences,
  type Occurrence,
} from "../../../core/records/index.ts";
import {
  acknowledged,
  type Call,
  created,
  idParam,
  listed,
  pageFrom,
  pageQuery,
  param,
  route,
  success,
} from "../../../core/routes/index.ts";
import { object } from "../../../values/fields.ts";
import { occurrenceFields } from "../../../values/records.ts";
import { timeIfSet } from "../../../values/time.ts";
import { indicators } from "../families/indicators.ts";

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
    returns: "FileOccurrence[]",
    handle: async (call) =>
      listed("fileOccurrence", await listOccurrences(call.scope, fileIn(call), pageFrom(call.query)), view),
  }),
  route({
    method: "POST",
    path: all,
    summary: "Add a file occurrence",
    body,
    returns: "FileOccurrence",
    handle: async (call) => created({ fileOccurrence: view(await addOccurrence(call.scope, fileIn(call), call.body)) }),
  }),
  route({
    method: "GET",
    path: one,
    summary: "Read one file occurrence",
    returns: "FileOccurrence",
    handle: async (call) =>
      success({ fileOccurrence: view((await findOccurrence(call.scope, fileIn(call), idIn(call))).occurrence) }),
  }),
  route({
    method: "PUT",
    path: one,
    summary: "Change a file occurrence",
    body,
    returns: "FileOccurrence",
    handle: async (call) =>
      success({ fileOccurrence: view(await changeOccurrence(call.scope, fileIn(call), idIn(call), call.body)) }),
  }),
  route({
    method: "DELETE",
    path: one,
    summary: "Delete a file occurrence",
    handle: (call) => deleteOccurrence(call.scope, fileIn(call), idIn(call)).then(acknowledged),
  }),
];
