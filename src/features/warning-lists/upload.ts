// A warning list from a file.

import { type Actor, type Caller, requireInstanceAdmin } from "../../core/access/index.ts";
import { blobSource, withStagedBlob } from "../../core/storage/index.ts";
import { readWarningEntries } from "../../formats/warning-list/warning-entries.ts";
import { readWarningList } from "../../formats/warning-list/warning-list.ts";
import type { ByteSource } from "../../io/bytes.ts";
import { invalid } from "../../values/errors.ts";
import { oneOf, parse } from "../../values/fields.ts";
import { WARNING_LIST_TYPES, type WarningListType } from "../../values/warnings/list-types.ts";
import { type Draft, type Saving, saveDraft } from "./save.ts";

export interface FileOptions {
  /** These three overrule what the file says. */
  name?: string;
  description?: string;
  type?: WarningListType;
  /** The name of a list that has no other. */
  fileName?: string;
}

export async function readDraft({ directory }: Actor, source: ByteSource, options: FileOptions): Promise<Draft> {
  const file = await readWarningList(source, directory.setting("maxUploadBytes"));
  const name = options.name ?? (file.name || options.fileName);
  if (!name) throw invalid("The warning list needs a name, since its file gives none.");
  const type = options.type ?? parse(oneOf(WARNING_LIST_TYPES), file.type || "mixed", "The list's type");
  const kind = { type, matchingAttributes: file.matchingAttributes };
  const description = options.description ?? file.description;
  return { name, description, ...kind, ...(await readWarningEntries(kind, file.rows(type))) };
}

export async function addFromFile(actor: Caller, bytes: AsyncIterable<Buffer>, options: FileOptions, saving: Saving) {
  requireInstanceAdmin(actor);
  const { store } = actor;
  const draft = await withStagedBlob(store, bytes, (blob) => readDraft(actor, blobSource(store, blob), options));
  return saveDraft(actor, draft, saving);
}
