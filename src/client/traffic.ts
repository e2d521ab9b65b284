// The memory of traffic, and the hits that hunts record.
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { HitsRecorded, RecordedHit, Traffic, TrafficAdded, TrafficForgotten } from "../features/traffic/schema.ts";
import type { SumOrigin, TrafficSum } from "../values/traffic/sum.ts";
import { path, type Transport } from "./transport.ts";

export type { HitsRecorded, RecordedHit, Traffic, TrafficAdded, TrafficForgotten };

export interface HitToRecord {
  indicatorId: number;
  /** The indicator's owner, if that is not the owner of the call. */
  ownerName?: string;
  /** Up to 64 characters that stand for the line, such as a digest. A line is recorded once for each indicator. */
  line: string;
  /** Another mark under which the line may have been recorded, such as while it was only half written. */
  sameAs?: string;
  time?: string;
  client?: string;
}

/** These need the role editor and red clearance. Each takes the organization last, if it is not your own. */
export class TrafficMemory {
  constructor(private readonly transport: Transport) {}

  /** Who has contacted a block, an address, or a name and all below it. With `exact`, the names below are left out. */
  async show(value: string, { exact }: { exact?: boolean } = {}, owner?: string): Promise<Traffic> {
    const query = { value, exact, owner };
    return (await this.transport.data<{ traffic: Traffic }>("GET", "/v2/traffic", { query })).traffic;
  }

  async add(sum: TrafficSum, origin?: SumOrigin, owner?: string): Promise<TrafficAdded> {
    const body = await promisify(gzip)(sum.pack(origin));
    return (await this.transport.data<{ added: TrafficAdded }>("POST", "/v2/traffic", { query: { owner }, body }))
      .added;
  }

  /** The marks of each earlier upload from the logs with this head. */
  async marks(head: string, owner?: string): Promise<string[]> {
    const query = { head, owner };
    return (await this.transport.data<{ log: { marks: string[] } }>("GET", "/v2/traffic/logs", { query })).log.marks;
  }

  /** Removes one client from the memory, from observations and from alerts. */
  async forgetClient(client: string, owner?: string): Promise<TrafficForgotten> {
    const options = { query: { owner }, body: { client } };
    return (await this.transport.data<{ forgotten: TrafficForgotten }>("POST", "/v2/traffic/forget", options))
      .forgotten;
  }

  async forgetAll(owner?: string): Promise<void> {
    await this.transport.request("DELETE", "/v2/traffic", { query: { owner } });
  }

  /** Keeps up to 2,500 hits as observations. This alone needs no red clearance. */
  async record(hits: readonly HitToRecord[], sensor?: string, owner?: string): Promise<HitsRecorded> {
    const options = { query: { owner }, body: { hits, sensor } };
    return (await this.transport.data<{ hits: HitsRecorded }>("POST", "/v2/hits", options)).hits;
  }

  /** What hunts have recorded on an indicator. `branch` is its type's part of the path, and `owner` its owner. */
  recorded(branch: string, value: string, owner?: string): Promise<RecordedHit[]> {
    return this.transport.all(path`/v2/indicators/${branch}/${value}/hits`, { owner });
  }
}
