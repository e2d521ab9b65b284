// The changes to an owner's indicators, for a program that keeps a copy of them.
import { type Change, readChanges } from "../../../core/query/index.ts";
import { route } from "../../../core/routes/index.ts";
import { allOptional, integer, object, text } from "../../../values/fields.ts";
import * as schema from "../schema/index.ts";
import { indicatorView } from "../views/indicator.ts";
import type { Viewer } from "../views/viewer.ts";

const changeView = (viewer: Viewer, { id, item }: Change): schema.Change =>
  item ? { action: "upsert", ...indicatorView(viewer, item, "mixed", true) } : { action: "delete", id };

export const changesRoute = route({
  method: "GET",
  path: "/changes",
  summary: "Read the changes to the owner's indicators",
  query: object(allOptional({ cursor: text(1000), resultLimit: integer(1, 10_000) })),
  returns: schema.Change.list,
  async handle(call) {
    const { changes, cursor, more } = await readChanges(call.scope, call.query.cursor, call.query.resultLimit ?? 1000);
    return { change: changes.map((change) => changeView(call, change)), cursor, more };
  },
});
