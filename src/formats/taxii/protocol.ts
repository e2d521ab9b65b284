// The fixed names of TAXII 1.1, and the error that becomes its Status_Message.

export const TAXII_NAMESPACE = "http://taxii.mitre.org/messages/taxii_xml_binding-1.1";
export const MESSAGE_BINDING = "urn:taxii.mitre.org:message:xml:1.1";
export const SERVICES_VERSION = "urn:taxii.mitre.org:services:1.1";
/** TAXII 1.1 kept version 1.0 of its HTTPS binding. */
export const PROTOCOL_BINDING = "urn:taxii.mitre.org:protocol:https:1.0";
export const CONTENT_BINDING = "urn:stix.mitre.org:xml:1.1.1";

export const SERVICE_PATHS = {
  DISCOVERY: "/taxii/discovery/",
  COLLECTION_MANAGEMENT: "/taxii/collection-management/",
  POLL: "/taxii/poll/",
};
export type Service = keyof typeof SERVICE_PATHS;

export type StatusType =
  | "UNAUTHORIZED"
  | "BAD_MESSAGE"
  | "NOT_FOUND"
  | "UNSUPPORTED_MESSAGE"
  | "UNSUPPORTED_CONTENT"
  | "UNSUPPORTED_QUERY"
  | "INVALID_RESPONSE_PART"
  | "RETRY"
  | "FAILURE";

/** A request that is answered with a Status_Message. */
export class TaxiiStatus extends Error {
  constructor(
    readonly type: StatusType,
    message: string,
    readonly details: Record<string, string | number> = {},
  ) {
    super(message);
  }
}

export const badMessage = (message: string) => new TaxiiStatus("BAD_MESSAGE", message);
