import { Button, FileButton, Text } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";
import { type DragEvent, type ReactNode, useRef, useState } from "react";

interface Props {
  onFile(file: File): void;
  busy?: boolean;
  /** On one line. */
  brief?: boolean;
  children: ReactNode;
}

export function FileDrop({ onFile, busy, brief, children }: Props) {
  const [isOver, setOver] = useState(false);
  const reset = useRef<() => void>(null);
  function take(file?: File | null) {
    if (file) onFile(file);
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
        take(event.dataTransfer.files[0]);
      }}
    >
      <FileButton onChange={take} resetRef={reset}>
        {(props) => (
          <Button
            {...props}
            variant="default"
            size={brief ? "xs" : "sm"}
            loading={busy}
            leftSection={<IconUpload size={16} aria-hidden />}
          >
            Choose a file
          </Button>
        )}
      </FileButton>
      <Text c="dimmed">{children}</Text>
    </div>
  );
}
