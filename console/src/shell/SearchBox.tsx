import { Kbd, TextInput } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { type ClipboardEvent, useRef, useState } from "react";
import { useSearch } from "../lookup/search-text.ts";

export function SearchBox() {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [, search] = useSearch();
  const focus = () => input.current?.focus();
  // Some keyboards have the slash on a shifted key.
  useHotkeys([
    ["/", focus],
    ["shift+/", focus],
  ]);
  function run(wanted: string) {
    setText("");
    input.current?.blur();
    search(wanted);
  }
  /** A one-line box would join the lines. */
  function onPaste(event: ClipboardEvent) {
    const pasted = event.clipboardData.getData("text").trim();
    if (!/[\r\n]/.test(pasted)) return;
    event.preventDefault();
    run(pasted);
  }
  return (
    <search>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          run(text);
        }}
      >
        <TextInput
          ref={input}
          type="search"
          aria-label="Search"
          placeholder="Search by any word, or paste indicators"
          variant="filled"
          autoComplete="off"
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onPaste={onPaste}
          leftSection={<IconSearch size={16} aria-hidden />}
          rightSection={
            !text && (
              <Kbd size="xs" aria-hidden>
                /
              </Kbd>
            )
          }
          rightSectionPointerEvents="none"
        />
      </form>
    </search>
  );
}
