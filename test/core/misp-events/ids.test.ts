import { expect, test } from "vitest";
import {
  namedByOwnUuid,
  ownAttributeId,
  ownAttributeUuid,
  ownEventUuid,
  partsOfStandIn,
  spanOf,
  standInId,
} from "../../../src/core/misp-events/ids.ts";
import { isUuid } from "../../../src/values/uuid.ts";

// The start of this UUID overflows when anything is added to it.
const directory = { installation: { indicator_uuid: "ffffffff-ffff-4abc-8def-0123456789ab" } };

test.for([1, 9_999, 10_000, 7_999_999_999])("the ids and UUIDs that are made of the id %i lead back to it", (id) => {
  const [standIn, attributeId] = [standInId(id, spanOf(id)), ownAttributeId(id, 3)];
  expect([Number.isSafeInteger(standIn), partsOfStandIn(standIn)]).toEqual([
    true,
    { sourceId: id, span: Math.floor(id / 10_000) },
  ]);
  const uuids = [
    ownEventUuid(directory, id),
    ownEventUuid(directory, standIn),
    ownAttributeUuid(directory, attributeId, id),
    ownAttributeUuid(directory, attributeId, standIn),
  ];
  expect(new Set(uuids.filter(isUuid)).size).toBe(4);
  expect(uuids.map((uuid) => namedByOwnUuid(directory, uuid))).toEqual([
    { eventId: id },
    { eventId: standIn },
    { attributeId },
    { attributeId },
  ]);
});

test("another server's UUID names nothing here", () => {
  expect(namedByOwnUuid(directory, "ffffffff-ffff-4abc-8dee-000000000007")).toEqual({});
});
