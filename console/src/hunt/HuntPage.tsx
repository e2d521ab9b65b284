import { Alert, Group, Progress, Text } from "@mantine/core";
import { IconX } from "@tabler/icons-react";
import { useEffect, useRef, useState } from "react";
import { messageOf } from "../api/http.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { FileDrop } from "../ui/FileDrop.tsx";
import { Page } from "../ui/Page.tsx";
import { Findings } from "./Findings.tsx";
import type { HuntResult } from "./hunt-files.ts";

type State = { share: number } | { result: HuntResult; names: string[] } | { failure: string };

export function HuntPage() {
  const [state, setState] = useState<State>();
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);
  function stop() {
    running.current?.abort();
    setState(undefined);
  }
  async function start(files: File[]) {
    stop();
    running.current = new AbortController();
    const { signal } = running.current;
    const show = (next: State) => signal.aborted || setState(next);
    show({ share: 0 });
    try {
      const { huntFiles } = await import("./hunt-files.ts");
      const result = await huntFiles(files, signal, (share) => show({ share }));
      show({ result, names: files.map(({ name }) => name) });
    } catch (error) {
      show({ failure: messageOf(error) });
    }
  }
  return (
    <Page
      title="Hunt"
      lead="Checks logs for the indicators of every owner that you can read. They are scanned in this browser, and only values that may be indicators are sent."
    >
      <FileDrop onFiles={start} brief={state !== undefined}>
        or drop logs or folders here, in any text format, plain or gzipped
      </FileDrop>
      {state && "share" in state && (
        <Group gap="sm" wrap="nowrap">
          <Text c="dimmed">{state.share === 0 ? "Fetching the indicators" : "Scanning"}</Text>
          <Progress flex={1} value={100 * state.share} aria-label="Progress of the hunt" />
          <SmallButton icon={IconX} onClick={stop}>
            Stop
          </SmallButton>
        </Group>
      )}
      {state && "failure" in state && (
        <Alert color="red" title="The hunt did not finish">
          {state.failure}
        </Alert>
      )}
      {state && "result" in state && <Findings {...state} />}
    </Page>
  );
}
