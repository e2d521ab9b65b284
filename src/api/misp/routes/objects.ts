// Objects, and the samples that are uploaded as objects.
import { createHash } from "node:crypto";
import {
  addObject,
  addReference,
  deleteObject,
  deleteReference,
  editEvent,
  editObject,
  viewObject,
} from "../../../core/misp-events/index.ts";
import type { MispObject } from "../../../formats/misp/writing/shapes.ts";
import { isObject, type JsonObject } from "../../../formats/reading/json-values.ts";
import { invalid, notFound } from "../../../values/errors.ts";
import { fold, quote } from "../../../values/text.ts";
import { notSaved, saving } from "../failures.ts";
import { fieldsIn, optionalText, readFlag, readText } from "../request/parameters.ts";
import { decodeFile, recordsIn, sentObject } from "../request/records.ts";
import { acknowledge, idIn, type MispCall, type MispRoute, readerOf } from "../route.ts";
import { isHard } from "./attributes.ts";
import { findEvent } from "./events.ts";

async function findObject(call: MispCall, id: string): Promise<MispObject> {
  const object = await viewObject(readerOf(call), id, { attachments: true });
  if (!object) throw notFound(`no object ${quote(id)}.`);
  return object;
}

/** The attributes may also stand beside the object, as MISP's own forms send them. */
function objectIn({ body }: MispCall): JsonObject {
  const { Attribute } = fieldsIn(body);
  return sentObject({ ...(Attribute !== undefined && { Attribute }), ...fieldsIn(body, "Object") });
}

/** The same for two objects of one template with the same values. */
function contentOf({ name, Attribute }: JsonObject): string {
  const live = recordsIn("Attribute", Attribute).filter(({ deleted }) => deleted !== true);
  return fold(
    JSON.stringify([name, live.map((one) => JSON.stringify([one.object_relation, one.type, one.value])).sort()]),
  );
}

async function refuseDuplicate(call: MispCall, object: JsonObject): Promise<void> {
  const [{ contents }, content] = [await findEvent(call, idIn(call)), contentOf(object)];
  for await (const stored of contents.Object ?? []) {
    const twin = stored.find((one) => contentOf(one) === content);
    if (twin) throw notSaved("Could not add Object", `Duplicate object found (id: ${twin.id}, uuid: ${twin.uuid}).`);
  }
}

async function add(call: MispCall, object: JsonObject): Promise<MispObject> {
  return saving("Could not add Object", call.origin, () => addObject(readerOf(call), idIn(call), object));
}

/** MISP's template of that name, whose relations these are. */
const FILE_TEMPLATE = {
  name: "file",
  "meta-category": "file",
  description: "A file",
  template_uuid: "688c46fb-5edb-40a3-8273-1af7923e2215",
  template_version: "25",
};

function sampleObject(file: unknown, request: JsonObject): JsonObject {
  if (!isObject(file)) throw invalid("Each of the files must have a filename and data.");
  const [fileName, bytes] = [readText("filename", file.filename), decodeFile(file.data)];
  const [category, comment] = [optionalText("category", request.category), optionalText("comment", request.comment)];
  const [to_ids, distribution] = [
    readFlag("to_ids", request.to_ids),
    optionalText("distribution", request.distribution),
  ];
  const member = (type: string, value: string, more?: JsonObject) => ({
    object_relation: type,
    type,
    value,
    category,
    to_ids,
    ...more,
  });
  const Attribute = [
    member("malware-sample", fileName, { data: file.data, encrypt: true, comment }),
    member("filename", fileName, { to_ids: false }),
    ...["md5", "sha1", "sha256"].map((type) => member(type, createHash(type).update(bytes).digest("hex"))),
    member("size-in-bytes", String(bytes.length), { category: "Other", to_ids: false }),
  ];
  return sentObject({ ...FILE_TEMPLATE, comment, distribution, Attribute });
}

async function uploadSamples(call: MispCall): Promise<object> {
  const request = fieldsIn(call.body);
  const id = idIn(call) || optionalText("event_id", request.event_id);
  if (!id) throw invalid("Name the event that the sample is for, as in /events/upload_sample/7.");
  if (!Array.isArray(request.files) || request.files.length === 0) throw invalid("files must be a list of samples.");
  const objects = request.files.map((file) => sampleObject(file, request));
  const write = () => editEvent(readerOf(call), id, { Object: objects });
  const { header } = await saving("Could not add the samples", call.origin, write);
  return { ...acknowledge(call, "Success, saved all attributes.", header.id), url: `/events/view/${header.id}` };
}

export const objectRoutes: MispRoute[] = [
  { path: "/objects/view/:object", handle: async (call) => ({ Object: await findObject(call, idIn(call)) }) },
  {
    path: "/objects/add/:event",
    action: "Add an object to a MISP event",
    async handle(call) {
      const object = objectIn(call);
      if (readFlag("breakOnDuplicate", call.named.breakOnDuplicate)) await refuseDuplicate(call, object);
      return { Object: await add(call, object) };
    },
  },
  {
    path: "/objects/edit/:object",
    action: "Change an object of a MISP event",
    async handle(call) {
      const write = () => editObject(readerOf(call), idIn(call), objectIn(call));
      return { Object: await saving("Could not edit Object", call.origin, write) };
    },
  },
  {
    path: "/objects/delete/:object",
    action: "Delete an object of a MISP event",
    async handle(call) {
      const write = () => deleteObject(readerOf(call), idIn(call), { hard: isHard(call) });
      await saving("Could not delete Object", call.origin, write);
      return acknowledge(call, "Object deleted");
    },
  },
  {
    path: "/objectReferences/add",
    action: "Add a reference to an object of a MISP event",
    async handle(call) {
      const sent = fieldsIn(call.body, "ObjectReference");
      const id = idIn(call) || optionalText("object_uuid", sent.object_uuid ?? sent.object_id);
      if (!id) throw invalid("Name the object that refers to another, as `object_uuid`.");
      const write = () => addReference(readerOf(call), id, sent);
      return { ObjectReference: await saving("Could not add ObjectReference", call.origin, write) };
    },
  },
  {
    path: "/objectReferences/delete/:reference",
    action: "Delete a reference of an object of a MISP event",
    async handle(call) {
      await deleteReference(readerOf(call), idIn(call), { hard: isHard(call) });
      return acknowledge(call, "ObjectReference deleted");
    },
  },
  { path: "/events/upload_sample/:event", action: "Add samples to a MISP event", handle: uploadSamples },
];
