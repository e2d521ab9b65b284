import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readAddress } from "../../../src/db/postgres/address.ts";

const hostsIn = (text, env = {}) => readAddress(text, env).hosts.map(({ host, port }) => `${host} ${port}`);
const settingsIn = (text, env = {}) => readAddress(text, env).settings;

test.each([
  ["postgres://db.example/intel", ["db.example 5432"]],
  ["postgresql://one:5433,two,[2001:db8::1]:6000/intel", ["one 5433", "two 5432", "2001:db8::1 6000"]],
  ["postgres://%2Frun%2Fpg:5433/intel", ["/run/pg 5433"]],
  ["postgres://ann@/intel?host=/run/pg&port=5433", ["/run/pg 5433"]],
  ["postgres://ignored/intel?host=one,two&port=7000", ["one 7000", "two 7000"]],
  ["host = one,two  port=1,2", ["one 1", "two 2"]],
  ["host=db.example hostaddr=192.0.2.1", ["192.0.2.1 5432"]],
])("the hosts of %s", (text, hosts) => expect(hostsIn(text)).toEqual(hosts));

test("with no host, localhost is tried and then the usual socket", () => {
  expect(hostsIn("postgres:///intel")).toEqual(["localhost 5432", expect.stringMatching(/^\/.* 5432$/)]);
});

test.each([
  ["postgres://ann:p%40ss%2Fword@db/intel", "p@ss/word"],
  ["postgres://ann:p@ss:w#rd@db/intel", "p@ss:w#rd"],
  ["postgres://ann:100% sure+@db/intel", "100% sure+"],
  ["postgres://db/intel?user=ann&password=a@b", "a@b"],
  [String.raw`user=ann dbname=intel password='it\'s a \\ b'`, String.raw`it's a \ b`],
  [String.raw`user=ann password=a\ b=c dbname='intel'`, "a b=c"],
])("the password of %s", (text, password) => {
  expect(settingsIn(text)).toMatchObject({ user: "ann", dbname: "intel", password });
});

test("the address outranks its service, and the service outranks the variables", () => {
  const folder = mkdtempSync(join(tmpdir(), "threatkeep-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const PGSERVICEFILE = join(folder, "services");
  writeFileSync(PGSERVICEFILE, "[other]\nport=1\n\n[intel]\n# port=2\nhost=db\nuser=ann\r\n[last]\nport=3\n");
  const env = { PGSERVICEFILE, PGHOST: "elsewhere", PGUSER: "cy", PGPORT: "5433" };
  expect(settingsIn("service=intel user=bob", env)).toMatchObject({ host: "db", user: "bob", port: "5433" });
  expect(() => readAddress("service=missing", env)).toThrow("does not define its service");
});

test.each([
  ["ssl=true", {}, "require"],
  ["ssl=0", {}, "disable"],
  ["ssl=no-verify", {}, "no-verify"],
  ["sslrootcert=/ca.pem", { PGSSLMODE: "disable" }, "require"],
  ["sslrootcert=/ca.pem", { PGSSLMODE: "verify-full" }, "verify-full"],
  ["sslrootcert=system", {}, "verify-full"],
  ["", { PGSSLMODE: "verify-ca" }, "verify-ca"],
])("%s with %o asks for sslmode=%s", (query, env, sslmode) => {
  expect(settingsIn(`postgres://db/intel?${query}`, env).sslmode).toBe(sslmode);
});

test.each([
  ["mysql://ann:hunter2@db/intel", "must start with postgres://"],
  ["host=db password='hunter2", "must start with postgres://"],
  ["postgres://ann:hunter2/x@db/intel", "percent-encode"],
  ["host=a,b,c port=1,2 password=hunter2", "same length"],
])("%s is refused without showing the password", (text, cause) => {
  expect(() => readAddress(text, {})).toThrow(cause);
  expect(() => readAddress(text, {})).not.toThrow("hunter2");
});
