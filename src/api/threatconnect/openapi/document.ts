// The OpenAPI document, made from the route table.

import { readFileSync } from "node:fs";
import { z } from "zod";
import type { Route } from "../../../core/routes/index.ts";
import { type DataAnswer, int, shape, string, succeeded } from "../../../values/entities.ts";
import { isAdministration } from "../mount.ts";
import { xmlEntityOf } from "../xml-answers.ts";
import { pathParameters, queryParameters, requestBody, templateOf } from "./requests.ts";

const SCHEMAS = "#/components/schemas/";
const json = (name: string) => ({ "application/json": { schema: { $ref: SCHEMAS + name } } });

const fixedSchemas = {
  Acknowledgement: shape(succeeded, { apiCalls: int, resultCount: int }),
  Failure: shape(
    { status: z.enum(["Failure", "Invalid", "Not Authorized"]), message: string },
    { description: string },
  ),
};

function envelopeSchema({ kind, schema, keys, beside }: DataAnswer): z.ZodType {
  const isList = kind === "list";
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

/** What a route answers when it succeeds. Adds the schemas of that answer and its entity to `schemas`. */
function contentOf(route: Route, schemas: Schemas): object {
  const { returns } = route;
  if (returns.kind === "acknowledgement") return json("Acknowledgement");
  if (returns.kind === "file") return { [returns.mediaType]: {} };
  const { name, schema } = returns;
  if ((schemas.get(name) ?? schema) !== schema) throw new Error(`Two entities are named ${name}.`);
  schemas.set(name, schema);
  const answerName = name + { body: "", single: "Answer", list: "ListAnswer" }[returns.kind];
  if (returns.kind !== "body" && !schemas.has(answerName)) schemas.set(answerName, envelopeSchema(returns));
  return { ...json(answerName), ...(xmlEntityOf(route) && { "application/xml": {} }) };
}

const IDEMPOTENCY_KEY = {
  name: "Idempotency-Key",
  in: "header",
  description: "A request that is sent again with the same key is carried out only once, and gets the first answer.",
  schema: { type: "string", minLength: 1, maxLength: 255 },
};

const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

function operationOf(route: Route, topic: string, schemas: Schemas) {
  const { method, summary } = route;
  const words = templateOf(route).replaceAll("{", "by/").match(/\w+/g) ?? [];
  return {
    operationId: method.toLowerCase() + words.slice(1).map(capitalised).join(""),
    tags: [topic],
    summary,
    description: isAdministration(route) ? "Needs an instance administrator." : undefined,
    parameters: [...pathParameters(route), ...queryParameters(route), ...(method === "GET" ? [] : [IDEMPOTENCY_KEY])],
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
  // Converting them as input leaves each object open to the fields that a later release may add.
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
  token: {
    type: "http",
    scheme: "bearer",
    description: "Only while the instance setting bearerTokensEnabled is true.",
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
    security: [{ signature: [], timestamp: [] }, { token: [] }],
    tags: Object.keys(routesByTopic).map((topic) => ({ name: topic })),
    paths,
    components: {
      schemas: componentSchemas(schemas),
      responses: { Failure: { description: "A refusal. Its message names the cause.", content: json("Failure") } },
      securitySchemes,
    },
  };
}
