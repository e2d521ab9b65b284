// The groups and relationships in the collection of a list that has context.
import { expect, test } from "vitest";
import { pluck } from "../../support/helpers.ts";
import { addGroup, link } from "../../support/items.ts";
import { addList, label } from "../../support/lists.ts";
import { TaxiiClient } from "../../support/peers/taxii.ts";
import { sharedServer } from "../../support/server.ts";
import { importObjects, RED, stix, stixHost, stixRelationship } from "../../support/stix.ts";

const server = await sharedServer();

const [actor, secret] = [
  stix("intrusion-set", 1, { name: "Heron" }),
  stix("intrusion-set", 2, { name: "Hushed", ...RED }),
];
const [malware, stranger] = [
  stix("malware", 3, { name: "Quill", is_family: true }),
  stix("tool", 4, { name: "Stranger" }),
];
const [listed, unlisted] = [stixHost(5, "listed.example", { confidence: 90 }), stixHost(6, "unlisted.example")];
const object_refs = [actor.id, secret.id, listed.id, unlisted.id];
const objects = [
  ...[actor, secret, malware, stranger, listed, unlisted, stix("report", 7, { name: "Write-up", object_refs })],
  stixRelationship(8, listed, "indicates", malware),
  stixRelationship(9, unlisted, "indicates", stranger),
  stixRelationship(10, actor, "uses", malware),
  stixRelationship(11, secret, "uses", malware),
];

/** Each object as a line, with the names of what it refers to. */
function told(news, known = news) {
  const nameOf = (id) => known.find((one) => one.id === id)?.name ?? id;
  const lineOf = ({ name, source_ref, relationship_type, target_ref, object_refs = [] }) =>
    name ? [name, ...object_refs.map(nameOf).sort()] : [nameOf(source_ref), relationship_type, nameOf(target_ref)];
  return news.map((one) => lineOf(one).join(" ")).sort();
}

test("a collection has the context of its indicators, sends each change once, and holds nothing hidden", async () => {
  const analyst = await server.org();
  await importObjects(analyst, objects);
  const list = await addList(server, analyst, {
    types: "Host",
    filters: "confidence>50",
    taxii: true,
    withContext: true,
  });
  const reader = (await TaxiiClient.add(server, analyst.owner, { clearance: "red" })).follow(list.name, { limit: 2 });
  const { client } = reader;
  const first = await reader.pull();
  expect(told(first)).toEqual([
    ...["Heron", "Heron uses Quill", "Quill", "Write-up Heron listed.example"],
    ...["listed.example", "listed.example indicates Quill"],
  ]);
  expect(first).toContainEqual(actor);
  expect(pluck(await client.objects({}, "manifest"), "id")).toEqual(pluck(first, "id"));
  expect(told(await client.objects({ "match[type]": "malware,indicator" }))).toEqual(["Quill", "listed.example"]);
  expect((await client.get(`${client.path}objects/${actor.id}/`)).body.objects).toEqual([actor]);
  expect((await client.get(`${client.path}objects/${secret.id}/`)).status).toBe(404);

  await analyst.host("unrelated.example");
  expect(await reader.pull()).toEqual([]);
  const campaign = await addGroup(analyst, "campaigns", { name: "Spring" });
  await analyst.post(link("/v2/indicators/hosts/listed.example", campaign));
  expect(told(await reader.pull(), await client.objects())).toEqual([
    "Spring",
    "listed.example",
    "listed.example indicates Spring",
  ]);
  await analyst.post(`${campaign}/${label("TLP:RED")}`);
  expect(told(await client.objects())).toEqual(told(first));

  await server.cli("list", "set", list.name, "--no-with-context", "--owner", analyst.owner);
  expect(told(await client.objects())).toEqual(["listed.example"]);
  const plain = { name: "plain", types: "Host", withContext: true };
  expect(await analyst.refused(400, "POST", "/v2/lists", plain)).toContain("needs `taxii`");
  await analyst.delete(list.path);
});
