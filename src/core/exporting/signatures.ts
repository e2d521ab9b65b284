import { text } from "node:stream/consumers";
import type { VisibleItem } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { tryGroupFile } from "../items/group-files.ts";

/** A Signature's rule is stored as its file. */
export async function signatureText(scope: Scope, group: VisibleItem): Promise<string | undefined> {
  const file = group.type === "Signature" ? await tryGroupFile(scope, group) : undefined;
  return file && text(file.read());
}
