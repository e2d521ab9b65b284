// Cuts an XML document into the elements that a reader wants, so that the memory needed depends only on the largest
// one.
import { SaxesParser, type SaxesTagNS } from "saxes";
import { invalid, messageOf, Refusal } from "../values/errors.ts";

export interface XmlNode {
  /** The name without its prefix, because each file chooses its own prefixes. */
  name: string;
  namespace: string;
  /** Keyed by their names without prefixes, except for `xsi:type`. */
  attributes: ReadonlyMap<string, string>;
  text: string;
  children: XmlNode[];
  /** An element outside those that were taken keeps no children. */
  parent?: XmlNode;
  line: number;
  /** Its position among all elements, which is the same each time the file is read. */
  ordinal: number;
}

const MAX_DEPTH = 100;
const MAX_ELEMENT_LENGTH = 32_000_000;
/** The elements and attributes within one element that is taken. */
const MAX_NODES = 1_000_000;
const MAX_ATTRIBUTES = 1000;
const NO_ATTRIBUTES: XmlNode["attributes"] = new Map();
const XSI = "http://www.w3.org/2001/XMLSchema-instance";

export const isXml = ({ head }: { head: string }) =>
  /^\s*<[?!]?[\w-]/.test(head) && /^\s*<(\?xml|!|[\w:.-]+[\s>])/.test(head);

const tooMany = (line: number, what: string) =>
  new Refusal("tooLarge", `The XML element at line ${line} holds more than the limit of ${what}.`);

function attributesOf(tag: SaxesTagNS): Map<string, string> {
  const attributes = new Map<string, string>();
  for (const { uri, local, value } of Object.values(tag.attributes))
    attributes.set(uri === XSI ? `xsi:${local}` : local, value);
  return attributes;
}

/** The outermost elements that `take` wants, in the groups that each part of the text completes. */
export async function* splitXml(
  texts: AsyncIterable<string>,
  take: (node: XmlNode) => boolean,
): AsyncGenerator<XmlNode[]> {
  // Exports often use a prefix that they never declare.
  const parser = new SaxesParser({
    xmlns: true,
    resolvePrefix: (prefix: string) => (prefix === "xsi" ? XSI : "") || prefix || undefined,
  });
  let [open, taking]: (XmlNode | undefined)[] = [];
  let [depth, ordinal, settled, skippedLines] = [0, 0, 0, 0];
  let [nodes, attributeCount] = [0, 0];
  const done: XmlNode[] = [];
  const addText = (text: string) => {
    if (taking && open) open.text += text;
  };
  parser.on("error", (error) => {
    // MISP declares a prefix with no name when its organization has none.
    if (!error.message.endsWith("malformed name: xmlns:.")) throw error;
  });
  parser.on("doctype", () => {
    throw invalid("The XML has a DOCTYPE, which is not allowed. Remove it.");
  });
  parser.on("attribute", () => {
    if (++attributeCount > MAX_ATTRIBUTES) throw tooMany(parser.line + skippedLines, `${MAX_ATTRIBUTES} attributes`);
  });
  parser.on("opentag", (tag) => {
    if (++depth > MAX_DEPTH) throw new Refusal("tooLarge", `The XML is nested deeper than the limit of ${MAX_DEPTH}.`);
    nodes = taking ? nodes + 1 + attributeCount : 0;
    if (taking && nodes > MAX_NODES) throw tooMany(taking.line, `${MAX_NODES} elements and attributes`);
    const attributes = attributeCount > 0 ? attributesOf(tag) : NO_ATTRIBUTES;
    attributeCount = 0;
    const line = parser.line + skippedLines;
    open = {
      name: tag.local,
      namespace: tag.uri,
      attributes,
      text: "",
      children: [],
      parent: open,
      line,
      ordinal: ordinal++,
    };
    if (taking) open.parent?.children.push(open);
    else if (take(open)) taking = open;
  });
  parser.on("closetag", () => {
    if (open && open === taking) {
      done.push(open);
      taking = undefined;
    }
    if (!taking) settled = parser.position;
    open = open?.parent;
    depth--;
  });
  parser.on("text", addText);
  parser.on("cdata", addText);

  function write(text: string | null): XmlNode[] {
    try {
      parser.write(text);
    } catch (error) {
      throw error instanceof Refusal ? error : invalid(`The file is not well-formed XML: line ${messageOf(error)}`);
    }
    if (parser.position - settled > MAX_ELEMENT_LENGTH) {
      throw new Refusal("tooLarge", `An XML element is longer than the limit of ${MAX_ELEMENT_LENGTH} characters.`);
    }
    return done.splice(0);
  }
  let hasStarted = false;
  for await (const text of texts) {
    // XML allows nothing before its declaration, but files have blank lines there.
    const rest: string = hasStarted ? text : text.trimStart();
    skippedLines += text.slice(0, text.length - rest.length).split("\n").length - 1;
    hasStarted ||= rest !== "";
    yield write(rest);
  }
  yield write(null);
}

export const child = (node: XmlNode | undefined, name: string) => node?.children.find((each) => each.name === name);

/** The trimmed text at a path of names below a node. */
export const textAt = (node: XmlNode | undefined, ...path: string[]) => path.reduce(child, node)?.text.trim() ?? "";

export function descendants(node: XmlNode, name: string): XmlNode[] {
  return node.children.flatMap((each) => [...(each.name === name ? [each] : []), ...descendants(each, name)]);
}

export function ancestor(node: XmlNode, fits: (node: XmlNode) => boolean): XmlNode | undefined {
  return node.parent && (fits(node.parent) ? node.parent : ancestor(node.parent, fits));
}
