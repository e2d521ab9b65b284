import {
  type Call,
  created,
  INDICATOR_PATH,
  indicatorIn,
  listedFrom,
  pageFields,
  pageFrom,
  pageQuery,
  param,
  route,
} from "../../core/routes/index.ts";
import { LIST_FORMATS } from "../../formats/block-lists/index.ts";
import { CLEARANCES, clearanceAt } from "../../values/access.ts";
import {
  allOptional,
  flag,
  given,
  integer,
  line,
  object,
  oneOf,
  optional,
  repeated,
  scalar,
  several,
  text,
  time,
} from "../../values/fields.ts";
import { pageOf } from "../../values/items.ts";
import { formatSeconds } from "../../values/time.ts";
import { claimView } from "../sources/index.ts";
import {
  addList,
  addWaiver,
  allLists,
  type BlockList,
  changeList,
  findList,
  isClearedFor,
  PULL_PATH,
  removeList,
  removeWaiver,
  rotateList,
  tokenOf,
} from "./definitions.ts";
import { heldOn } from "./held.ts";
import { historyOf, membersAt } from "./past.ts";
import { previewList } from "./preview.ts";
import { type Explanation, explainEverywhere, explainValue } from "./rules/explain.ts";
import * as schema from "./schema.ts";
import { readList } from "./unsaved.ts";
import { tryUpdate } from "./update.ts";

function listView({ scope, origin }: Call, list: BlockList): schema.BlockList {
  const [token, isCleared] = [tokenOf(scope, list), isClearedFor(scope, list)];
  return {
    id: list.id,
    name: list.name,
    ownerName: scope.owner.name,
    types: list.types,
    filters: isCleared ? list.filters : "",
    tags: isCleared ? list.tags : [],
    clearance: clearanceAt(list.level),
    format: list.format,
    max: list.max || undefined,
    carve: list.carve,
    ignoreWarnings: isCleared ? list.ignoreWarnings : [],
    allowed: isCleared ? list.allowed : [],
    ...(isCleared && list.holdAbove !== false && { holdAbove: list.holdAbove, approved: list.approved }),
    taxii: list.taxii,
    withContext: list.withContext,
    url: token && `${origin}${PULL_PATH}/${token}`,
    dateAdded: formatSeconds(list.created_at),
    lastModified: formatSeconds(list.changed_at),
  };
}

async function viewWithSize(call: Call, list: BlockList) {
  if (!isClearedFor(call.scope, list)) return listView(call, list);
  return { ...listView(call, list), size: (await readList(call.scope, list)).state.size };
}

const explanationView = ({ list, item, sources, ...findings }: Explanation, asked: string): schema.Explanation => ({
  list: list.name,
  id: item?.id,
  type: item?.type,
  value: item?.name ?? asked,
  ...findings,
  sources: sources.map(claimView),
});

const [name, types] = [line(200), repeated(line(200))];
const holdAbove = scalar(
  "a whole number of clients, or false for no hold",
  { anyOf: [{ type: "integer", minimum: 0 }, { const: false }] },
  (input): number | false | undefined =>
    input === false || input === "false" ? false : integer().safeParse(input).data,
);
const settings = allOptional({
  filters: text(131_072),
  tags: several(line(), 100),
  clearance: oneOf(CLEARANCES),
  format: oneOf(LIST_FORMATS),
  max: integer(),
  carve: flag,
  ignoreWarnings: several(line(200), 1000),
  taxii: flag,
  withContext: flag,
  holdAbove,
});

const changes = object({ ...allOptional({ name, types }), ...settings });
const paging = allOptional({ cursor: line(100), resultLimit: integer(1, 10_000) });

const nameIn = ({ params }: Call) => param(params, "name");
const listIn = (call: Call) => findList(call.scope, nameIn(call));

/** Answers a change of a list once its members follow it, so that its history has the time of the change. */
async function afterChange(call: Call, list: BlockList) {
  const current = await tryUpdate(call.scope, list);
  return { list: { ...listView(call, list), size: current?.state.size } };
}

