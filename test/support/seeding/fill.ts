// Fills an installation with every kind of record.

import { TrafficSum } from "../../../src/client/index.ts";
import { enc, until } from "../helpers.ts";
import { domain, event, importEvents } from "../misp-events.ts";
import { MispClient } from "../peers/misp-client.ts";
import { TaxiiClient } from "../peers/taxii.ts";
import { apiRoutes, inParallel, pathsOf, queryFor } from "../sweep.ts";
import { Visitor } from "../visitor.ts";
import { plant, plantIndicators, plantInstance, RED } from "./plant.ts";

/** A user of single sign-on, one with a second factor who was once an admin, and one who has been removed. */
async function fillSignIns(server, provider, ownerName) {
  const { users, identityProviders } = server.admin.client;
  await identityProviders.map("Company", { group: "soc", ownerName });
  provider.people.kept = { groups: ["soc"] };
  await provider.signIn("Company", "kept");
  const careful = await server.user(ownerName, "admin", { kind: "console" });
  await new Visitor(server).addSecondFactor(careful);
  await users.change(careful.userName, { role: "reader" });
  await users.remove((await server.user(ownerName, "reader")).userName);
}

/** Gives the reads that show what it planted. Nothing in it changes as time passes. */
export async function fillStore(server, feedHost) {
  const { provider } = await plantInstance(server);
  for (const key of ["auditRetention", "tombstoneRetention", "jobRetention", "trafficRetention"])
    await server.set(key, "forever");
  await server.admin.post("/v2/warningListSources", { name: "Fetched", url: feedHost.serve("good", "fine.example\n") });
  const analyst = await server.org();
  for (const kind of ["taxii", "console"]) await server.user(analyst.owner, "reader", { kind, clearance: "green" });
  const circle = await server.community([analyst, "admin"], [server.admin, "reader", "amber"]);
  await server.set("anonymousMembers", true, circle);
  await fillSignIns(server, provider, analyst.owner);
  const sets = [
    await plant(analyst, analyst.owner, "kept", { feedHost }),
    await plant(analyst, circle, "marked", { feedHost, label: RED }),
  ];
  await plantIndicators(analyst, circle, "personal", { privateFlag: true });
  await analyst.post(`/v2/indicators/pipes?owner=${enc(circle)}`, { Name: "\\\\.\\pipe\\evil" });

  const uuid = "00000000-0000-4000-8000-000000000002";
  feedHost.serve(`${uuid}.json`, JSON.stringify({ Event: { uuid, info: "Pulled", Attribute: [] } }));
  const manifest = feedHost.serve("manifest.json", JSON.stringify({ [uuid]: { timestamp: 1 } }));
  await analyst.post("/v2/feeds", { name: "Peer", url: manifest, paused: true });
  await analyst.client.intake.runFeed("Peer");
  await analyst.client.victims().create({ name: "Sent once" }, { idempotencyKey: "once" });

  // Two Files that a STIX object joins, and a type that ages, though not within the life of any fixture.
  const [md5, sha1] = ["a".repeat(32), "b".repeat(40)];
  for (const file of [{ md5 }, { sha1 }]) await analyst.post("/v2/indicators/files", file);
  const pattern = `[file:hashes.MD5 = '${md5}' AND file:hashes.'SHA-1' = '${sha1}']`;
  const joining = {
    type: "indicator",
    id: "indicator--00000000-0000-4000-8000-000000000001",
    pattern,
    pattern_type: "stix",
  };
  const tool = (digit) => ({ type: "tool", id: `tool--00000000-0000-4000-8000-00000000000${digit}`, name: "Pick" });
  for (const objects of [[joining, tool(1)], [tool(2)]])
    await analyst.client.intake.import(JSON.stringify({ type: "bundle", objects }));
  await importEvents(analyst, [event(1, [domain(1, "kept-event.example")])]);
  await (await MispClient.add(server, analyst.owner)).ok("/sightings/add", { value: "kept-event.example" });
  await analyst.put("/v2/ageing/Mutex", { lifetime: "36500d" });

  // Reading over TAXII reviews the indicators, and notes the one that is on a warning list.
  await analyst.indicator("addresses", { ip: "10.20.30.40" });
  const siem = await TaxiiClient.add(server, analyst.owner);
  await siem.pollAll();
  await analyst.post("/v2/lists", { name: "explained", types: ["Host"], taxii: true, withContext: true });
  await siem.follow("explained").pull();
  const { list } = await analyst.post("/v2/lists", { name: "events", types: ["Host"], format: "misp-feed" });
  await server.fetch(`${list.url}/manifest.json`);

  const sum = new TrafficSum();
  sum.add(sets[0].indicators.hosts, Date.now(), "10.1.2.3");
  await analyst.client.traffic.add(sum, { log: { head: "kept", part: 0, marks: `[[0,""],[9,"${"a".repeat(16)}"]]` } });
  await until("the hit", () => analyst.count("/v2/alerts?kind=hit"));

  const movesWithTime = /metrics$|^\/indicators\/bulk|^\/admin\/audit|\/pdf$|^\/changes|^\/export|geography$/;
  const reads = apiRoutes.filter(({ method, path }) => method === "GET" && !movesWithTime.test(path));
  const targets = reads.flatMap((route) =>
    sets.flatMap((set) => pathsOf(route, set).map((path) => path + queryFor(set.owner, set.indicators.hosts))),
  );
  return { analyst, targets, listUrl: sets[0].listUrl };
}

/** What the instance administrator reads at each target that names something. */
export async function readAll(server, targets) {
  const answers = {};
  await inParallel(targets, async (target) => {
    const answer = await server.admin.call("GET", target);
    const isJson = answer.headers["content-type"] === "application/json";
    const local = () => JSON.parse(answer.text.replaceAll(server.url, ""));
    if (answer.status === 200) answers[target] = isJson ? local() : answer.bytes.toString("base64");
  });
  return answers;
}
