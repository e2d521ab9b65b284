// Alerts, the watches that raise them, and the channels that they are sent to. Without an owner, it is your organization.
import type { Alert, AlertItem, Channel, Watch } from "../features/alerts/schema.ts";
import { path, type Transport } from "./transport.ts";

export type { Alert, AlertItem, Channel, Watch };

export interface AlertQuery {
  /** An ISO 8601 time. */
  since?: string;
  kinds?: readonly string[];
  includeDismissed?: boolean;
  owner?: string;
}

export class Alerts {
  constructor(private readonly transport: Transport) {}

  async #one(method: string, target: string, owner?: string): Promise<Alert> {
    return (await this.transport.data<{ alert: Alert }>(method, target, { query: { owner } })).alert;
  }

  /** The unread ones, newest first. */
  all({ kinds, ...query }: AlertQuery = {}): Promise<Alert[]> {
    return this.transport.all("/v2/alerts", { ...query, kind: kinds?.join() });
  }

  get(id: number | string, owner?: string): Promise<Alert> {
    return this.#one("GET", path`/v2/alerts/${id}`, owner);
  }

  items(id: number | string, owner?: string): Promise<AlertItem[]> {
    return this.transport.all(path`/v2/alerts/${id}/items`, { owner });
  }

  dismiss(id: number | string, owner?: string): Promise<Alert> {
    return this.#one("POST", path`/v2/alerts/${id}/dismissal`, owner);
  }

  /** Makes a dismissed alert unread again. */
  restore(id: number | string, owner?: string): Promise<Alert> {
    return this.#one("DELETE", path`/v2/alerts/${id}/dismissal`, owner);
  }

  /** Resolves with how many were unread. `upTo` is the id of the newest alert to dismiss. */
  async dismissAll({ kinds, ...rest }: { kinds?: readonly string[]; upTo?: number; owner?: string } = {}) {
    const options = { query: { ...rest, kind: kinds?.join() } };
    type Answer = { dismissal: { count: number } };
    return (await this.transport.data<Answer>("POST", "/v2/alerts/dismissal", options)).dismissal.count;
  }
}

/** Things of one owner that are known by their names. */
class Named<Entity, Settings extends object, Needed extends keyof Settings> {
  constructor(
    private readonly transport: Transport,
    private readonly base: string,
  ) {}

  protected async one(method: string, rest: string, owner?: string, body?: object): Promise<Entity> {
    const data = await this.transport.data<object>(method, this.base + rest, { query: { owner }, body });
    return Object.values(data)[0];
  }

  all(owner?: string): Promise<Entity[]> {
    return this.transport.all(this.base, { owner });
  }

  get(name: string, owner?: string): Promise<Entity> {
    return this.one("GET", path`/${name}`, owner);
  }

  add(settings: Settings & Required<Pick<Settings, Needed>>, owner?: string): Promise<Entity> {
    return this.one("POST", "", owner, settings);
  }

  change(name: string, changes: Settings, owner?: string): Promise<Entity> {
    return this.one("PUT", path`/${name}`, owner, changes);
  }

  async remove(name: string, owner?: string): Promise<void> {
    await this.transport.request("DELETE", this.base + path`/${name}`, { query: { owner } });
  }
}

export interface WatchSettings {
  name?: string;
  /** A watch has either filters or words. */
  filters?: string;
  words?: string;
  clearance?: string;
}

export class Watches extends Named<Watch, WatchSettings, "name"> {
  constructor(transport: Transport) {
    super(transport, "/v2/watches");
  }
}

export interface ChannelSettings {
  name?: string;
  /** An http or https URL, or mailto: and an address. */
  url?: string;
  format?: string;
  /** With none, the channel gets every kind. */
  kinds?: readonly string[];
  clearance?: string;
  paused?: boolean;
}

/** Only `add` and `rotate` give a channel's secret. */
export class Channels extends Named<Channel, ChannelSettings, "name" | "url"> {
  constructor(transport: Transport) {
    super(transport, "/v2/channels");
  }

  rotate(name: string, owner?: string): Promise<Channel> {
    return this.one("POST", path`/${name}/rotate`, owner);
  }

  /** Rejects with the cause if the message could not be sent. */
  test(name: string, owner?: string): Promise<Channel> {
    return this.one("POST", path`/${name}/test`, owner);
  }
}
