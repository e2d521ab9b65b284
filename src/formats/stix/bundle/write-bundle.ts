// A STIX 2.1 bundle, written as its records arrive, with an object on each line.
import { randomUUID } from "node:crypto";
import { type JsonObject, textOf } from "../../reading/json-values.ts";
import { formatMillis, STIX_VERSION } from "../write-stix2.ts";
import { keptObject } from "./kept-objects.ts";
import { groupObject, holdsMembers, indicatorObject, relationshipObject } from "./own-objects.ts";
import type { ExportRecord } from "./records.ts";

export interface Exporter {
  uuid: string;
  name: string;
}

export function objectOf(record: ExportRecord): JsonObject {
  if (record.kind === "kept") return keptObject(record);
  if (record.kind === "group") return groupObject(record);
  return record.kind === "indicator" ? indicatorObject(record) : relationshipObject(record);
}

function identityOf({ uuid, name }: Exporter) {
  const times = { created: formatMillis(0), modified: formatMillis(0) };
  return {
    type: "identity",
    spec_version: STIX_VERSION,
    id: `identity--${uuid}`,
    ...times,
    name,
    identity_class: "organization",
  };
}

/** STIX allows no empty list. So a report that holds nothing names the exporter, and an empty bundle has no `objects`. */
export async function* writeBundle(chunks: AsyncIterable<ExportRecord[]>, exporter: Exporter): AsyncGenerator<string> {
  const identity = identityOf(exporter);
  let [isEmpty, needsIdentity] = [true, false];
  let opening = `{"type":"bundle","id":"bundle--${randomUUID()}"`;
  for await (const records of chunks) {
    const objects = records.map(objectOf);
    for (const object of objects.filter(({ type, object_refs }) => holdsMembers(textOf(type)) && !object_refs)) {
      object.object_refs = [identity.id];
      needsIdentity = true;
    }
    if (objects.length === 0) continue;
    yield `${opening}${isEmpty ? ',"objects":[' : ","}\n${objects.map((object) => JSON.stringify(object)).join(",\n")}`;
    [isEmpty, opening] = [false, ""];
  }
  yield isEmpty ? `${opening}}\n` : `${needsIdentity ? `,\n${JSON.stringify(identity)}` : ""}\n]}\n`;
}
