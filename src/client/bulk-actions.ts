import { setTimeout as sleep } from "node:timers/promises";
import type { BulkAction, BulkActionPreview } from "../features/bulk-actions/schema.ts";
import type { Deed, ItemSelection } from "../values/terms/bulk-actions.ts";
import { path, type Transport } from "./transport.ts";

export type { BulkAction, BulkActionPreview, ItemSelection };

export interface BulkActionRequest extends Deed {
  owner?: string;
  selection: ItemSelection;
  /** That of a preview. The action then touches the items of that preview, or is refused. */
  fingerprint?: string;
}

/** One change to every item of a selection, made by a job on the server. */
export class BulkActions {
  constructor(private readonly transport: Transport) {}

  async #one(method: string, target: string, owner?: string, body?: object): Promise<BulkAction> {
    return (await this.transport.data<{ bulkAction: BulkAction }>(method, target, { body, query: { owner } }))
      .bulkAction;
  }

  /** What `start` would touch. Nothing changes. */
  async preview({ owner, ...body }: BulkActionRequest): Promise<BulkActionPreview> {
    const request = { body, query: { owner } };
    return (await this.transport.data<{ preview: BulkActionPreview }>("POST", "/v2/bulkActions/preview", request))
      .preview;
  }

  start({ owner, ...body }: BulkActionRequest): Promise<BulkAction> {
    return this.#one("POST", "/v2/bulkActions", owner, body);
  }

  /** Starts the action, and resolves when it has ended, whether it completed or not. */
  async run(request: BulkActionRequest, onProgress?: (action: BulkAction) => void): Promise<BulkAction> {
    let action = await this.start(request);
    while (["queued", "running"].includes(action.status)) {
      onProgress?.(action);
      await sleep(200);
      action = await this.read(action.id, action.ownerName);
    }
    return action;
  }

  read(id: number | string, owner?: string): Promise<BulkAction> {
    return this.#one("GET", path`/v2/bulkActions/${id}`, owner);
  }

  /** Your own actions, newest first. */
  list(owner?: string): Promise<BulkAction[]> {
    return this.transport.all("/v2/bulkActions", { owner });
  }

  /** What it has changed so far stays changed. */
  cancel(id: number | string, owner?: string): Promise<BulkAction> {
    return this.#one("POST", path`/v2/bulkActions/${id}/cancel`, owner);
  }
}
