// Every table. The files in `tables/` describe them by subject, and other code imports them from here.

import type { AlertTables } from "./tables/alerts.ts";
import type { BlockListTables } from "./tables/block-lists.ts";
import type { ClaimTables } from "./tables/claims.ts";
import type { DirectoryTables } from "./tables/directory.ts";
import type { ItemTables } from "./tables/items.ts";
import type { JobTables } from "./tables/jobs.ts";
import type { KnowledgeTables } from "./tables/knowledge.ts";
import type { MetadataTables } from "./tables/metadata.ts";
import type { MetricTables } from "./tables/metrics.ts";
import type { MispTables } from "./tables/misp.ts";
import type { RecordTables } from "./tables/records.ts";
import type { SearchTables } from "./tables/search.ts";
import type { SharingTables } from "./tables/sharing.ts";
import type { SignInTables } from "./tables/sign-in.ts";
import type { TrafficTables } from "./tables/traffic.ts";
import type { WarningListTables } from "./tables/warning-lists.ts";

export * from "./tables/alerts.ts";
export * from "./tables/block-lists.ts";
export * from "./tables/claims.ts";
export * from "./tables/columns.ts";
export * from "./tables/directory.ts";
export * from "./tables/items.ts";
export * from "./tables/jobs.ts";
export * from "./tables/knowledge.ts";
export * from "./tables/metadata.ts";
export * from "./tables/metrics.ts";
export * from "./tables/misp.ts";
export * from "./tables/records.ts";
export * from "./tables/search.ts";
export * from "./tables/sharing.ts";
export * from "./tables/sign-in.ts";
export * from "./tables/traffic.ts";
export * from "./tables/warning-lists.ts";

export interface Tables
  extends DirectoryTables,
    SignInTables,
    ItemTables,
    ClaimTables,
    KnowledgeTables,
    MetadataTables,
    MispTables,
    RecordTables,
    SearchTables,
    SharingTables,
    BlockListTables,
    WarningListTables,
    TrafficTables,
    MetricTables,
    AlertTables,
    JobTables {}

/** The tables that hold neither items nor anything about them. Features query these, and only the core the others. */
export type FeatureTables = Pick<
  Tables,
  | "installation"
  | "owner"
  | "account"
  | "membership"
  | "credential"
  | "former_user"
  | "former_admin"
  | keyof SignInTables
  | "setting"
  | "exclusion"
  | "indicator_type"
  | "attribute_type"
  | "feed"
  | "peer_cursor"
  | "peer_record"
  | "block_list"
  | "warning_list"
  | "warning_chunk"
  | "warning_source"
  | "watch"
  | "channel"
  | "delivery"
  | "bulk_report"
  | "owner_metric"
  | "custom_metric"
  | "metric_value"
  | "job"
>;
