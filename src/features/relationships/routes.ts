import {
  addRelationship,
  changeRelationship,
  listRelationships,
  type RelatedItem,
  type Relationship,
  removeRelationship,
} from "../../core/knowledge/index.ts";
import {
  type Call,
  GROUP_PATH,
  groupIn,
  INDICATOR_PATH,
  idParam,
  indicatorIn,
  listed,
  pageFields,
  pageFrom,
  route,
  saved,
} from "../../core/routes/index.ts";
import { findTlpLabel, TLP_LABELS } from "../../values/access.ts";
import { invalid } from "../../values/errors.ts";
import { allOptional, integer, object, oneOf, repeated } from "../../values/fields.ts";
import type { ItemRef } from "../../values/items.ts";
import { relationshipType } from "../../values/types/relationship-types.ts";
import * as schema from "./schema.ts";

const PATH = `${GROUP_PATH}/relationships`;

const end = object({ id: integer(1) });
const securityLabel = oneOf(TLP_LABELS.map(({ name }) => name));
const levelOf = (label?: string) => (label === undefined ? undefined : findTlpLabel(label)?.level);

const endView = ({ id, kind, type, name }: RelatedItem) => ({ id, kind: kind as "group" | "indicator", type, name });

const relationshipView = ({ id, type, level, source, target }: Relationship): schema.Relationship => ({
  id,
  type,
  source: endView(source),
  target: endView(target),
  securityLabel: level > 0 ? TLP_LABELS.find((label) => label.level === level)?.name : undefined,
});

const listRoute = (noun: string, path: string, itemIn: (call: Call) => ItemRef) =>
  route({
    method: "GET",
    path: `${path}/relationships`,
    summary: `List the ${noun}'s relationships, in both directions`,
    query: object({
      ...pageFields,
      ...allOptional({
        type: repeated(relationshipType),
        direction: oneOf(["from", "to"]),
        kind: oneOf(["group", "indicator"]),
        with: repeated(integer(1)).meta({ description: "The ids that the other end may have." }),
      }),
    }),
    returns: schema.Relationship.list,
    async handle(call) {
      const { type: types, direction, kind: otherKind, with: otherIds } = call.query;
      const filter = { types, direction, otherKind, otherIds };
      const page = await listRelationships(call.scope, itemIn(call), filter, pageFrom(call.query));
      return listed("relationship", page, relationshipView);
    },
  });

export const relationshipRoutes = [
  listRoute("group", GROUP_PATH, groupIn),
  listRoute("indicator", INDICATOR_PATH, indicatorIn),
  route({
    method: "POST",
    path: PATH,
    action: "Add the relationship",
    summary: "Add a relationship from the group to a target, or from a source to the group",
    body: object({
      type: relationshipType,
      ...allOptional({ source: end, target: end, sourceId: integer(1), targetId: integer(1), securityLabel }),
    }),
    returns: schema.Relationship,
    async handle(call) {
      const [group, { body }] = [groupIn(call), call];
      const ends = [body.source?.id ?? body.sourceId, body.target?.id ?? body.targetId];
      const [source = group, target = group] = ends.map((id) => (id === undefined || id === group.id ? group : { id }));
      if (ends.every((id) => id === undefined) || (source !== group && target !== group))
        throw invalid('Give the other end as either target or source, as in {"type": "uses", "target": {"id": 12}}.');
      const { created, relationship } = await addRelationship(
        call.scope,
        source,
        body.type,
        target,
        levelOf(body.securityLabel),
      );
      return saved(created, { relationship: relationshipView(relationship) });
    },
  }),
  route({
    method: "PUT",
    path: `${PATH}/:relationshipId`,
    action: "Change the relationship",
    body: object(allOptional({ type: relationshipType, securityLabel })),
    returns: schema.Relationship,
    async handle(call) {
      const changes = { type: call.body.type, level: levelOf(call.body.securityLabel) };
      const changed = await changeRelationship(
        call.scope,
        groupIn(call),
        idParam(call.params, "relationshipId"),
        changes,
      );
      return { relationship: relationshipView(changed) };
    },
  }),
  route({
    method: "DELETE",
    path: `${PATH}/:relationshipId`,
    action: "Remove the relationship",
    handle: (call) => removeRelationship(call.scope, groupIn(call), idParam(call.params, "relationshipId")),
  }),
];
