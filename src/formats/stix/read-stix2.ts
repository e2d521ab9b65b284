// STIX 2.0 and 2.1: a bundle, a TAXII envelope, or bare objects.
import { type JsonPath, type JsonPiece, splitJson } from "../../io/json-stream.ts";
import { type ImportFile, type ImportFormat, stepThrough } from "../reading/format.ts";
import { hasField, isJsonLines, isObject, type JsonObject, listOf, objectOf } from "../reading/json-values.ts";
import { Bundle } from "./stix2-bundle.ts";

/** The standard gives a bundle no marking, but some writers do. */
const MARKING_FIELDS = ["object_marking_refs", "granular_markings", "tlp", "x_tlp"];

/** A bundle's own marking comes as an object of the type `bundle`. */
function objectsIn({ path: [field], value }: JsonPiece): unknown[] {
  if (typeof field === "string" && field !== "objects") {
    return MARKING_FIELDS.includes(field) ? [{ type: "bundle", [field]: value }] : [];
  }
  const { objects, ...own } = objectOf(value).type === "bundle" ? objectOf(value) : {};
  return own.type ? [own, ...listOf(objects)] : listOf(value);
}

async function* objectsOf(file: ImportFile): AsyncGenerator<{ line: number; object: JsonObject }[]> {
  const hasEnvelope = hasField(file, /^objects\./) && !hasField(file, /^type$/, /^observed-data$/);
  const enter = (path: JsonPath, container: "array" | "object") =>
    path.length === 0 ? container === "array" || hasEnvelope : path.length === 1 && path[0] === "objects";
  for await (const pieces of splitJson(file.text(), { enter, manyRoots: isJsonLines(file) })) {
    yield pieces.flatMap((piece) =>
      objectsIn(piece).map((value) => ({ line: piece.line, object: isObject(value) ? value : { value } })),
    );
  }
}

export const stix2: ImportFormat = {
  name: "stix2",
  matches: (file) =>
    hasField(file, /^(\d+\.)?type$/, /^bundle$/) ||
    hasField(file, /^(objects\.)?(\d+\.)?id$/, /^[a-z][a-z\d-]+--[\da-f-]{36}$/i),
  async *read(file, found) {
    const bundle = new Bundle(found);
    yield* stepThrough(objectsOf(file), ({ object }) => bundle.survey(object));
    if (bundle.hasRelations) yield* stepThrough(objectsOf(file), ({ object }) => bundle.relate(object));
    bundle.endRelations();
    if (bundle.hasGroups) yield* stepThrough(objectsOf(file), ({ line, object }) => bundle.addGroup(line, object));
    yield* stepThrough(objectsOf(file), ({ line, object }) => bundle.addValues(line, object));
  },
};
