import type { GroupPart, MergeSuggestion } from "../api/threatconnect/schema/index.ts";
import type { ExportFormat } from "../features/exports/schema.ts";
import type { MispAttribute, MispEvent, MispReport } from "../features/misp-events/schema.ts";
import type { Relationship } from "../features/relationships/schema.ts";
import type { Clearance } from "../values/access.ts";
import { path, type Transport } from "./transport.ts";
import type { Group } from "./types.ts";

export type { GroupPart, MergeSuggestion, MispAttribute, MispEvent, MispReport, Relationship };

/** One group. `branch` is its type's part of the path, such as "intrusionSets". */
export interface GroupAddress {
  branch: string;
  id: number;
  owner?: string;
}

export interface RelationshipChanges {
  /** Such as "uses" or "attributed-to". */
  type?: string;
  /** A TLP label, such as "TLP:AMBER". */
  securityLabel?: string;
}

/** The group is the source if `target` is given, and the target if `source` is. */
export type RelationshipInput = RelationshipChanges & { type: string } & (
    | { target: { id: number } }
    | { source: { id: number } }
  );

export interface RelationshipQuery {
  type?: readonly string[];
  /** Only those that start at the group, or only those that end at it. */
  direction?: "from" | "to";
  /** The kind of the other end. */
  kind?: "group" | "indicator";
  /** The ids that the other end may have. */
  with?: readonly number[];
}

export type ExportOptions = {
  owner?: string;
  /** The default is stix2, a STIX 2.1 bundle. misp is MISP's JSON, and misp-feed the files of a MISP feed in a zip. */
  format?: ExportFormat;
  /** Only the group with this id, and what is linked to it. */
  group?: number;
  /** Only the indicators that pass these filters, and their groups. */
  filters?: string | readonly string[];
  /** What the filters and the five options below select. The default is indicators, which bring their groups. */
  kind?: "indicator" | "group";
  type?: string;
  tag?: string;
  securityLabel?: string;
  importId?: number;
  feed?: string;
  /** Leaves out what is above this level. The default is the caller's own. */
  clearance?: Clearance;
};

const pathOf = ({ branch, id }: GroupAddress) => path`/v2/groups/${branch}/${id}`;

/** The typed, directed links of groups. */
export class Relationships {
  constructor(private readonly transport: Transport) {}

  list(group: GroupAddress, query: RelationshipQuery = {}): Promise<Relationship[]> {
    return this.transport.all(`${pathOf(group)}/relationships`, {
      ...query,
      with: query.with?.join(),
      owner: group.owner,
    });
  }

  add(group: GroupAddress, body: RelationshipInput): Promise<Relationship> {
    return this.#save("POST", group, "", body);
  }

  update(group: GroupAddress, id: number, body: RelationshipChanges): Promise<Relationship> {
    return this.#save("PUT", group, path`/${id}`, body);
  }

  async remove(group: GroupAddress, id: number): Promise<void> {
    await this.transport.request("DELETE", pathOf(group) + path`/relationships/${id}`, {
      query: { owner: group.owner },
    });
  }

  async #save(method: string, group: GroupAddress, rest: string, body: object): Promise<Relationship> {
    const [target, query] = [`${pathOf(group)}/relationships${rest}`, { owner: group.owner }];
    return (await this.transport.data<{ relationship: Relationship }>(method, target, { body, query })).relationship;
  }
}

/** What is kept of the MISP event that an Event group came as. */
export class MispEvents {
  constructor(private readonly transport: Transport) {}

  async get(group: GroupAddress): Promise<MispEvent> {
    const query = { owner: group.owner };
    return (await this.transport.data<{ mispEvent: MispEvent }>("GET", `${pathOf(group)}/misp`, { query })).mispEvent;
  }

  /** Those that gave no indicator. */
  attributes(group: GroupAddress): Promise<MispAttribute[]> {
    return this.transport.all(`${pathOf(group)}/misp/attributes`, { owner: group.owner });
  }

  reports(group: GroupAddress): Promise<MispReport[]> {
    return this.transport.all(`${pathOf(group)}/misp/reports`, { owner: group.owner });
  }
}

/** Makes one group of two, and two of one. */
export class Merges {
  constructor(private readonly transport: Transport) {}

  /** The groups that one is made of. The list is empty for a group that is not made of several. */
  parts(group: GroupAddress): Promise<GroupPart[]> {
    return this.transport.all(`${pathOf(group)}/merge`, { owner: group.owner });
  }

  /** The groups that share a name, an alias or an external id with this one. */
  suggestions(group: GroupAddress): Promise<MergeSuggestion[]> {
    return this.transport.all(`${pathOf(group)}/merge/suggestions`, { owner: group.owner });
  }

  /** `group` keeps its id and its name, and the other's name becomes an alias. */
  async merge(group: GroupAddress, otherId: number): Promise<Group> {
    const request = { body: { id: otherId }, query: { owner: group.owner } };
    const data = await this.transport.data<Record<string, Group>>("POST", `${pathOf(group)}/merge`, request);
    return Object.values(data)[0] as Group;
  }

  /** Takes back the group's last merge, or the one that took this group in. Resolves with the groups that result. */
  async unmerge(group: GroupAddress): Promise<Group[]> {
    const query = { owner: group.owner };
    return (await this.transport.data<{ group: Group[] }>("DELETE", `${pathOf(group)}/merge`, { query })).group;
  }
}
