// A team's first week, done with the commands that the team would use.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Client } from "../../client/index.ts";
import { DAY } from "../../values/time.ts";
import type { DataFolder } from "../data-folder.ts";
import { actorBundle, incidentReport, knownScanners, ownServices, partnerEvent, proxyLog } from "./files.ts";
import type { Neighbours } from "./neighbours.ts";

const COMMAND = fileURLToPath(new URL("../main.js", import.meta.url));
const SAMPLE = fileURLToPath(new URL("../../../examples/indicators.csv", import.meta.url));
const [USER, COMMUNITY] = ["analyst", "Finance ISAC"];

/** Gives the incident's id. These have no commands of their own. */
async function recordIncident(client: Client): Promise<number> {
  const { id } = await client
    .groups("incidents")
    .create({ name: "A false invoice in finance", status: "Open", eventDate: new Date().toISOString() });
  const incident = client.groups("incidents").item(id);
  for (const host of ["invoice-portal.example", "lantern-updates.example"])
    await incident.link(client.indicators("hosts").item(host));

  const victim = await client.victims().create({ name: "The finance team", org: "Example Corporation" });
  const assets = `/v2/victims/${victim.id}/victimAssets/emailAddresses`;
  await client.request("POST", assets, { body: { address: "invoices@corporation.example" } });
  await incident.link(client.victims().item(victim.id));

  const dueDate = new Date(Date.now() + 2 * DAY).toISOString();
  const task = await client.tasks().create({ name: "Reimage 10.1.2.41", dueDate, assignee: [{ userName: USER }] });
  await client.tasks().item(task.id).link(incident);
  return id;
}

async function countReportedMail(client: Client): Promise<void> {
  const body = {
    name: "Reported mail",
    description: "Messages that staff reported",
    dataType: "Sum",
    interval: "Daily",
    keyedValues: false,
  };
  const { customMetricConfig } = await client.data<{ customMetricConfig: { id: number } }>(
    "POST",
    "/v2/customMetrics",
    { body },
  );
  for (const [daysAgo, value] of [14, 31, 9, 4, 6, 3, 5].entries()) {
    const date = new Date(Date.now() - daysAgo * DAY).toISOString();
    await client.request("POST", `/v2/customMetrics/${customMetricConfig.id}/data`, { body: { date, value } });
  }
}

/** Fills the running server of the folder, and gives the console's user. */
export async function tellStory(folder: DataFolder, neighbours: Neighbours) {
  async function run(...words: string[]) {
    const { stdout } = await promisify(execFile)(process.execPath, [
      COMMAND,
      ...words,
      "--data",
      folder.path,
      "--json",
    ]);
    return JSON.parse(stdout);
  }
  function file(name: string, text: string): string {
    folder.write(name, text);
    return folder.file(name);
  }
  const client = Client.fromFile(folder.adminFile);
  const organization = ["--org", client.credentials.owner ?? ""];

  const user = await run("user", "add", USER, ...organization, "--role", "admin", "--instance-admin", "--console");
  await run("setting", "set", "feedsAllowPrivate", "true");
  await run("warninglist", "add", file("services.txt", ownServices()), "--name", "Our own services");
  await run("exclusion", "add", "Host", "corporation.example", "--subdomains");
  await run("ageing", "defaults");
  await run("channel", "add", "SOC chat", neighbours.webhook);
  await run("watch", "add", "Our address range", "--filters", "within=198.51.100.128/28");

  await run("import", SAMPLE, "--source", "Night shift", "--reliability", "B");
  await run("import", file("paper-heron.json", actorBundle()), "--source", "Example Vendor");
  await run("import", file("false-invoice.md", incidentReport()), "--report");
  await run(
    "import",
    file("auditors.txt", knownScanners()),
    "--source",
    "Auditors",
    "--verdict",
    "benign",
    "--reliability",
    "B",
  );
  await run("feed", "add", "Scanners", neighbours.feed, "--tag", "scanner");
  await run("feed", "run", "Scanners");
  await run("feed", "add", "Retired feed", neighbours.brokenFeed);
  await client.intake.runFeed("Retired feed");

  const log = file("proxy.log", proxyLog());
  await run("traffic", "add", log);
  await run("hunt", log, "--record");
  await run("list", "add", "firewall", "--types", "Address,CIDR", "--carve");
  await run("list", "add", "resolver", "--types", "Host", "--format", "rpz", "--hold-above", "20");
  await run("import", file("parcels.json", partnerEvent()), "--source", "Example Bank");

  await countReportedMail(client);
  const incident = await recordIncident(client).finally(() => client.close());
  await run("owner", "add", COMMUNITY, "--community");
  for (const member of [USER, client.credentials.userName ?? ""])
    await run("member", "add", member, "--owner", COMMUNITY, "--role", "editor");
  await run("publication", "add", String(incident), "--to", COMMUNITY);
  return user as { userName: string; password: string };
}
