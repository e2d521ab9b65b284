import { enc } from "../helpers.ts";
import { serveFeed } from "../peers/feed.ts";

/** Fills an owner with one of everything, with `text` in every field that takes text. Gives the address of each page. */
export async function fillOwner(server, user, text) {
  const host = await user.host("lure.bad.example", { description: text, rating: 4, confidence: 80 });
  const mutex = await user.indicator("mutexes", { Mutex: text });
  const url = await user.indicator("urls", { text: `https://bad.example/${text}` });
  const file = await user.indicator("files", { md5: "a".repeat(32) });
  await user.post(`${file}/fileOccurrences`, { fileName: text, path: text });
  await user.post(`${host}/observations`, { count: 3 });
  await user.post(`${host}/dnsResolutions`, { addresses: [{ ip: "198.51.100.9" }] });

  const create = async (path, body) => `${path}/${Object.values(await user.post(path, { name: text, ...body }))[0].id}`;
  const email = await create("/v2/groups/emails", { to: text, from: text, subject: text, header: text, body: text });
  const report = await create("/v2/groups/reports", { fileName: text });
  await user.put(`${report}/upload`, Buffer.from(text));
  const rule = await create("/v2/groups/signatures", { fileName: text, fileType: "YARA", fileText: text });
  const adversary = await create("/v2/groups/adversaries");
  await user.post(`${adversary}/adversaryAssets/handles`, { handle: text });
  const task = await create("/v2/tasks", {
    description: text,
    dueDate: "2020-01-01",
    assignee: [{ userName: user.userName }],
  });
  const victim = await create("/v2/victims", {
    description: text,
    org: text,
    suborg: text,
    workLocation: text,
    nationality: text,
  });
  await user.post(`${victim}/victimAssets/networkAccounts`, { account: text, network: text });

  await user.post("/v2/tags", { name: text, description: text });
  await user.post("/v2/securityLabels", { name: text, description: text, color: "123456" });
  const items = [host, mutex, url, file, email, report, rule, adversary, task, victim];
  for (const item of items) {
    await user.post(`${item}/tags/${enc(text)}`);
    await user.post(`${item}/securityLabels/${enc(text)}`);
    await user.post(`${item}/attributes`, { type: "Aliases", value: text, source: text });
    if (item !== email) await user.post(email + item.slice("/v2".length));
  }
  for (const [item, label] of [
    [host, "TLP:AMBER"],
    [mutex, "TLP:GREEN"],
    [file, "TLP:RED"],
  ])
    await user.post(`${item}/securityLabels/${label}`);

  const imported = await user.client.intake.import(`value,type\n203.0.113.5,ip\n${text},ip\n`, {
    source: text,
    fileName: text,
  });
  await server.set("feedsAllowPrivate", true);
  await user.post("/v2/feeds", { name: text, url: Object.assign(await serveFeed(), { status: 503 }).url, tag: [text] });
  await user.client.intake.runFeed(text);
  await user.post("/v2/lists", { name: text, types: ["Host"], tags: [text] });
  const { customMetricConfig } = await user.post("/v2/customMetrics", {
    name: text,
    description: text,
    dataType: "Sum",
    interval: "Daily",
    keyedValues: true,
  });
  await user.post(`/v2/customMetrics/${customMetricConfig.id}/data`, { name: text, value: 5 });

  await user.post("/v2/watches", { name: text, words: `never ${text}` });
  await user.post("/v2/channels", { name: text, url: (await serveFeed()).url, paused: true });
  const [alert] = await user.client.alerts.all({ kinds: ["task"] });

  const webLinks = await Promise.all(items.map(async (item) => Object.values(await user.get(item))[0].webLink));
  const lists = [
    "/",
    "/indicators",
    "/groups",
    "/tasks",
    "/victims",
    "/tags",
    "/labels",
    "/imports",
    "/feeds",
    "/hunt",
    "/source-report",
    "/traffic",
    "/block-lists",
    "/alerts",
    "/alerts/watches",
    "/alerts/channels",
  ];
  const { tag } = await user.get(`/v2/tags/${enc(text)}`);
  return [
    ...lists,
    ...webLinks,
    tag.webLink,
    `/alerts/${alert.id}`,
    `/imports/${imported.id}`,
    `/feeds/${enc(text)}`,
    `/block-lists/${enc(text)}`,
    `/search?q=${enc(text)}`,
  ];
}
