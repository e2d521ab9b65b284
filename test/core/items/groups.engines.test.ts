import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { enc, filters, record } from "../../support/helpers.ts";
import { addGroup, addTask, addVictim, DATE, GROUP_TYPES, idOf, link } from "../../support/items.ts";
import { textOfPdf } from "../../support/pdf.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

test.for(Object.entries(GROUP_TYPES))(
  "%s are created, listed, changed and deleted",
  async ([branch, [entity, required]]) => {
    const user = await server.org();
    const body = { name: "First", ...required };
    for (const field of Object.keys(body)) {
      expect(await user.refused(400, "POST", `/v2/groups/${branch}`, { ...body, [field]: null })).toContain(
        `${field} is required`,
      );
    }
    const group = await addGroup(user, branch, body);
    const { fileText: _downloaded, ...shown } = body;
    expect((await user.get(group))[entity]).toMatchObject({
      ...shown,
      owner: { name: user.owner },
      webLink: `${server.url}/groups/${idOf(group)}`,
    });
    expect((await user.put(group, { ...body, name: "Second" }))[entity].name).toBe("Second");
    expect((await user.get(`/v2/groups/${branch}?${filters("name^sec")}`))[entity]).toMatchObject([
      { name: "Second", ownerName: user.owner },
    ]);
    expect(Object.keys((await user.get("/v2/groups")).group[0]).sort()).toEqual([
      "dateAdded",
      "id",
      "name",
      "ownerName",
      "type",
      "webLink",
    ]);

    await user.refused(404, "DELETE", group.replace(branch, branch === "threats" ? "campaigns" : "threats"));
    await (await server.org()).sdk.refused(404, "DELETE", group);
    await user.delete(group);
    expect(await user.count("/v2/groups")).toBe(0);
  },
);

test("a time with no zone is UTC, wherever the server stands", async () => {
  const user = await server.org();
  for (const eventDate of [
    "2024-03-10T01:30:00",
    "2024-03-10T01:30:00Z",
    "2024-03-09T20:30:00-05:00",
    "2024-3-10T01:30:00.000000",
  ]) {
    expect((await user.get(await addGroup(user, "incidents", { eventDate }))).incident.eventDate).toBe(
      "2024-03-10T01:30:00Z",
    );
  }
  await user.refused(400, "POST", "/v2/groups/incidents", { name: "x", eventDate: "2023-02-29" });
});

test("statuses and required fields follow the dialect", async () => {
  const user = await server.org();
  const incident = await addGroup(user, "incidents", { status: "stalled", xid: "case-1" });
  expect((await user.get(incident)).incident).not.toHaveProperty("status");
  expect((await user.get(`${incident}?includeAdditional=true`)).incident).toMatchObject({
    status: "Stalled",
    xid: "case-1",
  });
  expect(await user.refused(400, "PUT", incident, { status: "Dire" })).toContain("New, Open, Stalled");

  const event = { name: "Alert", status: "Needs Review" };
  await user.refused(400, "POST", "/v2/groups/events", { ...event, eventDate: DATE });
  expect((await user.sdk.post("/v2/groups/events", event)).event.status).toBe("Needs Review");
  await user.refused(400, "PUT", await addGroup(user, "signatures"), { name: "No fileName" });
  await user.refused(404, "POST", "/v2/groups/crayons", { name: "x" });
});

test("each type has its own filters", async () => {
  const user = await server.org();
  await addGroup(user, "campaigns", { firstSeen: "2021-06-01" });
  await addGroup(user, "incidents");
  await addGroup(user, "documents", { fileName: "a.b.Pdf" });
  const count = (branch, text) => user.count(`/v2/groups/${branch}?${filters(text)}`);
  expect([await count("campaigns", "firstSeen<2022-01-01"), await count("campaigns", "firstSeen>2022-01-01")]).toEqual([
    1, 0,
  ]);
  expect([await count("incidents", "eventDate>2025-03-04"), await count("incidents", "eventDate>2025-03-05")]).toEqual([
    1, 0,
  ]);
  expect([await count("documents", "fileType=pdf"), await count("documents", "fileType=b")]).toEqual([1, 0]);
  await user.refused(400, "GET", `/v2/groups/threats?${filters("fileType=pdf")}`);
});

