// Node.js spends half of a start on finding and loading a thousand small modules. This joins them into a few files, and
// points the command and the workers at those. The modules that TypeScript built stay, for the client and the tests.
import { readdirSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { build } from "vite";

const SOURCE = resolve("src");
const workers = readdirSync(SOURCE, { recursive: true }).filter((path) => /(^|[/\\-])worker\.ts$/.test(path));
const entries = ["cli/program.ts", ...workers];

/** These look for files of their own at run time. */
const UNBUNDLED = ["better-sqlite3", "pg", "pino", "pdfkit", "fontkit", "linebreak"];

const isOurs = (path) => path?.startsWith(SOURCE);

/** A library that is loaded only when it is needed costs nothing at the start. */
const leaveLazyLibraries = {
  name: "leave-lazy-libraries",
  enforce: "pre",
  resolveId: (id, importer, { kind }) =>
    kind === "dynamic-import" && isOurs(importer) && !id.startsWith(".") ? { id, external: true } : null,
};

/** A module finds its neighbours from its own address, so it keeps the one that it has outside the bundle. */
const keepAddresses = {
  name: "keep-addresses",
  transform(code, path) {
    if (!isOurs(path) || !code.includes("import.meta.url")) return null;
    return code.replaceAll("import.meta.url", `ADDRESS_OF(${JSON.stringify(relative(SOURCE, path))})`);
  },
  renderChunk: (code, chunk) =>
    code.replace(/ADDRESS_OF\((".+?")\)/g, (_, path) => {
      const built = relative(dirname(chunk.fileName), JSON.parse(path).replace(/\.ts$/, ".js"));
      return `new URL(${JSON.stringify(built)}, import.meta.url).href`;
    }),
};

await build({
  configFile: false,
  logLevel: "warn",
  plugins: [leaveLazyLibraries, keepAddresses],
  ssr: { noExternal: true, external: UNBUNDLED },
  build: {
    ssr: true,
    target: "node20",
    emptyOutDir: false,
    license: { fileName: "bundle/THIRD-PARTY-LICENSES.md" },
    rolldownOptions: {
      input: Object.fromEntries(entries.map((path) => [path.replace(/\.ts$/, ""), join(SOURCE, path)])),
      output: { chunkFileNames: "bundle/[name]-[hash].js" },
    },
  },
});
