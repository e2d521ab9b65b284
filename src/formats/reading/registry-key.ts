import { attempt, Refusal } from "../../values/errors.ts";
import { RegistryKey } from "../../values/indicators/indicator-types.ts";
import { readValueFields } from "../../values/indicators/indicator-value.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import type { Findings } from "./findings.ts";

/** For the formats that give a key and the name of its value apart. */
export function readRegistryKey(found: Findings, line: number, key: string, name = "", type = ""): Recognised[] {
  const fields = { "Key Name": key, "Value Name": name, "Value Type": RegistryKey.slots[2]?.normalise(type) };
  const value = attempt(() => readValueFields(RegistryKey, fields));
  if (!(value instanceof Refusal)) return [{ type: RegistryKey, value }];
  found.reject(line, key, value.message);
  return [];
}
