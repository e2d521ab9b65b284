import { Alert, Stack, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { ListPreview, ListRemoval } from "../../../src/client/lists.ts";
import { defang } from "../../../src/values/indicators/defang.ts";
import { capital, counted, number } from "../lib/format.ts";
import { RehearsalWarning } from "../traffic/Rehearsal.tsx";

const Notice = ({ title, isLoss, children }: { title: string; isLoss: boolean; children: ReactNode }) => (
  <Alert color={isLoss ? "yellow" : "gray"} title={title} icon={<IconAlertTriangle size={18} aria-hidden />} p="sm">
    <Stack gap={2} className="prose">
      {children}
    </Stack>
  </Alert>
);

const entries = (count: number) => counted(count, "entry", "entries");

/** What a form's `review` shows of a change that takes something off the block lists. */
export function lossesNotice(removals: readonly ListRemoval[] = []): ReactNode {
  if (removals.length === 0) return undefined;
  const hasManyOwners = new Set(removals.map(({ ownerName }) => ownerName)).size > 1;
  return (
    <Notice title={`This shrinks ${counted(removals.length, "block list")}`} isLoss>
      {removals.map(({ list, ownerName, count, remaining }) => (
        <Text key={`${ownerName}/${list}`} inherit>
          <b>{list}</b>
          {hasManyOwners && ` of ${ownerName}`}
          {remaining === 0
            ? ` loses ${entries(count)}, and will be empty.`
            : ` loses ${entries(count)}, wholly or in part, and will hold ${number(remaining)}.`}
        </Text>
      ))}
    </Notice>
  );
}

const EXAMPLES_EACH = 3;

/** What a form's `review` shows of a change of a list's settings. */
export function previewNotice(preview: ListPreview): ReactNode {
  const { added, removed, changed, trafficCount = 0 } = preview;
  if (added + removed + changed + trafficCount === 0) return undefined;
  return (
    <>
      {added + removed + changed > 0 && <Changes {...preview} />}
      <RehearsalWarning {...preview} />
    </>
  );
}

function Changes({ added, removed, changed, size, examples }: ListPreview) {
  const cut = changed > 0 ? `, and cuts ${counted(changed, "block")} differently` : "";
  const shown = ["removed", "changed", "added"].flatMap((action) =>
    examples.filter((example) => example.action === action).slice(0, EXAMPLES_EACH),
  );
  return (
    <Notice title={`This adds ${entries(added)} and removes ${number(removed)}${cut}`} isLoss={removed + changed > 0}>
      <Text inherit>{size === 0 ? "The list will be empty." : `The list will hold ${number(size)}.`} For example:</Text>
      {shown.map(({ action, type, value, reason }) => (
        <Text key={type + value} size="xs">
          {capital(action)}: <bdi className="value">{defang(type, value)}</bdi>
          {reason && ` (${reason})`}
        </Text>
      ))}
    </Notice>
  );
}
