// What a change to one item would cause beyond it. The server answers as it does for a selection.
import type { BulkActionPreview } from "../../../src/client/bulk-actions.ts";
import type { Deed } from "../../../src/values/terms/bulk-actions.ts";
import type { Api } from "../api/client.ts";
import type { Item } from "./item.ts";

export const effectsOf = (api: Api, { kind, id }: Item, deed: Deed) =>
  api.post<BulkActionPreview>("/bulkActions/preview", { ...deed, selection: { kind, ids: [id] } });
