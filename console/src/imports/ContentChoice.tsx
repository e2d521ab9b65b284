import { Divider, Group, Stack, Textarea } from "@mantine/core";
import { IconEye } from "@tabler/icons-react";
import { MainButton } from "../ui/buttons.tsx";
import { FileDrop } from "../ui/FileDrop.tsx";
import { Panel } from "../ui/Panel.tsx";

export const PASTED = "Pasted text";

async function zipOf(files: File[]): Promise<File> {
  const { downloadZip } = await import("client-zip");
  return new File(
    [await downloadZip(files).blob()],
    `${files[0]?.name.split("/").at(-1)} and ${files.length - 1} more.zip`,
  );
}

export function ContentChoice({
  text,
  setText,
  choose,
}: {
  text: string;
  setText(text: string): void;
  choose(file: File): void;
}) {
  return (
    <Panel padded>
      <Stack gap="sm" py={4}>
        <FileDrop onFile={choose} bundle={zipOf}>
          or drop files and folders here: PDF, Word, mail, lists, CSV, Excel, STIX, MISP, OpenIOC, rules, or an archive
          of them. The format is detected.
        </FileDrop>
        <Divider label="or" />
        <Textarea
          aria-label="Text to import"
          placeholder="Paste a report, or a value a line. Defanged values are understood."
          autosize
          minRows={8}
          maxRows={20}
          spellCheck={false}
          classNames={{ input: "value" }}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Group justify="end">
          <MainButton icon={IconEye} disabled={!text.trim()} onClick={() => choose(new File([text], PASTED))}>
            Preview
          </MainButton>
        </Group>
      </Stack>
    </Panel>
  );
}
