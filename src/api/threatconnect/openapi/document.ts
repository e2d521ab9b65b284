// The OpenAPI document, made from the route table.
import { readFileSync } from "node:fs";
import { z } from "zod";
import type { Route } from "../../../core/routes/index.ts";
import { isAdministration } from "../mount.ts";
import { hasXmlForm } from "../xml-answers.ts";
import { type Entity, int, shape, string } from "./entity.ts";
import { intakeEntities } from "./intake-entities.ts";
import { itemEntities } from "./item-entities.ts";
import { pathParameters, queryParameters, requestBody, templateOf } from "./requests.ts";
import { serviceEntities } from "./service-entities.ts";

const entities: Record<string, Entity> = { ...itemEntities, ...serviceEntities, ...intakeEntities };

const SCHEMAS = "#/components/schemas/";
const json = (name: string) => ({ "application/json": { schema: { $ref: SCHEMAS + name } } });
const succeeded = { status: z.literal("Success") };

const fixedSchemas = {
  Acknowledgement: shape(succeeded, { apiCalls: int, resultCount: int }),
  Failure: shape(
    { status: z.enum(["Failure", "Invalid", "Not Authorized"]), message: string },
    { description: string },
  ),
};

function enveloped({ schema, keys, beside }: Entity, isList: boolean): z.ZodType {
  const held = isList ? z.array(schema) : schema;
  const others = { ...(isList && { resultCount: int }), ...beside };
  if (!keys) return shape({ ...succeeded, data: shape({}, others).catchall(held) });
  const members = Object.fromEntries(keys.map((key) => [key, held]));
  return shape({
    ...succeeded,
    data: keys.length === 1 ? shape(members, others) : shape({}, { ...others, ...members }),
  });
}

type Schemas = Map<string, z.ZodType>;

/** What a route answers when it succeeds. Adds the schema of that answer to `schemas`. */
function contentOf(route: Route, schemas: Schemas): object {
  const { returns } = route;
  if (returns === undefined) return json("Acknowledgement");
  if (returns.includes("/")) return { [returns]: {} };
  const [name, isList] = [returns.replace("[]", ""), returns.endsWith("[]")];
  const entity = entities[name];
  // The document stays usable while a new entity waits for its description. A test fails until it has one.
  if (!entity) return { "application/json": {} };
  const answerName = entity.isWholeBody ? name : `${name}${isList ? "List" : ""}Answer`;
  if (!schemas.has(answerName)) schemas.set(answerName, enveloped(entity, isList));
  return { ...json(answerName), ...(hasXmlForm(route) && { "application/xml": {} }) };
}

const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

function operationOf(route: Route, topic: string, schemas: Schemas) {
  const { method, summary } = route;
  const words = templateOf(route).replaceAll("{", "by/").match(/\w+/g) ?? [];
  return {
    operationId: method.toLowerCase() + words.slice(1).map(capitalised).join(""),
    tags: [topic],
    summary,
    description: isAdministration(route) ? "Needs an instance administrator." : undefined,
    parameters: [...pathParameters(route), ...queryParameters(route)],
    requestBody: requestBody(route),
    responses: {
      [method === "POST" ? "2XX" : "200"]: { description: "Success.", content: contentOf(route, schemas) },
      default: { $ref: "#/components/responses/Failure" },
    },
  };
}

function componentSchemas(schemas: Schemas) {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of schemas) registry.add(schema, { id });
  // As input, an object stays open to the fields that a later release may add.
  const converted = z.toJSONSchema(registry, { io: "input", uri: (id) => SCHEMAS + id }).schemas;
  return Object.fromEntries(
    Object.entries(converted).map(([id, { $schema: _dialect, $id: _uri, ...rest }]) => [id, rest]),
  );
}

const securitySchemes = {
  signature: {
    type: "apiKey",
    in: "header",
    name: "Authorization",
    description:
      "`SVC <access id>:<signature>`, or `TC` in place of `SVC` for the SDKs' dialect. The signature is the base64 of " +
      "the HMAC-SHA256, keyed with the secret key, of `<path and query as sent>:<METHOD>:<Timestamp>`.",
  },
  timestamp: {
    type: "apiKey",
    in: "header",
    name: "Timestamp",
    description: "Unix time in seconds, within five minutes of the server's.",
  },
};

export function openApiDocument(routesByTopic: Record<string, readonly Route[]>): object {
  const { name, version, description, license } = JSON.parse(
    readFileSync(new URL("../../../../package.json", import.meta.url), "utf8"),
  );
  const schemas: Schemas = new Map(Object.entries(fixedSchemas));
  for (const [id, { schema }] of Object.entries(entities)) schemas.set(id, schema);
  const paths: Record<string, Record<string, object>> = {};
  for (const [topic, routes] of Object.entries(routesByTopic)) {
    for (const route of routes) {
      const path = templateOf(route);
      paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route, topic, schemas) };
    }
  }
  return {
    openapi: "3.1.0",
    info: { title: name, version, description, license: { name: license, identifier: license } },
    servers: [{ url: "/" }, { url: "/api" }],
    security: [{ signature: [], timestamp: [] }],
    tags: Object.keys(routesByTopic).map((topic) => ({ name: topic })),
    paths,
    components: {
      schemas: componentSchemas(schemas),
      responses: { Failure: { description: "A refusal. Its message names the cause.", content: json("Failure") } },
      securitySchemes,
    },
  };
}
