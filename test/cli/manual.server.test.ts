// The README and the manual, run and read as a newcomer would.
import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { signature } from "../../src/client/index.ts";
import { settingKeys } from "../../src/core/access/settings.ts";
import { serveMirror } from "../support/peers/mirror.ts";
import { hasTool } from "../support/run/tools.ts";
import { command, newServer, tempPath } from "../support/server.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);
const read = (page) => readFileSync(join(root, page), "utf8");
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
const blockWith = (page, text) =>
  [...read(page).matchAll(/```\w+\n(.*?)```/gs)].map(([, code]) => code).find((code) => code.includes(text));

const server = await Object.assign(await newServer(), { data: tempPath("threatkeep-data") }).start();
const cwd = dirname(server.data);
cpSync(join(root, "examples"), join(cwd, "examples"), { recursive: true });
const run = async (program, ...args) =>
  (await promisify(execFile)(program, args, { cwd, env: { PATH: process.env.PATH } })).stdout;
function shell(script) {
  if (/catalog add(?! --base-url)/.test(script)) throw new Error("This example would reach beyond loopback.");
  return run("bash", "-euc", `threatkeep() { node '${command}' "$@"; }; npx() { "$@"; }\n${script}`);
}

test.skipIf(!hasTool("curl"))("the README's first examples add feeds, import, hunt, list and explain", async () => {
  await server.set("feedsAllowPrivate", true);
  const fromMirror = `catalog add --base-url ${(await serveMirror()).url}`;
  await shell(blockWith("README.md", "catalog add").replaceAll("catalog add", fromMirror));
  const output = await shell(blockWith("README.md", "threatkeep import"));
  expect(output).toMatch(/^198\.51\.100\.16\/28$/m);
  expect(output).toMatch(/^203\.0\.113\.7$/m);
  expect(output).not.toMatch(/^(192\.168\.1\.1|192\.0\.2\.44)$/m);
  for (const part of ["Clients  10.1.2.3, 10.1.4.8", "warning list"]) expect(output).toContain(part);
});

test.skipIf(!hasTool("curl") || !hasTool("openssl"))(
  "the signing recipe and its worked example are right",
  async () => {
    expect(JSON.parse(await shell(blockWith("docs/api.md", "openssl dgst"))).status).toBe("Success");
    expect(read("docs/api.md")).toContain(
      signature("example-key", "/v2/indicators/hosts?resultLimit=5", "GET", "1767225600"),
    );
  },
);

test("the examples of administration and of the client run", async () => {
  await shell(blockWith("docs/access.md", "owner add") + blockWith("docs/settings.md", "setting set"));
  const script = blockWith("docs/client.md", "import").replace(
    '"threatkeep"',
    JSON.stringify(join(root, "dist/client/index.js")),
  );
  expect(await run(process.execPath, "--input-type=module", "-e", script)).toMatch(
    /^1 \[\]\n.*parcel\.lure\.example.*404\n$/s,
  );
});

test("every link leads somewhere, and the README leads to every page", () => {
  for (const page of pages) {
    for (const [, file, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      expect(existsSync(join(root, target)), `${page} links to ${target}`).toBe(true);
      if (anchor) expect(anchorsOf(target), `${page} links to a heading of ${target}`).toContain(anchor);
    }
  }
  expect(pages.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test("every command and every setting is on its page", async () => {
  const commands = [...(await server.run("--help")).stdout.matchAll(/^ {2}([a-z][a-z-]+)/gm)].map(([, name]) => name);
  const missingFrom = (text, names) => names.filter((name) => !text.includes(`\`${name}\``));
  expect(missingFrom(read("docs/commands.md"), commands)).toEqual([]);
  expect(commands).toContain("import");
  expect(missingFrom(read("docs/settings.md") + read("docs/limits.md"), settingKeys)).toEqual([]);
});
