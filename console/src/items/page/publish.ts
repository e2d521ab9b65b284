import type { Publication } from "../../../../src/api/threatconnect/schema/index.ts";
import { useList } from "../../api/hooks.ts";
import type { Label } from "../../api/types.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { filled } from "../../forms/field.ts";
import { saveFile } from "../../lib/export.ts";
import { counted } from "../../lib/format.ts";
import { useOwner } from "../../session/owner.tsx";
import { useSession } from "../../session/session.tsx";
import { notifyDone } from "../../ui/notify.ts";
import type { Item } from "../item.ts";

/** Copies a group and what is linked to it into a community, or into a file. */
export function usePublish(group: Item) {
  const { api, id } = useOwner();
  const dialogs = useDialogs();
  const communities = useSession().owners.filter(
    (owner) => owner.type === "Community" && owner.role !== "reader" && owner.id !== id,
  );
  const labels = useList<Label>("/securityLabels", {}, { enabled: group.kind === "group" }).data?.rows ?? [];
  return () =>
    dialogs.form("Publish this group", {
      lead: "The groups and indicators that are linked to it are published with it. Private indicators are left out.",
      fields: [
        {
          name: "targetOwner",
          label: "Community",
          kind: "select",
          options: communities.map(({ name }) => name),
          placeholder: "None: download it as a file",
        },
        {
          name: "securityLabelList",
          label: "Leave out what is labelled",
          kind: "selectMany",
          options: labels.map(({ name }) => name),
        },
        { name: "excludeUnlabeled", label: "Leave out what has no label", kind: "switch" },
      ],
      initial: { securityLabelList: ["TLP:AMBER+STRICT", "TLP:RED"] },
      action: "Publish",
      async submit(values) {
        const { id, groupCount, indicatorCount } = await api.post<Publication>(`${group.path}/publish`, filled(values));
        if (!values.targetOwner)
          saveFile(`publication-${id}.json`, await api.text(`${group.path}/publish/${id}/download`));
        notifyDone(`Published ${counted(groupCount, "group")} and ${counted(indicatorCount, "indicator")}.`);
      },
    });
}
