// The parts of the API's answers that the console reads.
import type { Clearance, Role } from "../../../src/values/access.ts";

export interface Person {
  userName: string;
  firstName: string;
  lastName: string;
}

export interface Owner {
  id: number;
  name: string;
  type: "Organization" | "Community";
}

export interface Slot {
  field: string;
  label: string;
  expected: string;
  required: boolean;
  choices?: string[];
}

export interface Catalog {
  indicatorTypes: { name: string; branch: string; slots: Slot[] }[];
  groupTypes: { name: string; branch: string }[];
  incidentStatuses: string[];
  signatureTypes: string[];
  /** Titles by name. */
  listFormats: Record<string, string>;
  privateIndicatorsEnabled: boolean;
  maxLookupValues: number;
}

export interface Session {
  user: Person & { organization: string; instanceAdmin: boolean };
  owners: (Owner & { role: Role; clearance: Clearance; isMember: boolean })[];
  csrfToken: string;
  catalog: Catalog;
}

export interface Tag {
  name: string;
  description?: string;
}

export interface Label {
  name: string;
  description: string;
  color?: string;
}

export interface Attribute {
  id: number;
  type: string;
  value: string;
  displayed: boolean;
  source?: string;
  lastModified: string;
  securityLabel?: Label[];
}

export interface AttributeType {
  name: string;
  description: string;
  system: boolean;
  maxLength: number;
  validationRule?: { name: string; type: "Regex" | "SelectOne"; text: string };
}

/** An item of any kind. Which fields it has depends on its type. */
export interface ItemFields {
  id: number;
  type?: string;
  name?: string;
  summary?: string;
  webLink?: string;
  dateAdded?: string;
  lastModified?: string;
  description?: string;
  status?: string;
  rating?: number;
  confidence?: number;
  threatAssessScore?: number;
  active?: boolean;
  privateFlag?: boolean;
  observationCount?: number;
  falsePositiveCount?: number;
  dueDate?: string;
  overdue?: boolean;
  escalated?: boolean;
  assignee?: Person[];
  escalatee?: Person[];
  org?: string;
  workLocation?: string;
  fileName?: string;
  fileSize?: number;
  malware?: boolean;
  tag?: Tag[];
  securityLabel?: Label[];
  attribute?: Attribute[];
  [field: string]: unknown;
}
