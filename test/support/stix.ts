// Small STIX objects, and a user's way to import them.
import { json } from "node:stream/consumers";

export const PAST = "2025-01-01T00:00:00.000Z";
export const LATER = "2025-06-01T00:00:00.000Z";

export const stixId = (type, number) => `${type}--00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;

export const stix = (type, number, fields) => ({
  type,
  spec_version: "2.1",
  id: stixId(type, number),
  created: PAST,
  modified: PAST,
  ...fields,
});

export const stixHost = (number, host, fields) =>
  stix("indicator", number, {
    pattern_type: "stix",
    pattern: `[domain-name:value = '${host}']`,
    valid_from: PAST,
    ...fields,
  });

export const stixRelationship = (number, source, relationship_type, target, fields) =>
  stix("relationship", number, { source_ref: source.id, relationship_type, target_ref: target.id, ...fields });

export const AMBER = { object_marking_refs: ["marking-definition--f88d31f6-486f-44da-b317-01333bde0b82"] };
export const RED = { object_marking_refs: ["marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed"] };

export const bundleOf = (objects) => JSON.stringify({ type: "bundle", objects });

export const importObjects = (user, objects, options) => user.client.intake.import(bundleOf(objects), options);

/** The objects of the user's export. */
export const exportObjects = async (user, options) => (await json(await user.client.export(options))).objects ?? [];
