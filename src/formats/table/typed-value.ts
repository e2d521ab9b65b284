import { isDefanged, type Recognised, recogniseUnannounced } from "../../values/indicators/recognise.ts";
import type { Findings } from "../reading/findings.ts";
import { OTHER, typeMeantBy } from "../reading/type-names.ts";

/** Reads a value that comes with the name of its type, such as `ip-dst`, or `filename|md5` for a pair. */
export function readTypedValue(found: Findings, line: number, typeName: string, text: string): Recognised[] {
  const names = text.includes("|") ? typeName.split("|") : [];
  if (names.length === 2) {
    const [first = "", second = ""] = names;
    // A file name may hold a bar, and so may the data of a registry value.
    const cut = first === "filename" ? text.lastIndexOf("|") : text.indexOf("|");
    const halves: [string, string][] = [
      [first, text.slice(0, cut)],
      [second, text.slice(cut + 1)],
    ];
    const readable = halves.filter(([name]) => (typeMeantBy(name) ?? OTHER) !== OTHER);
    if (readable.length === 0) found.skipType(typeName, text);
    return readable.flatMap(([name, half]) => readTypedValue(found, line, name, half));
  }
  const meant = found.options.types.find(typeName) ?? typeMeantBy(typeName);
  if (meant && meant !== OTHER) return found.read(line, text, meant);
  if (!meant && found.options.type) return found.read(line, text, found.options.type);
  // Defanging accuses a value of any kind, except a file's name or a remark.
  const isAccused = isDefanged(text) && !/file|attach|desc|ref|note|comment|victim|target/i.test(typeName);
  const byShape = meant && !isAccused ? undefined : recogniseUnannounced(text);
  if (!byShape) found.skipType(typeName, text);
  return byShape ? [byShape] : [];
}
