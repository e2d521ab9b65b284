// A server whose data is invented, and is deleted when it stops.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SECOND } from "../../values/time.ts";
import { DataFolder } from "../data-folder.ts";
import { serve } from "../serve.ts";
import { startNeighbours } from "./neighbours.ts";
import { tellStory } from "./story.ts";

interface Demo {
  url: string;
  data: string;
  userName: string;
  password: string;
}

const greeting = ({ url, data, userName, password }: Demo) => `
The demo is running at ${url}
Its certificate is self-signed, so the browser warns once.

  User name: ${userName}
  Password:  ${password}

The commands reach it too. In another terminal, try:

  npx threatkeep traffic show payroll.example --data ${JSON.stringify(data)}

All of its data is invented, and is deleted when you stop it with Ctrl+C.
`;

export async function serveDemo({ port = 0, json = false }): Promise<void> {
  // The demo must never write to a real database, or send its invented alerts through a real proxy.
  for (const name of Object.keys(process.env)) if (/^THREATKEEP_|_proxy$/i.test(name)) delete process.env[name];
  process.env.THREATKEEP_LOG_LEVEL = "error";

  const folder = new DataFolder(mkdtempSync(join(tmpdir(), "threatkeep-demo-")));
  process.once("exit", () => rmSync(folder.path, { recursive: true, force: true, maxRetries: 3 }));
  // A terminal that is closed should leave nothing behind either.
  process.once("SIGHUP", () => process.kill(process.pid, "SIGTERM"));

  await serve(folder, { host: "127.0.0.1", port, clientTimeout: 20 * SECOND }, async (url) => {
    if (!json) process.stdout.write("Filling a throwaway store. This takes a few seconds.\n");
    const { userName, password } = await tellStory(folder, await startNeighbours());
    const demo = { url, data: folder.path, userName, password };
    process.stdout.write(json ? `${JSON.stringify(demo)}\n` : greeting(demo));
  });
}
