import { Select, type SelectProps, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconFilter } from "@tabler/icons-react";
import { useState } from "react";

interface TextFilterProps {
  label: string;
  value?: string;
  onChange(value: string): void;
}

/** Reports what is typed after a pause, and follows a value that changes elsewhere. */
export function TextFilter({ label, value = "", onChange }: TextFilterProps) {
  const [draft, setDraft] = useState({ from: value, text: value, sent: value });
  if (draft.from !== value) setDraft({ from: value, text: value === draft.sent ? draft.text : value, sent: value });
  const report = useDebouncedCallback((text: string) => {
    setDraft((old) => ({ ...old, sent: text }));
    onChange(text);
  }, 250);
  return (
    <TextInput
      aria-label={label}
      placeholder={label}
      flex="1 1 12rem"
      maw="22rem"
      spellCheck={false}
      leftSection={<IconFilter size={15} aria-hidden />}
      value={draft.text}
      onChange={({ target: { value: text } }) => {
        setDraft({ ...draft, text });
        report(text);
      }}
    />
  );
}

/** The look of a choice in a row of filters. */
export const choiceFilter = (label: string, value: string | undefined, onChange: (value?: string) => void) =>
  ({
    "aria-label": label,
    placeholder: label,
    value: value ?? null,
    onChange: (picked) => onChange(picked ?? undefined),
    w: value ? "10rem" : `${label.length * 0.45 + 3.6}rem`,
    clearable: true,
    clearButtonProps: { "aria-label": `Clear the ${label.toLowerCase()} filter` },
    comboboxProps: { width: 220, position: "bottom-start" },
  }) satisfies SelectProps;

export const ChoiceFilter = (props: {
  label: string;
  value?: string;
  options: SelectProps["data"];
  onChange(value?: string): void;
}) => <Select {...choiceFilter(props.label, props.value, props.onChange)} data={props.options} />;
