import type { SourceScore } from "../features/source-report/schema.ts";
import type { Ageing, Override, Source } from "../features/sources/schema.ts";
import type { StatedVerdict } from "../values/verdicts.ts";
import { path, type Transport } from "./transport.ts";

export type { Ageing, Override, SourceScore };

/** One indicator. `branch` is its type's part of the path, such as "hosts". */
export interface IndicatorAddress {
  branch: string;
  value: string;
  owner?: string;
}

export interface Decision {
  verdict?: StatedVerdict;
  rating?: number;
  confidence?: number;
  description?: string;
}

const pathOf = ({ branch, value }: IndicatorAddress) => path`/v2/indicators/${branch}/${value}`;

/** Who says what of an indicator, and what people decided in their place. */
export class Sources {
  constructor(private readonly transport: Transport) {}

  list(indicator: IndicatorAddress): Promise<Source[]> {
    return this.transport.all(`${pathOf(indicator)}/sources`, { owner: indicator.owner });
  }

  overrides(indicator: IndicatorAddress): Promise<Override[]> {
    return this.transport.all(`${pathOf(indicator)}/overrides`, { owner: indicator.owner });
  }

  /** Compares the owner's sources, the largest first. The period starts at `since`, an ISO time, or 30 days ago. */
  report({ owner, since }: { owner?: string; since?: string } = {}): Promise<SourceScore[]> {
    return this.transport.all("/v2/sourceReport", { owner, since });
  }

  /** The decision outranks every source until it is handed back. */
  async decide(indicator: IndicatorAddress, body: Decision): Promise<void> {
    await this.transport.request("PUT", pathOf(indicator), { body, query: { owner: indicator.owner } });
  }

  /** Withdraws people's verdict, scores and description, so that the sources decide. */
  async handBack(indicator: IndicatorAddress): Promise<void> {
    await this.transport.request("DELETE", `${pathOf(indicator)}/overrides`, { query: { owner: indicator.owner } });
  }
}

/** How long a file's or a feed's claim lasts after the value was last seen, for each type. */
export class AgeingRules {
  constructor(private readonly transport: Transport) {}

  list(owner?: string): Promise<Ageing[]> {
    return this.transport.all("/v2/ageing", { owner });
  }

  /** `lifetime` is a duration, such as "30d". */
  async set(type: string, lifetime: string, owner?: string): Promise<Ageing> {
    const request = { body: { lifetime }, query: { owner } };
    return (await this.transport.data<{ ageing: Ageing }>("PUT", path`/v2/ageing/${type}`, request)).ageing;
  }

  /** Resolves with all the rules that then hold. */
  async setDefaults(owner?: string): Promise<Ageing[]> {
    return (await this.transport.data<{ ageing: Ageing[] }>("POST", "/v2/ageing/defaults", { query: { owner } }))
      .ageing;
  }

  async unset(type: string, owner?: string): Promise<void> {
    await this.transport.request("DELETE", path`/v2/ageing/${type}`, { query: { owner } });
  }
}
