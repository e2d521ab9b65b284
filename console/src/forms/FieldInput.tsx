import { ColorInput, MultiSelect, PasswordInput, Select, Switch, TagsInput, Textarea, TextInput } from "@mantine/core";
import type { ChangeEvent } from "react";
import { type Field, listOf, textOf, type Value } from "./field.ts";
import { NumberField } from "./NumberField.tsx";
import { LabelSelect, PeopleSelect, TagsField } from "./pickers.tsx";

interface Props {
  field: Field;
  value: Value;
  onChange(value: Value): void;
  error?: string;
  focused?: boolean;
  /** Set when the label is shown elsewhere. */
  bare?: boolean;
}

export function FieldInput({ field, value, onChange, error, focused, bare }: Props) {
  const { name, label, hint, required, placeholder, autoComplete = "off", options = [] } = field;
  const naming = bare
    ? { "aria-label": label }
    : { label: field.kind === "time" ? `${label} (UTC)` : label, description: hint };
  const common = {
    ...naming,
    name,
    required,
    withAsterisk: false,
    error,
    errorProps: { role: "alert", className: "prose" },
    placeholder,
    autoFocus: focused,
    "data-autofocus": focused || undefined,
  };
  const typed = {
    ...common,
    autoComplete,
    value: textOf(value),
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => onChange(event.target.value),
  };
  const one = {
    ...common,
    value: textOf(value) || null,
    onChange: (picked: string | null) => onChange(picked ?? ""),
    allowDeselect: !required,
  };
  const many = { ...common, required: required && listOf(value).length === 0, value: listOf(value), onChange };
  switch (field.kind) {
    case "password":
      return <PasswordInput {...typed} visibilityToggleButtonProps={{ "aria-label": "Show what is typed" }} />;
    case "prose":
      return <Textarea {...typed} autosize minRows={3} maxRows={16} />;
    case "code":
      return (
        <Textarea {...typed} autosize minRows={3} maxRows={16} spellCheck={false} classNames={{ input: "value" }} />
      );
    case "number":
    case "bytes":
      return <NumberField {...common} isSize={field.kind === "bytes"} value={value} onChange={onChange} />;
    case "time":
      return (
        <TextInput
          {...typed}
          type="datetime-local"
          value={textOf(value).slice(0, 16)}
          onChange={({ target }) => onChange(target.value && `${target.value}:00Z`)}
        />
      );
    case "switch":
      return (
        <Switch
          {...naming}
          error={error}
          checked={value === true}
          onChange={({ target }) => onChange(target.checked)}
        />
      );
    case "color":
      return <ColorInput {...common} value={textOf(value)} onChange={onChange} withEyeDropper={false} />;
    case "select":
      return <Select {...one} data={options} />;
    case "selectMany":
      return <MultiSelect {...many} data={options} searchable />;
    case "tags":
      return <TagsField {...many} />;
    case "words":
      return <TagsInput {...many} splitChars={[]} />;
    case "label":
      return <LabelSelect {...one} />;
    case "people":
      return <PeopleSelect {...many} />;
    default:
      return <TextInput {...typed} spellCheck={false} />;
  }
}
