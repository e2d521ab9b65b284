// The metrics for Prometheus. No label holds text that a user wrote.
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Admission } from "../../core/admission/index.ts";
import { pendingJobs } from "../../core/jobs/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { itemTotals } from "../../core/storage/index.ts";
import { HEALTH_CHECKS } from "../../features/health/index.ts";
import { type Millis, SECOND } from "../../values/time.ts";
import type { NodeHealth } from "./node-health.ts";

export type Metrics = ReturnType<typeof createMetrics>;

export function createMetrics(store: Store, health: NodeHealth, token: string, certificateExpiry: () => Millis) {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const named = (name: string, help: string, ...labelNames: string[]) => ({
    name: `threatkeep_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const requests = new Counter(named("http_requests_total", "Requests to this node.", "method", "route", "status"));
  const durations = new Histogram({
    ...named("http_request_duration_seconds", "Time until the answer was sent.", "method", "route"),
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
  });
  const healthy = new Gauge(named("healthy", "1 while the database can be read and written."));
  const warned = new Gauge(named("health_warnings", "How many things each check of /healthz warns of.", "check"));
  const expiry = new Gauge(named("certificate_expiry_timestamp_seconds", "When the certificate in use expires."));
  const items = new Gauge(named("items", "Stored items, in all owners.", "kind"));
  const jobs = new Gauge(named("jobs", "Unfinished jobs, on all nodes.", "kind", "state"));
  const waits = new Gauge(named("oldest_job_age_seconds", "The age of the oldest unfinished job.", "kind", "state"));

  async function readDatabase(): Promise<void> {
    const { outage, failure, warnings } = await health.report();
    healthy.set(outage || failure ? 0 : 1);
    const [totals, pending] = warnings ? [await itemTotals(store), await pendingJobs(store)] : [[], []];
    for (const gauge of [items, jobs, waits, warned]) gauge.reset();
    for (const check of warnings ? HEALTH_CHECKS : [])
      warned.set({ check }, warnings?.find((one) => one.check === check)?.subjects.length ?? 0);
    for (const { kind, total } of totals) items.set({ kind }, total);
    for (const { kind, state, total, oldest } of pending) {
      jobs.set({ kind, state }, total);
      waits.set({ kind, state }, Math.max(0, Date.now() - oldest) / SECOND);
    }
  }

  return {
    token,
    contentType: registry.contentType,
    watchBudget(budget: Admission["budget"]): void {
      const gauge = (name: string, help: string, read: () => number) =>
        new Gauge({
          ...named(name, help),
          collect() {
            this.set(read());
          },
        });
      gauge("heavy_request_bytes", "The memory that large requests have reserved on this node.", () => budget.used);
      gauge("waiting_requests", "Large requests that wait for their turn on this node.", () => budget.waiting());
    },
    countRequest(method: string, route: string, status: number, milliseconds: number): void {
      requests.inc({ method, route, status });
      durations.observe({ method, route }, milliseconds / SECOND);
    },
    async text(): Promise<string> {
      await readDatabase();
      expiry.set(certificateExpiry() / SECOND);
      return registry.metrics();
    },
  };
}
