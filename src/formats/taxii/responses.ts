// Writes TAXII 1.1 responses. The schema fixes the order of every element's children.
import { randomUUID } from "node:crypto";
import { element, leaf, type Xml, type XmlAttributes, type XmlContent, xmlDocument } from "../../io/xml.ts";
import { formatStamp, type Stamp } from "../../values/time.ts";
import {
  CONTENT_BINDING,
  MESSAGE_BINDING,
  PROTOCOL_BINDING,
  SERVICE_PATHS,
  SERVICES_VERSION,
  TAXII_NAMESPACE,
  type TaxiiStatus,
} from "./protocol.ts";

export interface ResponseMessage {
  name: string;
  attributes?: XmlAttributes;
  content: XmlContent;
}

export function writeResponse({ name, attributes, content }: ResponseMessage, inResponseTo = "0"): string {
  const header = { "xmlns:taxii_11": TAXII_NAMESPACE, message_id: randomUUID(), in_response_to: inResponseTo };
  return xmlDocument(element(`taxii_11:${name}`, { ...header, ...attributes }, content));
}

const contentBinding = element("taxii_11:Content_Binding", { binding_id: CONTENT_BINDING });

const endpoint = (address: string) => [
  leaf("taxii_11:Protocol_Binding", PROTOCOL_BINDING),
  leaf("taxii_11:Address", address),
  leaf("taxii_11:Message_Binding", MESSAGE_BINDING),
];

export function discoveryResponse(baseUrl: string): ResponseMessage {
  const services = Object.entries(SERVICE_PATHS).map(([type, path]) => {
    const attributes = { service_type: type, service_version: SERVICES_VERSION, available: true };
    return element("taxii_11:Service_Instance", attributes, endpoint(baseUrl + path), contentBinding);
  });
  return { name: "Discovery_Response", content: services };
}

export function collectionsResponse(baseUrl: string, names: string[]): ResponseMessage {
  const collections = names.map((name) =>
    element(
      "taxii_11:Collection",
      { collection_name: name, collection_type: "DATA_FEED", available: true },
      leaf("taxii_11:Description", `The indicators of ${name}`),
      contentBinding,
      element("taxii_11:Polling_Service", {}, endpoint(baseUrl + SERVICE_PATHS.POLL)),
    ),
  );
  return { name: "Collection_Information_Response", content: collections };
}

export interface PollPart {
  collection: string;
  resultId: string;
  partNumber: number;
  more: boolean;
  begin: Stamp;
  end: Stamp;
  /** The number of indicators in all parts together. */
  count: number;
  message?: string;
  block?: { content: Xml; latest: Stamp };
}

export function pollResponse(part: PollPart): ResponseMessage {
  const { collection, more, resultId, partNumber, block } = part;
  return {
    name: "Poll_Response",
    attributes: { collection_name: collection, more, result_id: resultId, result_part_number: partNumber },
    content: [
      leaf("taxii_11:Exclusive_Begin_Timestamp", formatStamp(part.begin)),
      leaf("taxii_11:Inclusive_End_Timestamp", formatStamp(part.end)),
      element("taxii_11:Record_Count", { partial_count: false }, part.count),
      leaf("taxii_11:Message", part.message),
      block &&
        element(
          "taxii_11:Content_Block",
          {},
          contentBinding,
          element("taxii_11:Content", {}, block.content),
          leaf("taxii_11:Timestamp_Label", formatStamp(block.latest)),
        ),
    ],
  };
}

export function statusMessage({ type, message, details }: TaxiiStatus): ResponseMessage {
  const entries = Object.entries(details).map(([name, value]) => element("taxii_11:Detail", { name }, value));
  return {
    name: "Status_Message",
    attributes: { status_type: type },
    content: [
      entries.length > 0 ? element("taxii_11:Status_Detail", {}, entries) : undefined,
      leaf("taxii_11:Message", message),
    ],
  };
}
