import { expect, test } from "vitest";
import { enc } from "../../support/helpers.ts";
import { addGroup, link } from "../../support/items.ts";
import { textOfPdf } from "../../support/pdf.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();

test("one observation is taken back by its author or an admin, and one in the future is refused", async () => {
  const admin = await server.org();
  const editor = await server.user(admin.owner, "editor");
  const host = await admin.host("seen.example");
  const all = `${host}/observations`;
  for (const dateObserved of ["2062-01-01", inHours(2)])
    expect(await editor.refused(400, "POST", all, { count: 1, dateObserved })).toMatch(/in the future/);
  await editor.post(all, { count: 1, dateObserved: inHours(9).replace("Z", "") });
  await editor.post(all, { count: 20 });
  await admin.post(all, { count: 300, dateObserved: inHours(-1) });
  const seen = (await editor.all(`${all}?includeAdditional=true`)).sort((one, other) => one.count - other.count);
  expect(seen.map(({ isYours }) => isYours)).toEqual([true, true, false]);

  await editor.refused(404, "DELETE", `${all}/${seen[2].id}`);
  await editor.client.indicators("hosts").item("seen.example").withdrawObservations(seen[0].id);
  await server.cli("take-back", "Host", "seen.example", "--observation", seen[1].id, "--owner", admin.owner);
  expect((await editor.get(`${host}/observationCount`)).observationCount.count).toBe(300);
});

const [md5, sha1, sha256] = [32, 40, 64].map((length) => "A".repeat(length));
const hashesOf = async (user) => (await user.summaries()).sort();

test("a wrong hash is taken off a File, which keeps its id and all else", async () => {
  const user = await server.org();
  const { file } = await user.post("/v2/indicators/files", { md5, rating: 4 });
  const path = (hash) => `/v2/indicators/files/${hash}`;
  await user.post(`${path(md5)}/tags/loader`);
  expect(await user.refused(400, "DELETE", `${path(md5)}/hashes/md5`)).toMatch(/only hash/);
  await user.put(path(md5), { sha1, sha256 });

  expect(await user.client.indicators("files").item(md5).removeHash("sha1")).toMatchObject({ id: file.id, sha256 });
  await user.refused(404, "GET", path(sha1));
  await user.refused(404, "DELETE", `${path(md5)}/hashes/sha1`);
  await user.put(path(md5), { sha1: "B".repeat(40) });
  expect(await hashesOf(user)).toEqual([`${md5} : ${"B".repeat(40)} : ${sha256}`]);
  expect(await user.names(`${path(sha256)}/tags`)).toEqual(["loader"]);
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
});

test("a hash that a source names alone becomes a File of its own again", async () => {
  const user = await server.org();
  await user.post("/v2/indicators/files", { md5 });
  await user.client.intake.import(`${sha1}\n`);
  await user.client.intake.import(`md5,sha1\n${md5},${sha1}\n`);
  expect(await hashesOf(user)).toEqual([`${md5} : ${sha1}`]);
  await user.delete(`/v2/indicators/files/${sha1}/hashes/sha1`);
  expect(await hashesOf(user)).toEqual([md5, sha1]);
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
});

test("an asset that is added to a linked victim is in the incident's PDF, where nothing can be followed", async () => {
  const user = await server.org();
  const [incident, other] = [await addGroup(user, "incidents"), await addGroup(user, "incidents")];
  const victim = `/v2/victims/${(await user.post("/v2/victims", { name: "Ann" })).victim.id}`;
  const addSite = async (webSite) => Object.values(await user.post(`${victim}/victimAssets/webSites`, { webSite }))[0];
  const first = await addSite("first.example");
  await addSite("second.example");
  await user.post(link(incident, victim));
  await user.post(`${other}/victimAssets/webSites/${first.id}`);
  await addSite("https://later.example/in");
  await user.indicator("urls", { text: "http://bad.example/x" });
  await user.post(`${incident}/indicators/urls/${enc("http://bad.example/x")}`);
  await user.post(`${incident}/attributes`, { type: "Description", value: "See https://worse.example/y now." });

  const text = await textOfPdf((await user.call("GET", `${incident}/pdf`)).bytes);
  for (const url of ["hxxps://later[.]example/in", "hxxp://bad[.]example/x", "hxxps://worse[.]example/y"])
    expect(text).toContain(url);
  expect(text).not.toMatch(/https?:/);
  expect(await user.names(`${other}/victimAssets`)).toEqual(["first.example"]);
});

test("undoing an import deletes its kept report, unless a person has worked on it, and says which beforehand", async () => {
  const user = await server.org();
  const { intake } = user.client;
  const [plain, used] = [
    await intake.import("a.example\n", { reportName: "Plain" }),
    await intake.import("b.example\n", { reportName: "Used" }),
  ];
  await user.post(`/v2/groups/reports/${used.reportId}/tags/read`);
  const read = async ({ id }) => (await user.get(`/v2/imports/${id}`)).import;
  expect([await read(plain), await read(used)]).toMatchObject([
    { reportOutlivesUndo: false },
    { reportOutlivesUndo: true },
  ]);
  expect(await intake.undo(plain.id)).not.toHaveProperty("reportId");
  expect(await intake.undo(used.id)).toMatchObject({ reportId: used.reportId });
  expect([await user.names("/v2/groups"), await user.summaries()]).toEqual([["Used"], []]);
});
