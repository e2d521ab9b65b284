// A route's parameters and body, in OpenAPI's words.
import { z } from "zod";
import type { Route } from "../../../core/routes/index.ts";
import { builtInTypes } from "../../../values/indicators/indicator-types.ts";
import { groupTypes } from "../../../values/types/group-types.ts";
import { isAdministration } from "../mount.ts";

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** A name that takes the rest of the path is shown as an ordinary parameter, whose slashes a client escapes. */
export const templateOf = ({ path }: Route) => `/v2${path.replace(/\*$/, ":name").replace(/:(\w+)/g, "{$1}")}`;

/** Removes null from a schema. The server takes it for an absent field, but a generated client need not send it. */
function withoutNull(_key: string, node: JsonSchema | null): unknown {
  if (Array.isArray(node?.type)) return { ...node, type: node.type.find((type) => type !== "null") };
  const { anyOf: [schema, other] = [], ...rest } = node?.anyOf ? node : {};
  return other?.type === "null" ? { ...rest, ...schema } : node;
}

const converted = new WeakMap<z.ZodType, JsonSchema>();

function inputSchema(schema: z.ZodType): JsonSchema {
  const known = converted.get(schema);
  if (known) return known;
  const text = JSON.stringify(z.toJSONSchema(schema, { io: "input" }));
  const { $schema: _dialect, ...result } = JSON.parse(text, withoutNull);
  converted.set(schema, result);
  return result;
}

/** What is known about a path parameter, by how its name ends. */
const PATH_PARAMETERS: [RegExp, object][] = [
  [/Id$/, { schema: { type: "integer" } }],
  [/groupType$/i, { schema: { type: "string", enum: groupTypes.map(({ branch }) => branch) } }],
  [
    /indicatorType$/i,
    {
      description: "The apiBranch of a built-in or custom type.",
      schema: { type: "string", examples: builtInTypes.map(({ branches }) => branches[0]) },
    },
  ],
  [/indicator$/i, { description: "The indicator's value, or any one hash of a File." }],
];

export const pathParameters = (route: Route) =>
  [...templateOf(route).matchAll(/\{(\w+)\}/g)].map(([, name = ""]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
    ...PATH_PARAMETERS.find(([ending]) => ending.test(name))?.[1],
  }));

/** Descriptions of the query parameters that many routes share. */
const MEANINGS: Record<string, string> = {
  owner: "The owner to act in. The default is the caller's organization.",
  resultStart: "How many entries to skip. Only a page that skips none has resultCount.",
  filters: "Expressions such as rating>3 or summary^mail, between commas. All must hold.",
  orParams: "Any one of the filters is enough.",
  modifiedSince: "Only indicators whose lastModified is this or later.",
};

export function queryParameters(route: Route) {
  const { properties = {}, required = [] } = route.query ? inputSchema(route.query) : {};
  const takesOwner = !isAdministration(route) || route.path.startsWith("/admin/settings");
  return Object.entries({ ...properties, ...(takesOwner && { owner: { type: "string" } }) }).map(([name, schema]) => ({
    name,
    in: "query",
    description: MEANINGS[name],
    required: required.includes(name) || undefined,
    schema,
  }));
}

const FILE = { type: "string", contentMediaType: "application/json" };
const BATCH_PARTS = { type: "object", properties: { config: FILE, content: FILE }, required: ["config", "content"] };

export function requestBody({ body, upload }: Route) {
  if (upload)
    return { required: true, content: { [upload]: upload.startsWith("multipart/") ? { schema: BATCH_PARTS } : {} } };
  const schema = body && inputSchema(body);
  return schema && { required: Boolean(schema.required?.length), content: { "application/json": { schema } } };
}