test("under TC an id needs no owner, but an indicator's value does", async () => {
  const user = await server.org();
  const there = `?owner=${enc(await server.community([user, "editor"]))}`;
  const [threat, host] = [await addGroup(user, "threats", {}, there), await user.host("lure.example", {}, there)];
  await user.refused(404, "GET", threat);
  await user.sdk.post(`${threat}/tags/found?owner=None`);
  await user.sdk.refused(404, "POST", link(threat, host));
  await user.sdk.refused(404, "POST", link(threat, await addGroup(user, "threats")));
  await user.sdk.post(link(threat, host) + there);
  expect(await user.sdk.count(`${threat}/indicators`)).toBe(1);
  expect((await user.get(`/v2/items/${idOf(threat)}`)).item).toMatchObject({ kind: "group", path: threat.slice(3) });
});

test("a file is uploaded, replaced only on purpose, and downloaded whole", async () => {
  const user = await server.org();
  const report = await addGroup(user, "reports", { fileName: 'naïve "1".pdf', xid: "r/1" });
  await user.refused(404, "GET", `${report}/download`);
  const [first, second] = [randomBytes(2_500_000), randomBytes(1024 * 1024)];
  await user.post("/v2/groups/reports/r%2F1/upload", first);
  expect((await user.get(report)).report).toMatchObject({ fileSize: first.length, status: "Success" });

  await user.refused(401, "POST", `${report}/upload`, second);
  await server.set("maxUploadBytes", 1_000_000);
  expect(await user.refused(413, "PUT", `${report}/upload`, second)).toContain("1000000");
  await server.admin.delete("/v2/admin/settings/maxUploadBytes");
  const { bytes, headers } = await user.call("GET", `${report}/download`);
  expect([bytes.equals(first), headers["content-type"]]).toEqual([true, "application/octet-stream"]);
  expect(headers["content-disposition"]).toBe(
    `attachment; filename="na_ve _1_.pdf"; filename*=UTF-8''na%C3%AFve%20%221%22.pdf`,
  );

  await user.post(`${report}/upload?updateIfExists=true`, second);
  expect((await user.call("GET", `${report}/download`)).bytes.equals(second)).toBe(true);
  const signature = await user.call("GET", `${await addGroup(user, "signatures")}/download`);
  expect([signature.text, signature.headers["content-type"]]).toEqual([
    GROUP_TYPES.signatures[1].fileText,
    "text/plain",
  ]);
});

test("malware is stored only as a zip whose every entry is encrypted", async () => {
  const user = await server.org();
  await user.refused(400, "POST", "/v2/groups/documents", { name: "m", fileName: "m.zip", malware: true });
  const sample = await addGroup(user, "documents", { malware: true, password: "infected" });
  const [locked, halfOpen] = ["encrypted", "mixed"].map((name) =>
    readFileSync(new URL(`../../fixtures/zip/${name}.zip`, import.meta.url)),
  );
  await user.post(`${sample}/upload`, locked);
  for (const bytes of [Buffer.from("MZ"), halfOpen]) await user.refused(400, "PUT", `${sample}/upload`, bytes);
  expect((await user.call("GET", `${sample}/download`)).bytes.equals(locked)).toBe(true);
  expect((await user.call("GET", `${sample}?includeAdditional=true`)).text).not.toContain("password");

  const plain = await addGroup(user, "documents");
  await user.post(`${plain}/upload`, Buffer.from("MZ"));
  await user.refused(400, "PUT", plain, { malware: true, password: "infected" });
});

test("a PDF holds what its reader may see, in any script", async () => {
  const user = await server.org();
  const partner = await server.user(user.owner, "reader", { clearance: "green" });
  await server.set("privateIndicatorsEnabled", true);
  const incident = await addGroup(user, "incidents", { name: "Фишинг 银行" });
  const linked = { associatedGroup: [idOf(incident)] };
  await user.batch([
    record("open.bad-host.com", linked),
    record("secret.bad-host.com", { ...linked, securityLabel: [{ name: "TLP:RED" }] }),
    record("private.bad-host.com", { ...linked, privateFlag: true }),
  ]);
  for (const other of [await addTask(user), await addVictim(user)]) await user.post(link(incident, other));
  const { attribute } = await user.post(`${incident}/attributes`, { type: "Source", value: "source-in-finance" });
  await user.post(`${incident}/attributes/${attribute.id}/securityLabels/TLP:RED`);
  const textFor = async (reader) => textOfPdf((await reader.call("GET", `${incident}/pdf`)).bytes);

  const [full, partial] = [await textFor(user), await textFor(partner)];
  for (const part of ["Фишинг 银行", "open[.]bad-host[.]com", "Look into it", "Payroll@victim.example"])
    expect(partial).toContain(part);
  for (const part of ["secret[.]bad-host[.]com", "source-in-finance", "TLP:RED"])
    expect([full.includes(part), partial.includes(part)], part).toEqual([true, false]);
  expect(full).not.toContain("private[.]bad-host");
});
