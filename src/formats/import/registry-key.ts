import { attempt, Refusal } from "../../model/errors.ts";
import { RegistryKey } from "../../model/indicator-types.ts";
import { readValueFields } from "../../model/indicator-value.ts";
import type { Findings } from "./findings.ts";
import type { Recognised } from "./recognise.ts";

/** For the formats that give a key and the name of its value apart. */
export function readRegistryKey(found: Findings, line: number, key: string, name = "", type = ""): Recognised[] {
  const fields = { "Key Name": key, "Value Name": name, "Value Type": RegistryKey.slots[2]?.normalise(type) };
  const value = attempt(() => readValueFields(RegistryKey, fields));
  if (!(value instanceof Refusal)) return [{ type: RegistryKey, value }];
  found.reject(line, key, value.message);
  return [];
}
