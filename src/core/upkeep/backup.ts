// A backup is a header and then every row. Its rows are those of the schema that it was taken
// from: a restore builds that schema, fills it, and only then applies the later migrations.

import { dumpTables, loadTables, type TablePage } from "../../db/dump.ts";
import type { Connection } from "../../db/engine.ts";
import { SCHEMA_VERSION, schemaVersion } from "../../db/migrate.ts";
import { decodeBackup, encodeBackup, verifyBackup } from "../../formats/backup/backup-file.ts";
import type { ByteSource } from "../../io/bytes.ts";
import { invalid } from "../../values/errors.ts";
import { formatSeconds } from "../../values/time.ts";
import { type Directory, loadDirectory } from "../access/directory.ts";
import { markAllDue } from "../search/due.ts";
import { engineOf } from "../storage/database.ts";
import { Secrets } from "../storage/secrets.ts";
import { requireKey, type Store } from "../storage/store.ts";

/** What a restore needs from outside the database. */
export interface FolderSecrets {
  secret: string;
  /** The server's own certificate and its key, which clients have been told to trust. */
  tls?: string;
  /** The user whose key was in admin.json. */
  administrator?: string;
}

export interface BackupHeader extends FolderSecrets {
  schema: number;
  takenAt: string;
  lastId: number;
}

export interface BackupSummary {
  takenAt: string;
  /** By table. */
  rows: Record<string, number>;
}

async function* counted(pages: AsyncIterable<TablePage>, rows: BackupSummary["rows"]): AsyncGenerator<TablePage> {
  for await (const page of pages) {
    rows[page.table] = (rows[page.table] ?? 0) + page.rows.length;
    yield page;
  }
}

const isInstalled = async (db: Connection) => (await db.selectFrom("installation").select("id").execute()).length > 0;

/**
 * Gives `save` the bytes of a snapshot of the database, while other writes go on. It writes nothing to the database.
 * The snapshot holds back the database's own clean-up, so it ends when the last row is read, even if `save` goes on.
 */
export async function backUp(
  store: Store,
  folderSecrets: FolderSecrets,
  save: (bytes: AsyncIterable<Buffer>) => Promise<void>,
): Promise<BackupSummary> {
  const engine = engineOf(store);
  const summary = { takenAt: formatSeconds(Date.now()), rows: {} };
  let saving: Promise<void> | undefined;
  await engine.snapshot(async (db) => {
    const schema = await schemaVersion(engine, db);
    if (schema === 0 || !(await isInstalled(db))) throw invalid("The database is empty: there is nothing to back up.");
    await requireKey(db, new Secrets(folderSecrets.secret));
    const header: BackupHeader = {
      schema,
      takenAt: summary.takenAt,
      lastId: await engine.lastId(db),
      ...folderSecrets,
    };
    await new Promise<void>((endSnapshot, fail) => {
      async function* values() {
        yield header;
        yield* counted(dumpTables(engine, db, schema), summary.rows);
        endSnapshot();
      }
      saving = save(encodeBackup(values()));
      saving.catch(fail);
    });
  });
  await saving;
  return summary;
}

export interface Backup {
  header: BackupHeader;
  pages(): AsyncIterable<TablePage>;
}

/** Checks the whole file, and touches no database. */
export async function openBackup(source: ByteSource): Promise<Backup> {
  await verifyBackup(source);
  const values = decodeBackup(source);
  const header = (await values.next()).value as BackupHeader;
  await values.return(undefined);
  if (header.schema > SCHEMA_VERSION) {
    throw invalid(
      `The backup is from a newer release (schema ${header.schema}; this one knows ${SCHEMA_VERSION}). Upgrade threatkeep.`,
    );
  }
  return {
    header,
    async *pages() {
      const lines = decodeBackup(source);
      await lines.next();
      yield* lines as AsyncGenerator<TablePage>;
    },
  };
}

/**
 * Fills an empty database, in one transaction. `keep` saves the folder's secrets before the commit, so
 * that no crash can leave data whose key is missing.
 */
export function restore(
  store: Store,
  { header, pages }: Backup,
  keep: (directory: Directory) => Promise<void>,
): Promise<BackupSummary> {
  const engine = engineOf(store);
  return engine.transaction(async (db) => {
    await engine.migrate(db, header.schema);
    if ((await isInstalled(db)) || (await schemaVersion(engine, db)) > header.schema) {
      throw invalid("The database is not empty, and a restore never overwrites data. Restore into a new one.");
    }
    const summary = { takenAt: header.takenAt, rows: {} };
    await loadTables(engine, db, counted(pages(), summary.rows));
    await engine.setLastId(db, header.lastId);
    await engine.migrate(db, SCHEMA_VERSION);
    await markAllDue({ engine, db });
    // The leases were held by nodes of the old installation.
    await db.updateTable("job").set({ lease: null, lease_until: null }).where("lease", "is not", null).execute();
    await keep(await loadDirectory(db, new Secrets(header.secret)));
    return summary;
  });
}
