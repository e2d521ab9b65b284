import type { Tx } from "../../../core/access/index.ts";
import {
  createLabel,
  deleteLabel,
  findLabel,
  labelledWith,
  listLabels,
  updateLabel,
} from "../../../core/metadata/index.ts";
import { renameLabelInPublications } from "../../../core/publishing/index.ts";
import {
  type Call,
  clearedIn,
  clearing,
  created,
  filterFields,
  listed,
  pageFields,
  pageFrom,
  param,
  route,
} from "../../../core/routes/index.ts";
import { removeLabelFromFeeds, renameLabelInFeeds } from "../../../features/feeds/index.ts";
import { object, optional } from "../../../values/fields.ts";
import { labelFields, labelName } from "../../../values/records.ts";
import { placeOf, readRoutes } from "../families/family.ts";
import { mainFamilies } from "../families/index.ts";
import * as schema from "../schema/index.ts";
import { labelView } from "../views/metadata.ts";

async function followRename(tx: Tx, old: string, name: string): Promise<void> {
  await renameLabelInFeeds(tx, old, name);
  await renameLabelInPublications(tx, old, name);
}

const one = "/securityLabels/:securityLabel";
const nameIn = ({ params }: Call) => param(params, "securityLabel").trim();
const within = async (call: Call) => labelledWith((await findLabel(call.scope, nameIn(call))).id);

export const labelRoutes = [
  route({
    method: "GET",
    path: "/securityLabels",
    summary: "List the security labels",
    query: object({ ...pageFields, ...filterFields }),
    returns: schema.SecurityLabel.list,
    handle: async ({ scope, query }) =>
      listed("securityLabel", await listLabels(scope, query, pageFrom(query)), labelView),
  }),
  route({
    method: "GET",
    path: one,
    summary: "Read one security label",
    returns: schema.SecurityLabel,
    handle: async (call) => ({ securityLabel: labelView(await findLabel(call.scope, nameIn(call))) }),
  }),
  route({
    method: "POST",
    path: "/securityLabels",
    action: "Create the security label",
    body: object(labelFields),
    returns: schema.SecurityLabel,
    handle: async ({ scope, body }) => created({ securityLabel: labelView(await createLabel(scope, body)) }),
  }),
  route({
    method: "PUT",
    path: one,
    action: "Change the security label",
    body: clearing(["color"], object({ ...labelFields, name: optional(labelName) })),
    returns: schema.SecurityLabel,
    async handle(call) {
      const color = clearedIn(call.sent, ["color"]).length > 0 ? null : call.body.color;
      return {
        securityLabel: labelView(await updateLabel(call.scope, nameIn(call), { ...call.body, color }, followRename)),
      };
    },
  }),
  route({
    method: "DELETE",
    path: one,
    action: "Delete the security label from every item",
    handle: (call) => deleteLabel(call.scope, nameIn(call), removeLabelFromFeeds),
  }),
  ...mainFamilies.flatMap((family) =>
    readRoutes(placeOf(family), { path: one, words: "with the security label", within }),
  ),
];
