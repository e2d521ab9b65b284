// The file of a document, report or signature.

import type { ByteSource } from "../../io/bytes.ts";
import { requireEncryptedZip } from "../../io/zip.ts";
import { invalid, Refusal } from "../../values/errors.ts";
import { fieldsOf } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { groupTypeNamed } from "../../values/types/group-types.ts";
import { findItem, type VisibleItem } from "../access/read-gate.ts";
import { requireRole, type Scope } from "../access/scope.ts";
import { coreWrite, note } from "../access/write-gate.ts";
import { setFields } from "../claims/drafts/by-person.ts";
import { editClaims } from "../claims/edit.ts";
import { attachBlob, blobSource, findBlob, withStagedBlob } from "../storage/blobs.ts";
import { unseal } from "../storage/database.ts";
import { updateGroup } from "./groups.ts";

export async function tryGroupFile(scope: Scope, group: VisibleItem): Promise<ByteSource | undefined> {
  const blob = await findBlob(unseal(scope).db, { item_id: group.id });
  return blob && blobSource(scope.store, blob);
}

async function checkMayStore(scope: Scope, group: VisibleItem, mayReplace: boolean): Promise<void> {
  if (mayReplace || !(await findBlob(unseal(scope).db, { item_id: group.id }))) return;
  // The refusal is a 401 because the tcex SDK's batch upload tries again with PUT after that status, and no other.
  throw new Refusal(
    "roleTooLow",
    `${quote(group.name)} has a file already. To replace it, use PUT or add updateIfExists=true.`,
  );
}

/** Why the content is not a password-protected zip, if it is not. */
async function zipFault(content: ByteSource): Promise<string | undefined> {
  try {
    await requireEncryptedZip(content);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

export function requireDocumentStorage(scope: Scope): void {
  if (scope.directory.setting("documentStorageEnabled", scope.owner)) return;
  throw new Refusal(
    "switchedOff",
    `Uploads are off for ${quote(scope.owner.name)}: its setting documentStorageEnabled is false.`,
  );
}

/**
 * Stores the file of a group that an import made. This does not count as a person's work on the group, so an undo still
 * removes the group and its file.
 */
export const storeOriginal = (scope: Scope, group: VisibleItem, bytes: AsyncIterable<Buffer>) =>
  withStagedBlob(scope.store, bytes, (blob) =>
    coreWrite(scope, async (tx) => {
      await attachBlob(tx, blob, { item_id: (await findItem(tx, { kind: "group", id: group.id })).id });
      note(tx, `${blob.size} bytes`, group.level);
    }),
  );

/** The old file stays until the new one is whole and accepted. */
export async function uploadGroupFile(
  scope: Scope,
  found: VisibleItem,
  bytes: AsyncIterable<Buffer>,
  mayReplace: boolean,
  fileName?: string,
): Promise<void> {
  requireRole(scope, "editor");
  requireDocumentStorage(scope);
  await checkMayStore(scope, found, mayReplace);
  await withStagedBlob(scope.store, bytes, async (blob) => {
    // Every file is checked, since the group may be marked as malware later, or during this upload.
    const fault = await zipFault(blobSource(scope.store, blob));
    await coreWrite(scope, async (tx) => {
      const group = await findItem(tx, { kind: "group", id: found.id });
      const fields = fieldsOf(group);
      await checkMayStore(tx, group, mayReplace);
      if (fields.malware && fault) throw invalid(fault);
      await attachBlob(tx, blob, { item_id: group.id });
      const facts =
        "fileSize" in groupTypeNamed(group.type).fields
          ? {
              fileSize: blob.size,
              status: "Success",
              content: fault ? "plain" : "encryptedZip",
            }
          : { fileText: true };
      if (fileName) await updateGroup(tx, groupTypeNamed(group.type), { kind: "group", id: group.id }, { fileName });
      note(tx, `${blob.size} bytes`);
      await editClaims(tx, { id: group.id }, (editor) => {
        setFields(editor, facts);
        editor.entry.changed = true;
      });
    });
  });
}
