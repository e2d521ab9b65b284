// The preview of an import: what it would write, worked out from the same reading, with nothing written.
import { checkNotExcluded } from "../../core/claims/index.ts";
import { creatorScope, jobKind } from "../../core/jobs/index.ts";
import { type Network, networkOwner, recall, tryNetwork } from "../../core/traffic/index.ts";
import { DistinctValues } from "../../formats/reading/distinct.ts";
import { type IndicatorDraft, isDraft } from "../../values/drafts.ts";
import { attempt, Refusal } from "../../values/errors.ts";
import { shorten } from "../../values/text.ts";
import { rangesBlockedBy } from "../../values/traffic/keys.ts";
import { Rehearsal } from "../../values/traffic/rehearsal.ts";
import { withImport } from "./import-job.ts";
import { DRY_RUN, recordProgress, reportOf, storedAmong } from "./imports.ts";
import { JoinForecast } from "./joins.ts";
import { MAX_JOINS, SAMPLES_PER_TYPE } from "./limits.ts";
import { emptyReport, type SampleIndicator } from "./options.ts";
import { withOptions } from "./write-entries.ts";

function sampleOf(line: number, file: string | undefined, draft: IndicatorDraft): SampleIndicator {
  const { type, value, verdict = "malicious", rating, confidence, tags } = draft;
  const [description, labels] = [
    draft.description && shorten(draft.description, 300),
    draft.labels?.map(({ name }) => name),
  ];
  return {
    line,
    file,
    type: type.name,
    summary: value.summary,
    verdict,
    rating,
    confidence,
    description,
    tags,
    labels,
  };
}

function countIn(counts: Record<string, number>, name: string): number {
  counts[name] = (Object.hasOwn(counts, name) ? (counts[name] ?? 0) : 0) + 1;
  return counts[name];
}

/** No list is named, so each value counts as the widest of formats would block it: a host with the names below it. */
async function rehearse(network: Network, drafts: readonly IndicatorDraft[], rehearsal: Rehearsal): Promise<void> {
  const blocked = drafts.filter(({ verdict = "malicious" }) => verdict === "malicious");
  const questions = blocked.map(({ type, value }) => ({ ranges: rangesBlockedBy(type, value.summary) }));
  const traffic = await recall(network, questions);
  for (const [index, { value }] of blocked.entries()) {
    const found = traffic[index];
    if (found) rehearsal.add(value.summary, found);
  }
}

export const dryRunJob = jobKind({
  type: DRY_RUN,
  async run(context) {
    const { store, job, signal, reached } = context;
    if (reportOf(job).progress.phase !== "reading") return;
    const report = emptyReport("reading");
    await withImport(context, report, async ({ survey, total, entries }) => {
      const scope = await creatorScope(context, "Preview an import");
      const [distinct, forecast] = [new DistinctValues(), new JoinForecast(scope)];
      const [sample, verdicts, markings] = [[] as SampleIndicator[], {}, {}];
      const [network, rehearsal] = [tryNetwork(scope, networkOwner(scope).id), new Rehearsal()];
      for await (const part of entries(0)) {
        signal.throwIfAborted();
        await reached(`previewing ${part[0]?.line}`);
        const [accepted, fresh]: [IndicatorDraft[], IndicatorDraft[]] = [[], []];
        for (const { line, file, draft } of part) {
          if (!isDraft(draft)) continue;
          withOptions(draft, job.input.options);
          for (const name of new Set(draft.labels?.map((label) => label.name))) countIn(markings, name);
          if (draft.kind === "group") report.groups++;
          if (draft.kind !== "indicator") continue;
          const refusal = attempt(() => checkNotExcluded(scope, draft));
          if (refusal instanceof Refusal) {
            survey.reject({ line, file, text: draft.value.summary, reason: refusal.message });
            continue;
          }
          accepted.push(draft);
          if (!distinct.add(draft)) continue;
          fresh.push(draft);
          countIn(verdicts, draft.verdict ?? "malicious");
          if (countIn(report.counts, draft.type.name) <= SAMPLES_PER_TYPE) sample.push(sampleOf(line, file, draft));
        }
        const stored = fresh.length > 0 ? fresh.filter(await storedAmong(scope, fresh)).length : 0;
        report.updated += stored;
        report.created += fresh.length - stored;
        await forecast.add(accepted);
        if (network) await rehearse(network, fresh, rehearsal);
      }
      if (distinct.isFull)
        survey.note({
          text: "A dry run notices repeats only among the first three million values, so these counts may be too high.",
          count: 1,
          examples: [],
        });
      const { joins } = forecast;
      const preview = { sample, verdicts, markings, joins: joins.slice(0, MAX_JOINS), joinCount: joins.length };
      report.rehearsal = network && { networkId: network.owner.id, ...rehearsal.result };
      const progress = { phase: "writing", done: total, total } as const;
      await recordProgress(store, job, { ...report, ...survey.findings, ...preview, progress }, survey.rejected);
    });
  },
});
