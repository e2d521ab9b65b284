// MISP's JSON and XML: one event, several, or the attributes that a search gave.
import { type JsonPath, splitJson } from "../../io/json-stream.ts";
import { isXml, splitXml, type XmlNode } from "../../io/xml-stream.ts";
import type { ImportFile, ImportFormat } from "../reading/format.ts";
import { hasField, isJsonLines } from "../reading/json-values.ts";
import { type EventPart, readEvents } from "./events.ts";

/** Where the path leaves the wrappers around an event. */
const keyIndex = (path: JsonPath) =>
  path.findIndex((step) => typeof step === "string" && step !== "response" && step !== "Event");

/** Scripts save the attributes of a search without the answer around them. */
const hasBareAttributes = (file: ImportFile) =>
  [/^(0\.)?to_ids$/, /^(0\.)?type$/, /^(0\.)?value$/].every((path) => hasField(file, path));

const STREAMED = new Set<unknown>(["Attribute", "Object", "EventReport"]);

async function* jsonParts(file: ImportFile): AsyncGenerator<EventPart[]> {
  const [manyRoots, onlyAttributes] = [isJsonLines(file), hasBareAttributes(file)];
  const enter = (path: JsonPath, container: "array" | "object") => {
    if (onlyAttributes) return path.length === 0 && container === "array";
    const at = keyIndex(path);
    return at < 0 || (at === path.length - 1 && container === "array" && STREAMED.has(path[at]));
  };
  // An attribute may hold a whole malware sample.
  for await (const pieces of splitJson(file.text(), { enter, manyRoots, maxPieceLength: 64_000_000 })) {
    yield pieces.map(({ path, value, line }) => {
      if (onlyAttributes) return { event: "", key: "Attribute", value, line };
      const at = keyIndex(path);
      return { event: `${manyRoots ? line : ""} ${path.slice(0, at).join()}`, key: String(path[at]), value, line };
    });
  }
}

function asJson({ children, text }: XmlNode): unknown {
  if (children.length === 0) return text;
  const fields = new Map<string, unknown[]>();
  for (const child of children) fields.get(child.name)?.push(asJson(child)) ?? fields.set(child.name, [asJson(child)]);
  return Object.fromEntries([...fields].map(([name, values]) => [name, values.length > 1 ? values : values[0]]));
}

async function* xmlParts(file: ImportFile): AsyncGenerator<EventPart[]> {
  const isPart = ({ name, parent }: XmlNode) => parent?.name === "Event" || name === "Attribute";
  for await (const nodes of splitXml(file.text(), isPart)) {
    yield nodes.map((node) => ({
      event: String(node.parent?.ordinal),
      key: node.name,
      value: asJson(node),
      line: node.line,
    }));
  }
}

const EVENT_FIELD = /^(response\.|\d+\.)*(Event\.(\d+\.)?(info$|uuid$|(Galaxy|Tag)\.)|(Event\.)?Orgc\.name$)/;
const ATTRIBUTE_FIELD = /^(response\.|\d+\.)*(Event\.)?(Object\.(0\.)?)?Attribute\.(0\.)?(type|value|category|to_ids)$/;

export const misp: ImportFormat = {
  name: "misp",
  matches: (file) =>
    isXml(file)
      ? /<Event>|<response>\s*<Attribute>/.test(file.head.slice(0, 500)) && /<(Attribute|info)>/.test(file.head)
      : hasField(file, EVENT_FIELD) || hasField(file, ATTRIBUTE_FIELD) || hasBareAttributes(file),
  read: (file, found) => readEvents(() => (isXml(file) ? xmlParts(file) : jsonParts(file)), found),
};
