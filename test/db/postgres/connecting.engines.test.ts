// Each address is given to psql too, which must agree on whether it works.
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { generate } from "selfsigned";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { connectEngine } from "../../../src/db/open.ts";
import { freePort } from "../../support/peers/network.ts";
import { startRelay } from "../../support/peers/relay.ts";
import { afterFile } from "../../support/run/after-file.ts";
import { findPostgres, startCluster } from "../../support/run/postgres.ts";
import { engine, Server, tempFile } from "../../support/server.ts";

const certificateFor = (name) =>
  generate([{ name: "commonName", value: name }], {
    keyType: "ec",
    algorithm: "sha256",
    extensions: [{ name: "subjectAltName", altNames: [{ type: 2, value: name }] }],
  });

async function open(url) {
  const warnings = [];
  const opened = await connectEngine({ url, folder: "", warn: (warning) => warnings.push(warning) });
  onTestFinished(() => opened.close());
  return { opened, warnings };
}

const usesTls = async (db) =>
  (await sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`.execute(db)).rows[0].ssl;

const psqlTakes = (address) => spawnSync(join(findPostgres(), "psql"), ["-Xwc", "select", address]).status === 0;

describe.runIf(engine === "postgres")("addresses", async () => {
  if (engine !== "postgres") return test("need PostgreSQL");
  const [own, other] = [await certificateFor("localhost"), await certificateFor("other.example")];
  const cluster = await startCluster({
    files: {
      "server.crt": own.cert,
      "server.key": own.private,
      "postgresql.auto.conf": "ssl = on\n",
      "pg_hba.conf": "local all all trust\nhostssl all ann all scram-sha-256\nhost all postgres all trust\n",
    },
  });
  afterFile(cluster.remove);
  await new Server({ env: { THREATKEEP_DATABASE_URL: cluster.url } }).sql("create user ann password 'a b@c'");
  const [ca, wrongCa] = [tempFile("ca.pem", own.cert), tempFile("wrong.pem", other.cert)];
  const [plain, named, dead] = [inject("postgresUrl"), cluster.url.replace("127.0.0.1", "localhost"), await freePort()];
  const pairs = `port=${cluster.port} dbname=postgres`;
  const passfile = tempFile("pgpass", "*:*:*:ann:a b@c\n");
  chmodSync(passfile, 0o600);

  test.each([
    ["no sslmode", cluster.url, true],
    ["no sslmode and no TLS", plain, false],
    ["disable", `${cluster.url}?sslmode=disable`, false],
    ["prefer with no TLS", `${plain}?sslmode=prefer`, false, "is not encrypted"],
    ["allow with no TLS", `${plain}?sslmode=allow`, false, "is not encrypted"],
    ["require, self-signed", `${named}?sslmode=require`, true, "could not be verified"],
    ["ssl=true", `${named}?ssl=true`, true, "could not be verified"],
    ["require with its authority", `${named}?sslmode=require&sslrootcert=${ca}`, true],
    ["verify-ca under another name", `${cluster.url}?sslmode=verify-ca&sslrootcert=${ca}`, true, "another name"],
    ["verify-full", `${named}?sslmode=verify-full&sslrootcert=${ca}`, true],
    [
      "hostaddr",
      `host=localhost hostaddr=127.0.0.1 ${pairs} user=postgres sslmode=verify-full sslrootcert=${ca}`,
      true,
    ],
    ["pairs with a password", `host=127.0.0.1 ${pairs} user=ann password='a b@c'`, true],
    [
      "channel binding",
      `host=localhost ${pairs} user=ann password='a b@c' channel_binding=require sslrootcert=${ca}`,
      true,
    ],
    ["a socket", `host=${cluster.socketFolder} ${pairs} user=postgres sslmode=require`, false],
    ["a socket in a URL", cluster.url.replace("127.0.0.1", encodeURIComponent(cluster.socketFolder)), false],
    ["a dead host first", `${cluster.url.replace("@", `@127.0.0.1:${dead},`)}?target_session_attrs=read-write`, true],
    ["a keyword with no effect", `${plain}?keepalives_count=3`, false, "keepalives_count has no effect"],
    ["a password file", `host=127.0.0.1 ${pairs} user=ann passfile=${passfile}`, true],
  ])("%s works", async (_name, address, isEncrypted, warning) => {
    onTestFinished(() => void delete process.env.PGPASSFILE);
    expect(psqlTakes(address)).toBe(true);
    const { opened, warnings } = await open(address);
    expect([await usesTls(opened.reads), await usesTls(opened.scans)]).toEqual([isEncrypted, isEncrypted]);
    expect(warnings).toEqual(warning ? [expect.stringContaining(warning)] : []);
  });

  test.each([
    ["require with no TLS", `${plain}?sslmode=require`, "does not support SSL"],
    ["require with another authority", `${named}?sslmode=require&sslrootcert=${wrongCa}`, "self-signed"],
    ["verify-ca with no authority", `${named}?sslmode=verify-ca`, "self-signed"],
    ["verify-ca with another authority", `${named}?sslmode=verify-ca&sslrootcert=${wrongCa}`, "self-signed"],
    ["verify-full under another name", `${cluster.url}?sslmode=verify-full&sslrootcert=${ca}`, "does not match"],
    ["a misspelt sslmode", `${named}?sslmode=verify_full`, "self-signed"],
    ["channel binding with no proof", `${named}?sslmode=require&channel_binding=require`, "self-signed"],
    ["a primary for a standby", `${plain}?target_session_attrs=standby`, "it is not standby"],
    ["a wrong password", `host=127.0.0.1 ${pairs} user=ann password=wrong`, "password authentication failed"],
    ["a dead host", `host=127.0.0.1 port=${dead}`, "ECONNREFUSED"],
  ])("%s is refused", async (_name, address, cause) => {
    expect(psqlTakes(address)).toBe(false);
    await expect(open(address)).rejects.toThrow(cause);
  });

  test.each(["sslmode=no-verify", "sslmode=require&uselibpqcompat=true"])("%s gives no warning", async (query) => {
    const { opened, warnings } = await open(`${cluster.url}?${query}`);
    expect([await usesTls(opened.reads), warnings]).toEqual([true, []]);
  });

  test("a host that has proved who it is cannot fall back to less", async () => {
    const relay = await startRelay(named);
    const { opened } = await open(`${relay.url}?sslmode=prefer&sslrootcert=${ca}`);
    relay.target = Number(new URL(plain).port);
    await expect(usesTls(opened.scans)).rejects.toThrow("does not support SSL");
  });

  test("a host that never answers is passed over", async () => {
    const relay = Object.assign(await startRelay(plain), { silenceAt: /^/ });
    const { opened } = await open(`${plain.replace("@", `@127.0.0.1:${relay.port},`)}?connect_timeout=2`);
    expect(await usesTls(opened.reads)).toBe(false);
  });
});
