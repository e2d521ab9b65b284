// Reads TAXII 1.1 requests. Clients differ in their prefixes, so only namespaces and local names count.
import { SaxesParser } from "saxes";
import { bufferSource } from "../../io/bytes.ts";
import { readText } from "../../io/text.ts";
import { messageOf } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import { parseStamp, type Stamp } from "../../values/time.ts";
import { badMessage, CONTENT_BINDING, TAXII_NAMESPACE, TaxiiStatus } from "./protocol.ts";

/** Elements and attributes together. */
const MAX_NODES = 10_000;

export interface MessageElement {
  namespace: string;
  name: string;
  attributes: Map<string, string>;
  text: string;
  /** Only the children in TAXII's own namespace. */
  children: MessageElement[];
}

/** A declared UTF encoding is ignored: the first bytes show UTF-16, and programs often declare it but send UTF-8. */
function declaredEncoding(body: Buffer): string | undefined {
  const name = /^<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)/.exec(body.toString("latin1", 0, 200))?.[1];
  return name && !/^utf/i.test(name) ? name : undefined;
}

/** `onRoot` is called early, so that even the refusal of a broken message can say which one it answers. */
export async function readMessage(
  body: Buffer,
  maxDepth: number,
  onRoot?: (root: MessageElement) => void,
): Promise<MessageElement> {
  const parser = new SaxesParser({ xmlns: true });
  const open: MessageElement[] = [];
  let root: MessageElement | undefined;
  let count = 0;
  const addText = (text: string) => {
    const current = open.at(-1);
    if (current) current.text += text;
  };
  parser.on("doctype", () => {
    throw badMessage("A message may not have a DOCTYPE.");
  });
  const countNode = () => {
    if (++count > MAX_NODES)
      throw badMessage(`The message has more than the limit of ${MAX_NODES} elements and attributes.`);
  };
  parser.on("attribute", countNode);
  parser.on("opentag", ({ uri, local, attributes }) => {
    if (open.length === maxDepth) throw badMessage(`The message is nested deeper than the limit of ${maxDepth}.`);
    countNode();
    const values = new Map(Object.values(attributes).map(({ name, value }) => [name, value]));
    const element = { namespace: uri, name: local, attributes: values, text: "", children: [] };
    if (uri === TAXII_NAMESPACE) open.at(-1)?.children.push(element);
    if (!root) onRoot?.(element);
    root ??= element;
    open.push(element);
  });
  parser.on("closetag", () => open.pop());
  parser.on("text", addText);
  parser.on("cdata", addText);
  try {
    for await (const text of readText(bufferSource(body), declaredEncoding(body))) {
      // A message pasted into a script often starts with a line end, which XML forbids before its declaration.
      parser.write(parser.position === 0 ? text.trimStart() : text);
    }
    if (root || parser.position > 0) parser.close();
  } catch (error) {
    throw error instanceof TaxiiStatus ? error : badMessage(`The message is not well-formed XML: ${messageOf(error)}`);
  }
  if (!root) throw badMessage("The request has no body. Send a TAXII 1.1 message in XML.");
  if (root.namespace !== TAXII_NAMESPACE) {
    throw badMessage(`The message must be in the namespace ${TAXII_NAMESPACE}; got ${quote(root.namespace)}.`);
  }
  required(root, "message_id");
  return root;
}

function required({ name, attributes }: MessageElement, attribute: string): string {
  const value = attributes.get(attribute);
  if (value) return value;
  throw badMessage(`${name} needs the attribute ${attribute}.`);
}

const childrenOf = (parent: MessageElement | undefined, name: string) =>
  parent?.children.filter((child) => child.name === name) ?? [];

function childOf(parent: MessageElement | undefined, name: string): MessageElement | undefined {
  const [child, second] = childrenOf(parent, name);
  if (second) throw badMessage(`${parent?.name} may have only one ${name}.`);
  return child;
}

function stampIn(parent: MessageElement, name: string): Stamp | undefined {
  const text = childOf(parent, name)?.text.trim();
  const stamp = text === undefined ? undefined : parseStamp(text);
  if (text === undefined || stamp !== undefined) return stamp;
  throw badMessage(`${name} must be a timestamp such as 2026-03-01T10:00:00Z; got ${quote(text)}.`);
}

export interface PollRequest {
  collection: string;
  begin?: Stamp;
  end?: Stamp;
  countOnly: boolean;
}

export function readPollRequest(message: MessageElement): PollRequest {
  const collection = required(message, "collection_name");
  const subscription = childOf(message, "Subscription_ID")?.text.trim();
  if (subscription !== undefined) {
    const reason = "This server has no subscriptions. Poll with Poll_Parameters instead.";
    throw new TaxiiStatus("NOT_FOUND", reason, { ITEM: subscription || "Subscription_ID" });
  }
  const parameters = childOf(message, "Poll_Parameters");
  if (childOf(parameters, "Query")) throw new TaxiiStatus("UNSUPPORTED_QUERY", "This server does not support a Query.");
  const bindings = childrenOf(parameters, "Content_Binding").map(({ attributes }) => attributes.get("binding_id"));
  if (bindings.length > 0 && !bindings.includes(CONTENT_BINDING)) {
    const reason = `This server offers only the content binding ${CONTENT_BINDING}.`;
    throw new TaxiiStatus("UNSUPPORTED_CONTENT", reason, { SUPPORTED_CONTENT: CONTENT_BINDING });
  }
  const responseType = childOf(parameters, "Response_Type")?.text.trim() || "FULL";
  if (responseType !== "FULL" && responseType !== "COUNT_ONLY") {
    throw badMessage(`Response_Type must be FULL or COUNT_ONLY; got ${quote(responseType)}.`);
  }
  return {
    collection,
    begin: stampIn(message, "Exclusive_Begin_Timestamp"),
    end: stampIn(message, "Inclusive_End_Timestamp"),
    countOnly: responseType === "COUNT_ONLY",
  };
}

export function readPollFulfillment(message: MessageElement) {
  const part = required(message, "result_part_number").trim();
  if (!/^\+?0*[1-9]\d*$/.test(part)) {
    throw badMessage(`result_part_number must be a whole number, 1 or more; got ${quote(part)}.`);
  }
  const [collection, resultId] = [required(message, "collection_name"), required(message, "result_id")];
  return { collection, resultId, partNumber: Number(part) };
}
