import type { AuditEntry } from "../features/audit/schema.ts";
import { path, type Transport } from "./transport.ts";

export type { AuditEntry };

export type AuditQuery = {
  owner?: string;
  /** An entry must hold each of these words. */
  words?: string;
  /** A user name. That of a removed user works too. */
  user?: string;
  since?: string;
  until?: string;
  itemId?: number | string;
  requestId?: string;
  resultStart?: number;
  resultLimit?: number | string;
};

/** Who changed what. Each method gives one page, newest first. */
export class Audit {
  constructor(private readonly transport: Transport) {}

  async #page(target: string, query?: AuditQuery): Promise<AuditEntry[]> {
    return (await this.transport.data<{ audit: AuditEntry[] }>("GET", target, { query })).audit;
  }

  /** The changes to an owner's data. */
  trail(query?: AuditQuery): Promise<AuditEntry[]> {
    return this.#page("/v2/audit", query);
  }

  /** Sign-ins, and the changes to users, owners, types and settings. */
  administration(query?: Omit<AuditQuery, "owner" | "itemId">): Promise<AuditEntry[]> {
    return this.#page("/v2/admin/audit", query);
  }

  history(itemId: number | string, query?: Omit<AuditQuery, "itemId">): Promise<AuditEntry[]> {
    return this.#page(path`/v2/items/${itemId}/history`, query);
  }
}
