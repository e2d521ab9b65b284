// Our own groups come back to us, in an old export or from a partner, under the ids that the export gave them.
import { stixTypeOf } from "../../formats/stix/bundle/own-objects.ts";
import { idIn } from "../../formats/stix/indicator.ts";
import type { FileRecord } from "../../values/drafts.ts";
import { itemsWithIds } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";

/** All that names a group by its XID in a record. */
function namesIn(record: FileRecord): { xid: string }[] {
  if (record.kind === "retraction") return [];
  if (record.kind === "misp") return [record.event];
  const targets = (record.kind === "original" ? record.gives : record.links) ?? [];
  const names = targets.filter((target) => "xid" in target);
  return record.kind === "group" ? [record, ...names] : names;
}

/** Makes the records name the stored groups that such ids stand for, so that an import does not double them. */
export async function recogniseOwnGroups(scope: Scope, records: readonly FileRecord[]): Promise<void> {
  const base = scope.directory.installation.indicator_uuid;
  const echoes = records.flatMap(namesIn).flatMap((name) => {
    const [type, uuid] = name.xid.split(/--|(?<=^misp):/);
    const id = uuid && idIn(base, uuid);
    return id ? { name, type, id } : [];
  });
  if (echoes.length === 0) return;
  const items = await itemsWithIds(scope, [...new Set(echoes.map(({ id }) => id))]);
  const groups = new Map(items.filter(({ kind }) => kind === "group").map((group) => [group.id, group]));
  for (const { name, type, id } of echoes) {
    const group = groups.get(id);
    if (group?.xid && (type === "misp" ? group.type === "Event" : stixTypeOf(group) === type)) name.xid = group.xid;
  }
}
