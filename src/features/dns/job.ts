// Resolves the Hosts that have dnsActive. It asks the resolver that the operator named, and nobody else.

import { Resolver } from "node:dns/promises";
import { type Scope, systemScope } from "../../core/access/index.ts";
import type { JobContext } from "../../core/jobs/index.ts";
import { jobKind, jobType, saveProgress, showProgress } from "../../core/jobs/index.ts";
import { bringForward, dueHosts, recordAnswer, reschedule, watchChangedHosts } from "../../core/records/index.ts";
import { bookkeep } from "../../core/storage/index.ts";
import { canonicalAddress } from "../../values/indicators/network.ts";
import { DAY, MINUTE, SECOND, type Stamp } from "../../values/time.ts";

const AT_ONCE = 20;
const [AFTER_ANSWER, AFTER_FAILURE] = [DAY, 15 * MINUTE];

/** By owner: the stamp up to which its Hosts are in the timetable. */
type Seen = Record<number, Stamp>;

/** The name does not exist, or has no address of that family. */
const isEmptyAnswer = ({ code }: NodeJS.ErrnoException) => code === "ENOTFOUND" || code === "ENODATA";

/**
 * The result is undefined if either the IPv4 or the IPv6 query failed, since half an answer would look like a change of
 * address.
 */
async function addressesOf(resolver: Resolver, name: string): Promise<string[] | undefined> {
  const answers = await Promise.allSettled([resolver.resolve4(name), resolver.resolve6(name)]);
  if (answers.some((answer) => answer.status === "rejected" && !isEmptyAnswer(answer.reason))) return undefined;
  const found = answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
  return [...new Set(found.flatMap((address) => canonicalAddress(address) ?? []))];
}

async function resolveDueHosts({ store, job, signal, log }: JobContext<null, Seen>, scope: Scope): Promise<void> {
  for (;;) {
    const hosts = await dueHosts(scope, Date.now(), AT_ONCE);
    // The setting is read again each time, so that unsetting it stops a long round.
    const server = (await store.directory()).setting("dnsResolver");
    if (hosts.length === 0 || !server) return;
    signal.throwIfAborted();
    const resolver = new Resolver({ timeout: 2 * SECOND, tries: 2 });
    resolver.setServers([server]);
    const answers = await Promise.all(
      hosts.map(async ({ id, name }) => ({ id, addresses: await addressesOf(resolver, name) })),
    );
    for (const { id, addresses } of answers) if (addresses) await recordAnswer(scope, id, addresses);
    const failed = answers.filter(({ addresses }) => !addresses).length;
    if (failed > 0) log.warn({ resolver: server, failed }, "the DNS resolver gave no answer for some hosts");
    await reschedule(
      scope,
      answers.map(({ id, addresses }) => ({
        item_id: id,
        due_at: Date.now() + (addresses ? AFTER_ANSWER : AFTER_FAILURE),
      })),
    );
    // A long round must not look like a job that is stuck.
    await bookkeep(store, (tx) => showProgress(tx, job, job.progress ?? {}));
  }
}

export const dnsJob = jobKind({
  type: jobType<null, Seen>("dns"),
  every: 5 * SECOND,
  async run(context) {
    const { store, job } = context;

    const directory = await store.directory();
    if (!directory.setting("dnsResolver")) return;
    await bringForward(store, Date.now() + 2 * AFTER_ANSWER);
    job.progress ??= {};
    const seen = job.progress;
    for (const owner of directory.owners.values()) {
      const scope = systemScope(store, directory, owner, "Resolve a host");
      const stamp = await watchChangedHosts(scope, seen[owner.id] ?? 0);
      if (stamp !== seen[owner.id]) {
        seen[owner.id] = stamp;
        await bookkeep(store, (tx) => saveProgress(tx, job, seen));
      }
      await resolveDueHosts(context, scope);
    }
  },
});
