// TypeScript's incremental build never deletes. This removes what it once made from sources that have moved or gone,
// and the last bundle.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

/** Vite empties the console's folder by itself. */
const NOT_FROM_SRC = [join("dist", "console"), join("dist", ".tsbuildinfo")];

function prune(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const built = join(folder, entry.name);
    if (NOT_FROM_SRC.includes(built)) continue;
    const source = built.replace(/^dist/, "src").replace(/\.(js|d\.ts)$/, ".ts");
    if (!existsSync(source)) rmSync(built, { recursive: true });
    else if (entry.isDirectory()) prune(built);
  }
}

prune("dist");
