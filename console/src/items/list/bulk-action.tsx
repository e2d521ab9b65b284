// Asks the server what an action on a selection would touch, starts it, and tells how it ended.
import { Stack, Text } from "@mantine/core";
import type { BulkAction, BulkActionPreview } from "../../../../src/client/bulk-actions.ts";
import {
  type Deed,
  type ItemSelection,
  outcomeInWords,
  warningsOf,
} from "../../../../src/values/terms/bulk-actions.ts";
import type { Api } from "../../api/client.ts";
import { queryClient } from "../../api/query-client.ts";
import type { Values } from "../../forms/field.ts";
import type { FormRules } from "../../forms/use-form.ts";
import { counted, number } from "../../lib/format.ts";
import { Muted } from "../../ui/Facts.tsx";
import { notifyDone, notifyFailure } from "../../ui/notify.ts";
import { warningOf } from "../access-warnings.tsx";
import { type Kind, shownName } from "../item.ts";

export const isUnderWay = ({ status }: BulkAction) => status === "queued" || status === "running";

const FAILURES_SHOWN = 3;

export function announce(job: BulkAction): void {
  const { kind, failed, failure } = job;
  const reasons = failed.slice(0, FAILURES_SHOWN).map((one) => `${shownName({ ...one, kind })}: ${one.reason}`);
  const words = [outcomeInWords(job), failure ?? [], reasons].flat().join(" ");
  if (failure || job.failedCount > 0) notifyFailure(words);
  else notifyDone(words);
}

function Touched({ kind, deed, preview }: { kind: Kind; deed: Deed; preview: BulkActionPreview }) {
  const { count, countsByType, examples } = preview;
  const types = Object.entries(countsByType).map(([type, count]) => `${number(count)} ${type}`);
  if (count === 0) return <Text role="status">This would change none of them.</Text>;
  return (
    <Stack gap="xs">
      <Text fw={600} role="status">
        This will {deed.action} {counted(count, kind)}
        {types.length > 1 ? `: ${types.join(", ")}.` : "."}
      </Text>
      <div>
        {examples.map((item) => (
          <Text key={item.id} truncate>
            <bdi className={kind === "indicator" ? "value" : undefined}>{shownName({ ...item, kind })}</bdi>
          </Text>
        ))}
        {count > examples.length && <Muted>and {number(count - examples.length)} more</Muted>}
      </div>
      {warningOf(warningsOf(kind, preview))}
    </Stack>
  );
}

/**
 * The `review` and `submit` of a form that acts on a selection. The action reaches only what its review counted. A form
 * with fields goes ahead without a second look if it touches just the rows that were ticked, and nothing beyond them.
 */
export function actionRules(
  api: Api,
  selection: ItemSelection,
  deedFrom: (values: Values) => Deed,
  onStarted: () => void,
): Required<Pick<FormRules, "review" | "submit">> {
  const fingerprints = new Map<string, string>();
  return {
    async review(values) {
      const deed = deedFrom(values);
      const preview = await api.post<BulkActionPreview>("/bulkActions/preview", { ...deed, selection });
      fingerprints.set(JSON.stringify(deed), preview.fingerprint);
      const isAsExpected = preview.count === selection.ids?.length && warningsOf(selection.kind, preview).length === 0;
      if (isAsExpected && Object.keys(values).length > 0) return undefined;
      return <Touched kind={selection.kind} deed={deed} preview={preview} />;
    },
    async submit(values) {
      const deed = deedFrom(values);
      const fingerprint = fingerprints.get(JSON.stringify(deed));
      const job = await api.post<BulkAction>("/bulkActions", { ...deed, selection, fingerprint }).catch((error) => {
        // If other items match by now, the next press must show them first.
        if (error.status === 400) void queryClient.resetQueries({ queryKey: ["review"] });
        throw error;
      });
      if (isUnderWay(job)) queryClient.setQueryData(startedKey(api), job.id);
      else announce(job);
      onStarted();
    },
  };
}

/** Holds the id of the action that was last left running, since that may end before the list of actions is read. */
export const startedKey = (api: Api) => ["started action", api.owner];
