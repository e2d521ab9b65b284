// A throwaway PostgreSQL cluster for one test run.
import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { freePort } from "../peers/network.ts";

const DEBIAN = "/usr/lib/postgresql";

/** The folder that holds initdb and pg_ctl, if there is one. */
export function findPostgres() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [
    ...versions.map((version) => join(DEBIAN, version, "bin")),
    ...(process.env.PATH ?? "").split(delimiter),
  ];
  return folders.find((folder) => ["initdb", "pg_ctl", "postgres"].every((name) => existsSync(join(folder, name))));
}

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  if (process.getuid?.() !== 0) return undefined;
  const idOf = (flag) => Number(execFileSync("id", [flag, "nobody"]).toString());
  return { uid: idOf("-u"), gid: idOf("-g") };
}

/** `files` are written into the data folder, by name. With `standbyOf`, it is a replica that follows that cluster. */
export async function startCluster({ files = {}, standbyOf = undefined } = {}) {
  const [binaries, user, port] = [findPostgres(), unprivileged(), await freePort()];
  const folder = mkdtempSync(join(tmpdir(), "threatkeep-postgres-"));
  const data = join(folder, "data");
  if (user) chownSync(folder, user.uid, user.gid);
  const run = (name, ...args) =>
    execFileSync(join(binaries, name), ["-D", data, ...args], { ...user, cwd: folder, stdio: "pipe" });
  // Tests kill processes but never the machine, so what the operating system has cached is safe enough.
  const settings = `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1 -c max_connections=200 -c fsync=off`;
  const start = () => run("pg_ctl", "-w", "-l", join(folder, "log"), "-o", settings, "start");
  const stop = (mode = "immediate") => run("pg_ctl", "-w", "-m", mode, "stop");
  function write(name, content) {
    writeFileSync(join(data, name), content, { mode: 0o600 });
    if (user) chownSync(join(data, name), user.uid, user.gid);
  }
  if (standbyOf) run("pg_basebackup", "-d", standbyOf.url, "--write-recovery-conf", "--checkpoint=fast", "--no-sync");
  else run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync");
  for (const [name, content] of Object.entries(files)) write(name, content);
  start();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    ...{ port, socketFolder: folder, start, stop, write },
    promote: () => run("pg_ctl", "-w", "promote"),
    remove() {
      if (existsSync(join(data, "postmaster.pid"))) stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Vitest's global set-up. */
export default async function setup(project) {
  const cluster = await startCluster();
  project.provide("postgresUrl", cluster.url);
  return cluster.remove;
}
