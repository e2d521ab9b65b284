// A feed says its tags, its label and its type again at every run, so it must follow a rename or it would undo it.
// Call these in the rename's write.
import type { AdminTx, Tx } from "../../core/access/index.ts";
import { tables } from "../../core/storage/index.ts";
import { fold, sameName } from "../../values/text.ts";
import type { ImportOptions } from "../imports/index.ts";
import { optionsOf } from "./feeds.ts";

type Rewrite = (options: ImportOptions) => ImportOptions;

/** Without an `ownerId`, the feeds of every owner are rewritten. */
async function rewriteFeeds(tx: Tx | AdminTx, ownerId: number | undefined, rewrite: Rewrite): Promise<void> {
  const all = tables(tx).selectFrom("feed").selectAll();
  for (const feed of await (ownerId === undefined ? all : all.where("owner_id", "=", ownerId)).execute()) {
    const options = JSON.stringify({ ...optionsOf(feed), ...rewrite(optionsOf(feed)) });
    if (options !== feed.options)
      await tables(tx).updateTable("feed").set({ options }).where("id", "=", feed.id).execute();
  }
}

const replacing = (old: string, name: string) => (one: string) => (sameName(one, old) ? name : one);

export function renameTagInFeeds(tx: Tx, old: string, name: string): Promise<void> {
  const renamed = replacing(old, name);
  return rewriteFeeds(tx, tx.owner.id, ({ tag, renamedTags = [] }) => {
    const successors = new Map([[fold(old), name]]);
    for (const [key, successor] of renamedTags) successors.set(key, renamed(successor));
    // A tag that has got its first name back needs no entry.
    return { tag: tag?.map(renamed), renamedTags: [...successors].filter(([key, one]) => key !== fold(one)) };
  });
}

export const renameLabelInFeeds = (tx: Tx, old: string, name: string) =>
  rewriteFeeds(tx, tx.owner.id, ({ label }) => ({ label: label && replacing(old, name)(label) }));

export const removeLabelFromFeeds = (tx: Tx, name: string) =>
  rewriteFeeds(tx, tx.owner.id, ({ label }) => (label && sameName(label, name) ? { label: undefined } : {}));

export const renameTypeInFeeds = (tx: AdminTx, old: string, name: string) =>
  rewriteFeeds(tx, undefined, ({ type }) => ({ type: type && replacing(old, name)(type) }));
