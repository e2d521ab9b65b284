// A value whose type the format states. That type is believed before the value's shape.
import { Address, Cidr, File, Host, type IndicatorType, Url } from "../../../values/indicators/indicator-types.ts";
import type { Recognised } from "../../../values/indicators/recognise.ts";
import type { Findings } from "../findings.ts";

/** Publishers mix these up all the time, and each names a place on the network, so shape chooses among them. */
const NETWORK_TYPES = new Set([Address, Cidr, Host, Url]);

export function readDeclared(found: Findings, line: number, text: string, declared: IndicatorType): Recognised[] {
  if (declared === Url && /^\s*\/(?!\/)/.test(text)) {
    found.note("Skipped paths that have no host.", text);
    return [];
  }
  return found.read(line, text, declared).filter(({ type, value }) => {
    if (type === declared || (NETWORK_TYPES.has(type) && NETWORK_TYPES.has(declared))) return true;
    const wanted = declared === File ? "the hash of a file" : `the type ${declared.name}`;
    found.reject(
      line,
      value.summary,
      `The file gives this as ${wanted}, but it has the form of the type ${type.name}.`,
    );
    return false;
  });
}
