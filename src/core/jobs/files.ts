// The file that a job works on.

import type { JobRow } from "../../db/tables.ts";
import { attachBlob, dropBlob, findBlob, replaceContent, type StoredBlob } from "../storage/blobs.ts";
import { engineOf, type Transaction, unseal } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";

type Holder = Pick<JobRow, "id">;

export const jobFile = (store: Store, { id }: Holder) => findBlob(engineOf(store).reads, { job_id: id });

/** Makes a staged blob the job's file, in place of any that it had. */
export const attachJobFile = (tx: Transaction, { id }: Holder, blob: StoredBlob) =>
  attachBlob(unseal(tx), blob, { job_id: id });

/** Stores the job's file from content that is in memory already. */
export const writeJobFile = (tx: Transaction, { id }: Holder, content: Buffer) =>
  replaceContent(unseal(tx), { job_id: id }, content);

export const dropJobFile = (tx: Transaction, { id }: Holder) => dropBlob(unseal(tx), { job_id: id });
