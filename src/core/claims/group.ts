// What a group's draft does to its row.
import type { GroupDraft } from "../../values/drafts.ts";
import { invalid } from "../../values/errors.ts";
import { given } from "../../values/fields.ts";
import { fieldsOf, packFields } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { blankItem } from "../items/item-writes.ts";
import type { Entry } from "./entry.ts";
import { keysOf, type WorkingSet } from "./working-set.ts";

export function checkGroup({ type, xid, fields }: GroupDraft, [match]: Entry[]): void {
  if (match && match.row.type !== type.name) {
    throw invalid(`The XID ${quote(xid)} belongs to a group of the type ${match.row.type}, not ${type.name}.`);
  }
  const stored = match ? fieldsOf(match.row) : {};
  if ((fields.malware ?? stored.malware) && !(fields.password ?? stored.password)) {
    throw invalid("password is required when malware is true: that of the zip file.");
  }
  if (fields.malware && stored.content === "plain") {
    throw invalid("malware cannot be true while the stored file is not a password-protected zip. Upload one first.");
  }
}

export function addGroup(set: WorkingSet, draft: GroupDraft): Entry {
  const row = blankItem(set.tx, 0, "group", draft.type.name, draft.name);
  row.xid = draft.xid;
  row.fields = packFields({ ...draft.type.defaults });
  return set.add(row, keysOf(draft));
}

export function applyGroup({ tx }: WorkingSet, entry: Entry, draft: GroupDraft): void {
  const { fileText, password, ...fields } = given(draft.fields);
  const stored = fieldsOf(entry.row);
  if (typeof password === "string") fields.password = password && tx.store.secrets.seal(password);
  // The size of a stored file is measured, not told.
  if (stored.content) delete fields.fileSize;
  if (draft.type.name === "Document" && typeof fields.fileName === "string") {
    fields.fileType = /\.([^./\\]+)$/.exec(fields.fileName)?.[1]?.toUpperCase();
  }
  if (typeof fileText === "string") entry.content = fileText;
  entry.row.name = draft.name;
  entry.row.fields = packFields({ ...stored, ...fields });
}
