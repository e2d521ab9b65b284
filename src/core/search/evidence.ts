// Shows where a result has the words. It reads the item's texts through the gate, and never the index.
import { setImmediate as nextTurn } from "node:timers/promises";
import { groupBy } from "../../values/items.ts";
import type { Phrase } from "../../values/words/query.ts";
import { type Snippet, snippetOf } from "../../values/words/snippet.ts";
import type { VisibleItem } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { attributesOf } from "../metadata/attributes.ts";
import { unseal } from "../storage/database.ts";
import { ALIAS, DESCRIPTION, FILE, MAX_SEARCHED_LENGTH, NAME, namesOf, type SearchedText, textsOf } from "./texts.ts";

export interface Evidence {
  snippet: Snippet;
  /** Where the snippet is from: the name, an alias, the file, or an attribute's type or a field. */
  place: string;
}

async function fileTextOf(scope: Scope, { id }: VisibleItem): Promise<string> {
  const row = await unseal(scope)
    .db.selectFrom("blob")
    .innerJoin("search_file", (join) => join.on("search_file.item_id", "=", id).onRef("blob_id", "=", "blob.id"))
    .select("content")
    .where("blob.item_id", "=", id)
    .executeTakeFirst();
  return row?.content ?? "";
}

async function evidenceIn(
  scope: Scope,
  item: VisibleItem,
  texts: readonly SearchedText[],
  phrases: readonly Phrase[],
): Promise<Evidence> {
  const from = (place: string, text: string) => ({
    place,
    snippet: snippetOf(text.slice(0, MAX_SEARCHED_LENGTH), phrases),
  });
  let best: Evidence | undefined;
  /** Keeps the text if it is the best so far, and tells whether it has every phrase. */
  const consider = (place: string, text: string) => {
    const evidence = from(place, text);
    if (evidence.snippet.score > (best?.snippet.score ?? 0)) best = evidence;
    return evidence.snippet.score === phrases.length;
  };
  const inName = from(NAME, item.name);
  const isShown =
    consider(ALIAS, namesOf(item).slice(1).join(", ")) || texts.some(({ place, text }) => consider(place, text));
  if (!isShown && inName.snippet.score < phrases.length) consider(FILE, await fileTextOf(scope, item));
  // A result shows its name anyway, so the start of its description tells more.
  const description = texts.find(({ place }) => place === DESCRIPTION);
  return best ?? (description ? from(DESCRIPTION, description.text) : inName);
}

export async function evidenceOf<Found extends { item: VisibleItem; scope: Scope }>(
  found: readonly Found[],
  phrases: readonly Phrase[],
): Promise<(Found & Evidence)[]> {
  const evidence = new Map<Found, Evidence>();
  for (const [scope, own] of groupBy(found, (one) => one.scope)) {
    const attributes = await attributesOf(
      scope,
      own.map(({ item }) => item),
    );
    for (const one of own) {
      const texts = textsOf(one.item, attributes.get(one.item.id));
      evidence.set(one, await evidenceIn(scope, one.item, texts, phrases));
      if (evidence.size % 50 === 0) await nextTurn();
    }
  }
  return found.map((one) => ({ ...one, ...(evidence.get(one) as Evidence) }));
}