export const blockListRoutes = [
  route({
    method: "GET",
    path: "/lists",
    summary: "List the block lists",
    query: object({ ...pageFields, includeSize: optional(flag) }),
    returns: schema.BlockList.list,
    async handle(call) {
      const { total, rows } = pageOf(await allLists(call.scope), pageFrom(call.query));
      const views = [];
      for (const list of rows)
        views.push(call.query.includeSize ? await viewWithSize(call, list) : listView(call, list));
      return { resultCount: total, list: views };
    },
  }),
  route({
    method: "POST",
    path: "/lists",
    action: "Add a block list",
    body: object({ name, types, ...settings }),
    returns: schema.BlockList,
    handle: async (call) =>
      created(await afterChange(call, await addList(call.scope, { ...given(call.body), name: call.body.name }))),
  }),
  route({
    method: "GET",
    path: "/lists/:name",
    summary: "Read a block list's settings and size",
    returns: schema.BlockList,
    handle: async (call) => ({ list: await viewWithSize(call, await listIn(call)) }),
  }),
  route({
    method: "PUT",
    path: "/lists/:name",
    action: "Change a block list",
    body: changes,
    returns: schema.BlockList,
    handle: async (call) => afterChange(call, await changeList(call.scope, nameIn(call), given(call.body))),
  }),
  route({
    method: "POST",
    path: "/lists/:name/preview",
    action: "Preview a change of a block list",
    body: changes,
    returns: schema.ListPreview,
    handle: async (call) => ({ preview: await previewList(call.scope, await listIn(call), given(call.body)) }),
  }),
  route({
    method: "POST",
    path: "/lists/:name/allowed",
    action: "Allow a warning-listed value on a block list",
    body: object({ value: text() }),
    returns: schema.BlockList,
    handle: async (call) => afterChange(call, await addWaiver(call.scope, nameIn(call), "allowed", call.body.value)),
  }),
  route({
    method: "DELETE",
    path: "/lists/:name/allowed/:value",
    action: "Stop allowing a value on a block list",
    returns: schema.BlockList,
    handle: async (call) =>
      afterChange(call, await removeWaiver(call.scope, nameIn(call), "allowed", param(call.params, "value"))),
  }),
  route({
    method: "GET",
    path: "/lists/:name/held",
    summary: "List the values that wait for approval",
    query: pageQuery,
    returns: schema.HeldValue.list,
    handle: async (call) => heldOn(call.scope, await listIn(call), pageFrom(call.query)),
  }),
  route({
    method: "POST",
    path: "/lists/:name/approved",
    action: "Approve a held value on a block list",
    body: object({ value: text() }),
    returns: schema.BlockList,
    handle: async (call) => afterChange(call, await addWaiver(call.scope, nameIn(call), "approved", call.body.value)),
  }),
  route({
    method: "DELETE",
    path: "/lists/:name/approved/:value",
    action: "Withdraw the approval of a value on a block list",
    returns: schema.BlockList,
    handle: async (call) =>
      afterChange(call, await removeWaiver(call.scope, nameIn(call), "approved", param(call.params, "value"))),
  }),
  route({
    method: "GET",
    path: "/lists/:name/history",
    summary: "List what joined and left a block list",
    query: object({ ...paging, ...allOptional({ value: text(), since: time, newestFirst: flag }) }),
    returns: schema.ListEvent.list,
    handle: async (call) =>
      historyOf(call.scope, await listIn(call), { ...call.query, limit: call.query.resultLimit ?? 100 }),
  }),
  route({
    method: "GET",
    path: "/lists/:name/members",
    summary: "List what a block list holds, or held at an earlier time",
    query: object({ ...paging, at: optional(time) }),
    returns: schema.ListMember.list,
    handle: async (call) =>
      membersAt(call.scope, await listIn(call), { ...call.query, limit: call.query.resultLimit ?? 100 }),
  }),
  route({
    method: "POST",
    path: "/lists/:name/rotate",
    action: "Give a block list a new address",
    returns: schema.BlockList,
    handle: async (call) => ({ list: listView(call, await rotateList(call.scope, nameIn(call))) }),
  }),
  route({
    method: "DELETE",
    path: "/lists/:name",
    action: "Remove a block list",
    async handle(call) {
      await removeList(call.scope, nameIn(call));
    },
  }),
  route({
    method: "GET",
    path: "/lists/:name/explain",
    summary: "Say why a value is on a block list, or is not",
    query: object({ value: text() }),
    returns: schema.Explanation,
    async handle(call) {
      const list = await listIn(call);
      const { value } = call.query;
      return { explanation: explanationView(await explainValue(call.scope, list, value), value) };
    },
  }),
  route({
    method: "GET",
    path: `${INDICATOR_PATH}/lists`,
    summary: "Say which block lists hold the indicator, and why",
    query: pageQuery,
    returns: schema.Explanation.list,
    handle: async (call) =>
      listedFrom("explanation", await explainEverywhere(call.scope, indicatorIn(call)), call.query, (explanation) =>
        explanationView(explanation, param(call.params, "indicator")),
      ),
  }),
];
