import { Button, FileButton, Text } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";
import { type DragEvent, type ReactNode, useRef, useState } from "react";
import { droppedFiles } from "../lib/dropped-files.ts";

interface Props {
  onFile?(file: File): void;
  /** With this, several files and folders are taken as they are. */
  onFiles?(files: File[]): void;
  /** With this, several files and folders are taken, and it makes one file of them. */
  bundle?(files: File[]): Promise<File>;
  busy?: boolean;
  /** On one line. */
  brief?: boolean;
  children: ReactNode;
}

export function FileDrop({ onFile, onFiles, bundle, busy, brief, children }: Props) {
  const [isOver, setOver] = useState(false);
  const reset = useRef<() => void>(null);
  const takesSeveral = Boolean(bundle ?? onFiles);
  async function take(chosen: File[] | File | null) {
    const files = [chosen ?? []].flat();
    const file = bundle && files.length > 1 ? await bundle(files) : files[0];
    if (file) onFile?.(file);
    if (file) onFiles?.(files);
    // Otherwise choosing the same file again would go unnoticed.
    reset.current?.();
  }
  const hover = (over: boolean) => (event: DragEvent) => {
    event.preventDefault();
    setOver(over);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the button inside does the same by keyboard.
    <div
      className="dropzone"
      data-brief={brief || undefined}
      data-over={isOver || undefined}
      onDragOver={hover(true)}
      onDragLeave={hover(false)}
      onDrop={(event) => {
        hover(false)(event);
        droppedFiles(event.dataTransfer).then(take);
      }}
    >
      <FileButton multiple={takesSeveral} onChange={take} resetRef={reset}>
        {(props) => (
          <Button
            {...props}
            variant="default"
            size={brief ? "xs" : "sm"}
            loading={busy}
            leftSection={<IconUpload size={16} aria-hidden />}
          >
            {takesSeveral ? "Choose files" : "Choose a file"}
          </Button>
        )}
      </FileButton>
      <Text c="dimmed">{children}</Text>
    </div>
  );
}
