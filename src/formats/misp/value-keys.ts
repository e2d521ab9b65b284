// The keys, as in the index of indicators, by which a MISP value is found and by which a text can give an indicator away.
import { storable } from "../../io/text.ts";
import { Asn, RegistryKey } from "../../values/indicators/indicator-types.ts";
import { DEFAULT_MAX_VALUE_LENGTH, keyOf } from "../../values/indicators/indicator-value.ts";
import { refang } from "../../values/indicators/normalise.ts";
import { type Recognised, recognise } from "../../values/indicators/recognise.ts";

/** The indicator that the text is, if it is one. */
export function canonicalValue(text: string): Recognised | undefined {
  if (text.length > DEFAULT_MAX_VALUE_LENGTH) return undefined;
  return recognise(text, /^HK(EY_|[A-Z]+\\)/i.test(text) ? RegistryKey : /^\d{1,10}$/.test(text) ? Asn : undefined);
}

const canonicalKeys = (text: string) => canonicalValue(text)?.value.keys ?? [];

export function keysOfValue(value: string): string[] {
  const text = storable(value).trim();
  return text ? [...new Set([keyOf(text), keyOf(text, true), ...canonicalKeys(text)])] : [];
}

export const mayMentionValues = (text: string) => /\w[.:@]\S|[.\])}]\w|[\da-f]{32}/i.test(text);

const SHAPES = [
  /[a-z][a-z\d+.-]{1,15}:\/\/[^\s"'<>`]{1,2000}/gi,
  /[\w.+-]{1,64}@[\p{L}\d.-]{1,253}/gu,
  /(?<![\p{L}\d_.-])[\p{L}\d_-]{1,63}(?:\.[\p{L}\d_-]{1,63}){1,30}/gu,
  /(?<![\w:.])[\da-f:.]{3,45}(?:\/\d{1,3})?/gi,
  /(?<![\da-f])[\da-f]{32,64}(?![\da-f])/gi,
];

/** The keys of the addresses, hosts, URLs and hashes that stand anywhere in the text, defanged or not. */
export function keysMentionedIn(text: string): string[] {
  if (!mayMentionValues(text)) return [];
  const plain = refang(text);
  const words = new Set(SHAPES.flatMap((shape) => plain.match(shape) ?? []));
  const candidates = [...words].filter((word) => /[.:]/.test(word) || word.length >= 32);
  return [...new Set(candidates.flatMap((word) => canonicalKeys(word.replace(/[.,;:)\]]+$/, ""))))];
}
