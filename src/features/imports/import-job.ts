import { checkNotExcluded } from "../../core/claims/index.ts";
import { creatorScope, type JobContext, jobFile, jobKind } from "../../core/jobs/index.ts";
import { blobSource } from "../../core/storage/index.ts";
import { DistinctValues } from "../../formats/reading/distinct.ts";
import type { IndicatorDraft } from "../../values/drafts.ts";
import { attempt, Refusal } from "../../values/errors.ts";
import { shorten } from "../../values/text.ts";
import { DRY_RUN, IMPORT, type ImportInput, reportOf, storedAmong } from "./imports.ts";
import { emptyReport, type SampleIndicator } from "./options.ts";
import { nothingFound, openFile, recordSurvey, surveyFile, withOptions } from "./survey.ts";
import { writeEntries } from "./write-entries.ts";

const SAMPLES_PER_TYPE = 25;

async function openUpload({ store, job }: JobContext<ImportInput>) {
  const { options, fileName } = job.input;
  const blob = await jobFile(store, job);
  if (!blob) throw new Error("The import has no file.");
  return { options, file: await openFile(blobSource(store, blob), await store.directory(), options, fileName) };
}

export const importJob = jobKind({
  type: IMPORT,
  async run(context) {
    const { file, options } = await openUpload(context);
    const report = reportOf(context.job);
    if (report.progress.phase === "reading") {
      const survey = await surveyFile(context, file, report);
      if (survey.total === 0) throw nothingFound(file, survey);
      await recordSurvey(context, file, report, survey);
    }
    const scope = () => creatorScope(context, "Import a file");
    await writeEntries(context, file, report, { scope, source: { id: context.job.id, kind: "import" }, options });
  },
});

function sampleOf(
  line: number,
  { type, value, rating, confidence, description, tags, labels }: IndicatorDraft,
): SampleIndicator {
  const details = {
    description: description && shorten(description, 300),
    tags,
    labels: labels?.map(({ name }) => name),
  };
  return { line, type: type.name, summary: value.summary, rating, confidence, ...details };
}

export const dryRunJob = jobKind({
  type: DRY_RUN,
  async run(context) {
    if (reportOf(context.job).progress.phase !== "reading") return;

    const { file, options } = await openUpload(context);
    const scope = await creatorScope(context, "Preview an import");
    const [report, distinct] = [emptyReport("reading"), new DistinctValues()];
    const sample: SampleIndicator[] = [];
    const survey = await surveyFile(context, file, emptyReport("reading"), async (entries, reject) => {
      const fresh: IndicatorDraft[] = [];
      for (const { line, draft } of entries) {
        if (draft.kind === "group") report.groups++;
        if (draft.kind !== "indicator") continue;
        const refusal = attempt(() => checkNotExcluded(scope, draft));
        if (refusal instanceof Refusal) reject({ line, text: draft.value.summary, reason: refusal.message });
        if (refusal instanceof Refusal || !distinct.add(draft)) continue;
        const count = (report.counts[draft.type.name] ?? 0) + 1;
        report.counts[draft.type.name] = count;
        if (count <= SAMPLES_PER_TYPE) sample.push(sampleOf(line, withOptions(draft, options)));
        fresh.push(draft);
      }
      const stored = fresh.length > 0 ? fresh.filter(await storedAmong(scope, fresh)).length : 0;
      report.updated += stored;
      report.created += fresh.length - stored;
    });
    if (survey.total === 0) throw nothingFound(file, survey);
    if (distinct.isFull)
      survey.notes.push({ text: "Past three million values, a dry run counts repeats too.", count: 1, examples: [] });
    await recordSurvey(context, file, { ...report, sample }, survey, survey.total);
  },
});
