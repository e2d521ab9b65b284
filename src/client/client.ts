import { readFileSync } from "node:fs";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Health } from "../features/health/schema.ts";
import { IdentityProviders, Users } from "./accounts.ts";
import { Alerts, Channels, Watches } from "./alerts.ts";
import { Audit } from "./audit.ts";
import { BlockLists, Exclusions } from "./block-lists.ts";
import { BulkActions } from "./bulk-actions.ts";
import { Catalog } from "./catalog.ts";
import { Hunting } from "./hunting.ts";
import { Intake } from "./intake.ts";
import { Collection } from "./items.ts";
import { type ExportOptions, Merges, MispEvents, Relationships } from "./knowledge.ts";
import type { ChangePage, Explanation, Lookup } from "./lists.ts";
import { Publications } from "./publications.ts";
import type { Behind, Profile, ProfileOptions, SearchIndex, SearchOptions, SearchPage } from "./search.ts";
import { AgeingRules, Sources } from "./sources.ts";
import { TrafficMemory } from "./traffic.ts";
import { type ClientOptions, path, Transport } from "./transport.ts";
import type {
  BatchError,
  BatchFile,
  BatchSettings,
  BatchStatus,
  Group,
  Indicator,
  IndicatorInput,
  NamedInput,
  Owner,
  Task,
  User,
  Victim,
} from "./types.ts";
import { WarningLists } from "./warning-lists.ts";

/** A client of one server, signing as one user. `request`, `data` and `list` reach every other route. */
export class Client extends Transport {
  readonly intake = new Intake(this);
  readonly hunting = new Hunting(this);
  readonly users = new Users(this);
  readonly identityProviders = new IdentityProviders(this);
  readonly sources = new Sources(this);
  readonly relationships = new Relationships(this);
  readonly publications = new Publications(this);
  readonly bulkActions = new BulkActions(this);
  readonly audit = new Audit(this);
  readonly merges = new Merges(this);
  readonly mispEvents = new MispEvents(this);
  readonly ageing = new AgeingRules(this);
  readonly blockLists = new BlockLists(this);
  readonly traffic = new TrafficMemory(this);
  readonly exclusions = new Exclusions(this);
  readonly warningLists = new WarningLists(this);
  readonly alerts = new Alerts(this);
  readonly watches = new Watches(this);
  readonly channels = new Channels(this);
  readonly catalog = new Catalog(this, this.intake);

  /** From admin.json, or from the JSON that was saved when a user was added. */
  static fromFile(file: string, options?: ClientOptions): Client {
    return new Client(JSON.parse(readFileSync(file, "utf8")), options);
  }

  async whoami(): Promise<User> {
    return (await this.data<{ user: User }>("GET", "/v2/whoami")).user;
  }

  owners(): Promise<Owner[]> {
    return this.all("/v2/owners");
  }

  /** The indicators of one type, such as "hosts". Without a type, the collection can only be listed and counted. */
  indicators(branch?: string): Collection<Indicator, IndicatorInput> {
    return new Collection(this, branch ? path`/indicators/${branch}` : "/indicators");
  }

  /** The groups of one type, such as "incidents". Without a type, the collection can only be listed and counted. */
  groups(branch?: string): Collection<Group, NamedInput> {
    return new Collection(this, branch ? path`/groups/${branch}` : "/groups");
  }

  tasks(): Collection<Task, NamedInput> {
    return new Collection(this, "/tasks");
  }

  victims(): Collection<Victim, NamedInput> {
    return new Collection(this, "/victims");
  }

  /** One entry for each value, in order. */
  async lookup(
    values: readonly string[],
    query: { owner?: string; includeInactive?: boolean } = {},
  ): Promise<Lookup[]> {
    return (await this.data<{ lookup: Lookup[] }>("POST", "/v2/lookup", { query, body: { values } })).lookup;
  }

  /** One page of the groups, tasks and victims that hold all the words, with the best first. */
  search(words: string, { type, ...options }: SearchOptions = {}): Promise<SearchPage> {
    return this.data("GET", "/v2/search", { query: { q: words, type: type?.join(","), ...options } });
  }

  /** All that is known of the group with this name, alias or external id. */
  async profile(name: string, options: ProfileOptions = {}): Promise<Profile> {
    return (await this.data<{ profile: Profile }>("GET", "/v2/profile", { query: { name, ...options } })).profile;
  }

  /** The actors and reports behind an indicator. `branch` is its type's part of the path, such as "hosts". */
  async behind(branch: string, value: string, owner?: string): Promise<Behind> {
    const target = path`/v2/indicators/${branch}/${value}/behind`;
    return (await this.data<{ behind: Behind }>("GET", target, { query: { owner } })).behind;
  }

  /** Starts to index everything anew. It needs an instance administrator. */
  async rebuildSearchIndex(): Promise<SearchIndex> {
    return (await this.data<{ searchIndex: SearchIndex }>("POST", "/v2/admin/searchIndex/rebuild")).searchIndex;
  }

  /** The pages from `cursor` up to the present. Keep a page's cursor once its changes are applied. */
  async *changes(query: { cursor?: string; owner?: string; resultLimit?: number } = {}): AsyncGenerator<ChangePage> {
    for (let { cursor } = query; ; ) {
      const page = await this.data<ChangePage>("GET", "/v2/changes", { query: { ...query, cursor } });
      yield page;
      if (!page.more) return;
      cursor = page.cursor;
    }
  }

  /** What is overdue, stale or wrong, in the owner or in the server as a whole. */
  async health(owner?: string): Promise<Health> {
    return (await this.data<{ health: Health }>("GET", "/v2/health", { query: { owner } })).health;
  }

  /** Why a value is on a block list, or is not. */
  async explain(list: string, value: string, owner?: string): Promise<Explanation> {
    const target = path`/v2/lists/${list}/explain`;
    return (await this.data<{ explanation: Explanation }>("GET", target, { query: { value, owner } })).explanation;
  }

  /** Creates a job and uploads its file, gzipped. Resolves with the job's id. */
  async submitBatch(file: BatchFile, settings: BatchSettings = {}): Promise<number> {
    const { batchId } = await this.data<{ batchId: number }>("POST", "/v2/batch", { body: settings });
    const body = await promisify(gzip)(JSON.stringify(file));
    await this.request("POST", `/v2/batch/${batchId}`, {
      body,
      query: { owner: settings.owner },
      headers: { "content-encoding": "gzip" },
    });
    return batchId;
  }

  async batchStatus(id: number, owner?: string): Promise<BatchStatus> {
    return (await this.data<{ batchStatus: BatchStatus }>("GET", `/v2/batch/${id}`, { query: { owner } })).batchStatus;
  }

  /** Waits for the job to complete. */
  async finishBatch(id: number, owner?: string): Promise<BatchStatus & { errors: BatchError[] }> {
    for (let pause = 10; ; pause = Math.min(pause * 1.5, 500)) {
      const status = await this.batchStatus(id, owner);
      if (status.status === "Completed") {
        const errors =
          status.errorCount > 0
            ? await this.request<BatchError[]>("GET", `/v2/batch/${id}/errors`, { query: { owner } })
            : [];
        return { ...status, errors };
      }
      await sleep(pause);
    }
  }

  /** Runs one job from start to end. */
  async batch(file: BatchFile, settings: BatchSettings = {}) {
    return this.finishBatch(await this.submitBatch(file, settings), settings.owner);
  }

  /** The owner's groups, indicators and relationships, as the stream of a file. */
  export(options: ExportOptions = {}): Promise<Readable> {
    return this.stream("GET", "/v2/export", { query: options });
  }
}
