import { Answer, filterFields, idParam, listed, pageFrom, pageQuery, route } from "../../core/routes/index.ts";
import { allOptional, flag, integer, line, listOf, object, oneOf, several } from "../../values/fields.ts";
import { labelName, tagName } from "../../values/records.ts";
import { ACTION_NAMES, SELECTABLE_KINDS } from "../../values/terms/bulk-actions.ts";
import { cancelAction, listActions, readAction, startAction } from "./actions.ts";
import { previewAction } from "./preview.ts";
import * as schema from "./schema.ts";
import { narrowingFields } from "./selection.ts";

const selection = object({
  kind: oneOf(SELECTABLE_KINDS),
  ...filterFields,
  ...allOptional({ ids: listOf(integer(1), 100_000), all: flag }),
  ...narrowingFields,
});

const body = object({
  action: oneOf(ACTION_NAMES),
  selection,
  ...allOptional({ tags: several(tagName, 100), securityLabel: labelName, itemId: integer(1), fingerprint: line(100) }),
});

export const bulkActionRoutes = [
  route({
    method: "POST",
    path: "/bulkActions/preview",
    action: "Say what an action on a selection would touch",
    body,
    returns: schema.BulkActionPreview,
    handle: async ({ scope, body }) => ({ preview: await previewAction(scope, body) }),
  }),
  route({
    method: "POST",
    path: "/bulkActions",
    action: "Start an action on a selection",
    body,
    returns: schema.BulkAction,
    async handle({ scope, body }) {
      const bulkAction = await startAction(scope, body);
      return new Answer(["queued", "running"].includes(bulkAction.status) ? 202 : 200, { bulkAction });
    },
  }),
  route({
    method: "GET",
    path: "/bulkActions",
    summary: "List your actions on selections, newest first",
    query: pageQuery,
    returns: schema.BulkAction.list,
    handle: async ({ scope, query }) => listed("bulkAction", await listActions(scope, pageFrom(query)), (one) => one),
  }),
  route({
    method: "GET",
    path: "/bulkActions/:actionId",
    summary: "Read the progress or the outcome of an action on a selection",
    returns: schema.BulkAction,
    handle: async ({ scope, params }) => ({ bulkAction: await readAction(scope, idParam(params, "actionId")) }),
  }),
  route({
    method: "POST",
    path: "/bulkActions/:actionId/cancel",
    action: "Stop an action on a selection",
    returns: schema.BulkAction,
    handle: async ({ scope, params }) => ({ bulkAction: await cancelAction(scope, idParam(params, "actionId")) }),
  }),
];
