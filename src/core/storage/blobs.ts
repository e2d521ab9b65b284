// Files are kept in the database, in chunks, so that a backup is whole and any node can serve them.

import { type ExpressionBuilder, sql } from "kysely";
import type { Connection, Engine } from "../../db/engine.ts";
import { newId, type Writer } from "../../db/rows.ts";
import type { Tables } from "../../db/tables.ts";
import type { ByteSource } from "../../io/bytes.ts";
import { invalid } from "../../values/errors.ts";
import { HOUR } from "../../values/time.ts";
import { markIdsDue } from "../search/due.ts";
import { type Database, engineOf } from "./database.ts";

export const CHUNK_BYTES = 1024 * 1024;

export interface StoredBlob {
  id: number;
  size: number;
}

type Holder = { item_id: number } | { job_id: number };

async function* inChunks(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let [chunk, filled] = [Buffer.allocUnsafe(CHUNK_BYTES), 0];
  for await (const part of bytes) {
    for (let at = 0; at < part.length; ) {
      const copied = part.copy(chunk, filled, at);
      [at, filled] = [at + copied, filled + copied];
      if (filled < CHUNK_BYTES) continue;
      yield chunk;
      [chunk, filled] = [Buffer.allocUnsafe(CHUNK_BYTES), 0];
    }
  }
  if (filled > 0) yield Buffer.from(chunk.subarray(0, filled));
}

async function createBlob(writer: Writer, size: number, holder?: Holder): Promise<number> {
  const id = await newId(writer);
  await writer.db
    .insertInto("blob")
    .values({ id, size, touched_at: Date.now(), ...holder })
    .execute();
  return id;
}

/**
 * Stores an upload a chunk at a time, with no lock held in between, and gives it to `use`. It belongs to nothing until
 * a write calls `attachBlob`, and is dropped if no write has done so by the time `use` ends.
 */
export async function withStagedBlob<T>(
  store: Database,
  bytes: AsyncIterable<Buffer>,
  use: (blob: StoredBlob) => Promise<T>,
): Promise<T> {
  const engine = engineOf(store);
  const id = await engine.transaction((db) => createBlob({ engine, db }, 0));
  try {
    let size = 0;
    for await (const chunk of inChunks(bytes)) {
      const position = size / CHUNK_BYTES;
      size += chunk.length;
      await engine.transaction(async (db) => {
        await db.insertInto("blob_chunk").values({ blob_id: id, position, bytes: chunk }).execute();
        await db.updateTable("blob").set({ size, touched_at: Date.now() }).where("id", "=", id).execute();
      });
    }
    return await use({ id, size });
  } finally {
    // If even this fails, the upkeep job drops it.
    await engine.transaction((db) => unattached(db).where("id", "=", id).execute()).catch(() => {});
  }
}

/** Stores the bytes in one commit and drops them again, to learn whether there is room. */
export async function tryWriting(engine: Engine, bytes: Buffer): Promise<void> {
  const id = await engine.transaction(async (db) => {
    const blob_id = await createBlob({ engine, db }, bytes.length);
    await db.insertInto("blob_chunk").values({ blob_id, position: 0, bytes }).execute();
    return blob_id;
  });
  await engine.transaction((db) => unattached(db).where("id", "=", id).execute());
}

const unattached = (db: Connection) => db.deleteFrom("blob").where("item_id", "is", null).where("job_id", "is", null);

/** Drops what a crash left behind in the middle of an upload. */
export async function dropAbandonedBlobs(store: Database): Promise<void> {
  await engineOf(store).transaction((db) =>
    unattached(db)
      .where("touched_at", "<", Date.now() - HOUR)
      .execute(),
  );
}

const heldBy = (holder: Holder) => (eb: ExpressionBuilder<Tables, "blob">) => eb.and(holder);

export async function dropBlob(writer: Writer, holder: Holder): Promise<void> {
  await writer.db.deleteFrom("blob").where(heldBy(holder)).execute();
  // Every change of an item's file starts here.
  if ("item_id" in holder) await markIdsDue(writer, [holder.item_id]);
}

/** Makes a staged blob the file of an item or job, in place of any that it had. */
export async function attachBlob(writer: Writer, blob: StoredBlob, holder: Holder): Promise<void> {
  await dropBlob(writer, holder);
  const { numUpdatedRows } = await writer.db
    .updateTable("blob")
    .set(holder)
    .where("id", "=", blob.id)
    .executeTakeFirst();
  if (numUpdatedRows === 0n) throw invalid("The upload stalled for too long and was dropped. Send it again.");
}

/** Stores content that is in memory already, as part of the write that it belongs to. */
export async function replaceContent(writer: Writer, holder: Holder, content: Buffer): Promise<void> {
  await dropBlob(writer, holder);
  const blob_id = await createBlob(writer, content.length, holder);
  for (let position = 0; position * CHUNK_BYTES < content.length; position++) {
    const bytes = Buffer.from(content.subarray(position * CHUNK_BYTES, (position + 1) * CHUNK_BYTES));
    await writer.db.insertInto("blob_chunk").values({ blob_id, position, bytes }).execute();
  }
}

export async function copyContent(writer: Writer, blob: StoredBlob, holder: Holder): Promise<void> {
  await dropBlob(writer, holder);
  const id = await createBlob(writer, blob.size, holder);
  await sql`insert into blob_chunk select cast(${id} as bigint), position, bytes from blob_chunk where blob_id = ${blob.id}`.execute(
    writer.db,
  );
}

/** Features never call this: they get the file of a visible item, or that of a job. */
export const findBlob = (db: Connection, holder: Holder): Promise<StoredBlob | undefined> =>
  db.selectFrom("blob").select(["id", "size"]).where(heldBy(holder)).executeTakeFirst();

export function blobSource(store: Database, { id, size }: StoredBlob): ByteSource {
  let last: { position: number; bytes: Buffer } | undefined;
  return {
    size,
    async *read(start = 0, end = size) {
      for (let at = start; at < Math.min(end, size); ) {
        const position = Math.floor(at / CHUNK_BYTES);
        // The last chunk is kept, because zip readers ask for many small ranges in a row.
        if (last?.position !== position) {
          last = await engineOf(store)
            .reads.selectFrom("blob_chunk")
            .select(["position", "bytes"])
            .where("blob_id", "=", id)
            .where("position", "=", position)
            .executeTakeFirst();
        }
        if (!last) throw new Error("The file was replaced or deleted while it was being read.");
        const part = last.bytes.subarray(at - position * CHUNK_BYTES, end - position * CHUNK_BYTES);
        at += part.length;
        yield part;
      }
    },
  };
}
