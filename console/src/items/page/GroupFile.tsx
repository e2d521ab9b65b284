import { Code, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useAction } from "../../api/hooks.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { bytes } from "../../lib/format.ts";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { DownloadButton } from "../../ui/buttons.tsx";
import { Muted } from "../../ui/Facts.tsx";
import { FileDrop } from "../../ui/FileDrop.tsx";
import { Loaded } from "../../ui/Loaded.tsx";
import { Panel } from "../../ui/Panel.tsx";
import type { Item } from "../item.ts";

const LONGEST_PREVIEW = 20_000;

const extensionOf = (name = "") => name.split(".").at(-1)?.toLowerCase();

function RuleText({ item }: { item: Item }) {
  const { api } = useOwner();
  const text = useQuery({ queryKey: ["rule", item.id], queryFn: () => api.text(`${item.path}/download`) });
  return (
    <Loaded query={text}>
      {(rule) => (
        <Code block mah="24rem" tabIndex={0}>
          {rule.length > LONGEST_PREVIEW
            ? `${rule.slice(0, LONGEST_PREVIEW)}\n… Download the file for the rest.`
            : rule}
        </Code>
      )}
    </Loaded>
  );
}

export function GroupFile({ item }: { item: Item }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const { fileName, fileSize, status, malware } = item.fields;
  const isRule = item.type === "Signature";
  const isStored = isRule || status === "Success";
  // The name that was given to the group beforehand stays, unless it would pass the file off as another kind.
  const nameFor = ({ name }: File) => (!isStored && extensionOf(name) === extensionOf(fileName) ? undefined : name);
  const store = (file: File) => api.put(`${item.path}/upload`, file, { fileName: nameFor(file) });
  const upload = useAction(store, "The file is stored.");
  const replace = (file: File) =>
    dialogs.confirm(
      "Replace the stored file?",
      `${file.name} takes the place of ${fileName}, and is downloaded under its own name. This cannot be undone.`,
      "Replace",
      () => store(file),
    );
  return (
    <Panel
      title="File"
      padded
      actions={
        isStored && (
          <DownloadButton size="xs" href={api.url(`${item.path}/download`)}>
            Download
          </DownloadButton>
        )
      }
    >
      <Stack gap="sm">
        {isRule ? (
          <RuleText item={item} />
        ) : (
          <Text className="prose">
            {fileName} <Muted>· {isStored ? bytes(fileSize ?? 0) : "not uploaded yet"}</Muted>
          </Text>
        )}
        <IfEditor>
          <FileDrop brief={isStored} onFile={isStored ? replace : upload.mutate} busy={upload.isPending}>
            {isStored ? "or drop one here, to replace it." : "or drop it here."}{" "}
            {malware && "Malware must come as a zip with a password."}
          </FileDrop>
        </IfEditor>
      </Stack>
    </Panel>
  );
}
