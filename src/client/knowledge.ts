import type { Relationship } from "../features/relationships/schema.ts";
import { path, type Transport } from "./transport.ts";

export type { Relationship };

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
}

const pathOf = ({ branch, id }: GroupAddress) => path`/v2/groups/${branch}/${id}`;

/** The typed, directed links of groups. */
export class Relationships {
  constructor(private readonly transport: Transport) {}

  list(group: GroupAddress, query: RelationshipQuery = {}): Promise<Relationship[]> {
    return this.transport.all(`${pathOf(group)}/relationships`, { ...query, owner: group.owner });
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
