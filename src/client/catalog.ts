import type { CatalogAddition, CatalogEntry } from "../features/catalog/schema.ts";
import type { FeedRun, Intake } from "./intake.ts";
import type { Transport } from "./transport.ts";

export type { CatalogAddition, CatalogEntry };

export interface CatalogOrder {
  names?: string[];
  /** Adds the starter set. */
  starter?: boolean;
  /** A mirror, which keeps each file under the host and path of its real address. */
  baseUrl?: string;
  key?: string;
  /** Says what the warning lists would take off the block lists, and stores nothing. */
  dryRun?: boolean;
  owner?: string;
  onProgress?(run: FeedRun): void;
}

/** The well-known feeds and warning lists. */
export class Catalog {
  constructor(
    private readonly transport: Transport,
    private readonly intake: Intake,
  ) {}

  list(owner?: string): Promise<CatalogEntry[]> {
    return this.transport.all("/v2/catalog", { owner });
  }

  /** Resolves when each feed's first run has ended. A feed whose run failed stays, and is tried again on its schedule. */
  async add({ owner, onProgress, ...body }: CatalogOrder): Promise<CatalogAddition[]> {
    const request = { body, query: { owner } };
    const { addition } = await this.transport.data<{ addition: CatalogAddition[] }>(
      "POST",
      "/v2/catalog/additions",
      request,
    );
    for (const one of addition) {
      if (one.runId === undefined) continue;
      const { failure, counts, groups } = await this.intake.finishRun(one.name, one.runId, { owner, onProgress });
      if (failure) Object.assign(one, { status: "failed", failure });
      else one.count = Object.values(counts).reduce((sum, count) => sum + count, 0) || groups;
    }
    return addition;
  }
}
