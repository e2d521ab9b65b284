import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { newServer, preload, tempPath } from "../server.ts";

/** A server with `plansOf(work)`, which gives `{ sql, plan }` for each statement that it sends while `work` runs. */
export async function startPlanningServer() {
  const file = tempPath("plans");
  const server = await (await newServer({ NODE_OPTIONS: preload("record-plans"), PLANS_FILE: file })).start();
  const recorded = () =>
    readFileSync(file, "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  async function plansOf(work) {
    writeFileSync(file, "");
    await work();
    const statements = recorded();
    rmSync(file);
    return statements;
  }
  return Object.assign(server, { plansOf });
}
