import type { ExportRecord } from "../../formats/stix/bundle/records.ts";
import { inSnapshot, type Scope } from "../access/scope.ts";
import { keptObjects } from "./kept.ts";
import { ownRelationships } from "./links.ts";
import { ownItems } from "./own.ts";
import { portraitsOf } from "./portraits.ts";
import type { ExportSelection } from "./selection.ts";

/**
 * The kept objects, and then objects of our own for whatever those do not tell. Each chunk is read from one state of
 * the owner, so that a label which is added meanwhile is not missed, and no connection is held while the reader waits.
 */
export async function* exportRecords(outer: Scope, selection: ExportSelection): AsyncGenerator<ExportRecord[]> {
  const { isChosen } = selection;
  for await (const refs of selection.refs())
    yield await inSnapshot(outer, (scope) => keptObjects(scope, refs, selection));
  for await (const ids of selection.itemIds()) {
    yield await inSnapshot(outer, async (scope) => {
      const portraits = [...(await portraitsOf(scope, ids)).values()];
      const items = await ownItems(
        scope,
        portraits.filter(({ needsOwnObject }) => needsOwnObject),
        isChosen,
      );
      return [
        ...items,
        ...(await ownRelationships(
          scope,
          portraits.map(({ item }) => item),
          isChosen,
        )),
      ];
    });
  }
}
