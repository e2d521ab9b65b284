import { TextInput, type TextInputProps } from "@mantine/core";
import { useState } from "react";
import { textOf, type Value } from "./field.ts";
import { readNumber, readSize, writeSize } from "./numbers.ts";

type Props = Omit<TextInputProps, "value" | "onChange"> & {
  isSize: boolean;
  value: Value;
  /** Gets the text itself while that is not a number. */
  onChange(value: Value): void;
};

/** Every key stays as it was typed. An input that drops what it does not expect turns 2,5 into 25. */
export function NumberField({ isSize, value, onChange, ...rest }: Props) {
  const read = (text: string) => (isSize ? readSize(text) : readNumber(text)) ?? text.trim();
  const [typed, setTyped] = useState<string>();
  const written = isSize && typeof value === "number" ? writeSize(value) : textOf(value);
  return (
    <TextInput
      {...rest}
      inputMode={isSize ? undefined : "decimal"}
      autoComplete="off"
      value={typed !== undefined && read(typed) === value ? typed : written}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(read(target.value));
      }}
    />
  );
}
