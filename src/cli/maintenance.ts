// The work of the commands that open the database themselves, rather than call the server.

import { createReadStream, existsSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { connectStore, isUpToDate, type Store } from "../core/storage/index.ts";
import { type BackupSummary, backUp, CHECKS, examine, openBackup, recount, restore } from "../core/upkeep/index.ts";
import { administratorKey, auditRestore, recoverKey } from "../features/accounts/index.ts";
import { findWarnings, forOperator } from "../features/health/index.ts";
import { startsLikeBackup } from "../formats/backup/backup-file.ts";
import { type ByteSource, collect } from "../io/bytes.ts";
import { readAhead } from "../io/read-ahead.ts";
import { messageOf } from "../values/errors.ts";
import { ownCertificate } from "./certificate.ts";
import type { DataFolder } from "./data-folder.ts";
import { saveWhole } from "./save-file.ts";

export { openBackup };

const DEFAULT_URL = "https://127.0.0.1:8443";

export function fileSource(file: string): ByteSource {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new Error(`Cannot read ${file}: it ${stats ? "is not a regular file" : "does not exist"}.`);
  return {
    size: stats.size,
    async *read(start = 0, end = stats.size) {
      if (end > start) yield* createReadStream(file, { start, end: end - 1, highWaterMark: 256 * 1024 });
    },
  };
}

/** Opens an existing database without migrating it, because an older server may still be using it. */
async function withDatabase<T>(folder: DataFolder, work: (store: Store, secret: string) => Promise<T>): Promise<T> {
  if (!folder.database.url && !folder.hasSqlite) {
    throw new Error(`There is no database in ${folder.path}. Give --data, or set THREATKEEP_DATABASE_URL.`);
  }
  const secret = folder.existingSecret();
  if (!secret) throw new Error(`There is no secret.key in ${folder.path}. Give --data, or set THREATKEEP_SECRET.`);
  const store = await connectStore(folder.database, secret);
  return work(store, secret).finally(() => store.close());
}

const withStore = <T>(folder: DataFolder, work: (store: Store) => Promise<T>) =>
  withDatabase(folder, async (store) => {
    if (!(await isUpToDate(store))) {
      throw new Error('The database is empty, or from an older release. Run "threatkeep serve" once first.');
    }

    return work(store);
  });

async function checkReplaceable(file: string, folder: DataFolder): Promise<void> {
  if (!existsSync(file)) return;
  if (!statSync(file).isFile()) throw new Error(`${file} is not a regular file. Give a file's name, or - for a pipe.`);
  const isOurs = existsSync(folder.path) && dirname(realpathSync(file)) === realpathSync(folder.path);
  if (isOurs && !startsLikeBackup(await collect(fileSource(file).read(0, 64)))) {
    throw new Error(`${file} belongs to the installation. Choose another name for the backup.`);
  }
}

/** The file "-" is standard output. */
export async function backUpTo(file: string, folder: DataFolder): Promise<BackupSummary> {
  if (file !== "-") await checkReplaceable(file, folder);
  // On SQLite's own disk, a lack of room for what waits also keeps the log from growing.
  const waitingRoom = folder.database.url ? tmpdir() : folder.path;
  const onStall = (error: unknown) =>
    folder.database.warn(
      `Cannot keep the backup in ${waitingRoom} until it is read: ${messageOf(error)}. The database stays open until then.`,
    );
  function save(source: AsyncIterable<Buffer>): Promise<void> {
    const bytes = readAhead(source, waitingRoom, onStall);
    return file === "-" ? pipeline(bytes, process.stdout, { end: false }) : saveWhole(file, bytes);
  }
  return withDatabase(folder, (store, secret) =>
    backUp(store, { secret, tls: folder.read("tls.pem"), administrator: folder.admin()?.userName }, save),
  );
}

export async function restoreFrom(file: string, folder: DataFolder): Promise<BackupSummary & { engine: string }> {
  const backup = await openBackup(fileSource(file));
  const { secret, tls, administrator, takenAt } = backup.header;
  const present = folder.existingSecret();
  if (present && present !== secret) {
    throw new Error(
      present === process.env.THREATKEEP_SECRET?.trim()
        ? "THREATKEEP_SECRET is not the key of this backup. Unset it: the backup contains its own key."
        : `${folder.path} holds another installation's key, and a restore never overwrites data. Give an empty folder.`,
    );
  }
  folder.create();
  const store = await connectStore({ ...folder.database, exclusive: true }, secret);
  try {
    const summary = await restore(store, backup, async (directory) => {
      if (!present) folder.write("secret.key", `${secret}\n`);
      if (tls) folder.write("tls.pem", tls, { keepExisting: true });
      const { caFile } = await ownCertificate(folder);
      folder.writeAdmin({
        url: DEFAULT_URL,
        caFile,
        ...folder.lastAccess(),
        ...administratorKey(directory, administrator),
      });
    });
    await auditRestore(store, takenAt);
    return { ...summary, engine: store.engineName };
  } finally {
    await store.close();
  }
}

export const checkUp = (folder: DataFolder, repair: boolean) =>
  withStore(folder, async (store) => {
    let findings = await examine(store);
    const recounted = repair && findings.some(({ check }) => check === "counters");
    if (recounted) {
      await recount(store);
      findings = await examine(store);
    }
    const warnings = findings.some(({ check }) => check === "database")
      ? []
      : forOperator(await findWarnings(store), await store.directory());
    return { ok: findings.length === 0, checks: CHECKS, findings, recounted, warnings };
  });

/** Gives an instance administrator a new key, and puts it in admin.json. */
export const recover = (folder: DataFolder, userName?: string) =>
  withStore(folder, async (store) => {
    const known = folder.admin();
    const name = userName ?? administratorKey(await store.directory(), known?.userName).userName;
    folder.create();
    const access = known ?? folder.lastAccess() ?? { url: DEFAULT_URL, caFile: (await ownCertificate(folder)).caFile };
    const credentials = { ...access, ...(await recoverKey(store, name)) };
    folder.writeAdmin(credentials);
    return credentials;
  });
