import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { range } from "../../support/helpers.ts";
import { addGroup, addTask, addVictim } from "../../support/items.ts";
import { RED, within } from "../../support/seeding/plant.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

const search = (user, words, options) => user.client.search(words, options);
const found = async (user, words, options) => (await search(user, words, options)).result.map(({ name }) => name);

async function describe(user, path, value, type = "Description") {
  const { attribute } = await user.post(`${path}/attributes`, { type, value });
  return `${path}/attributes/${attribute.id}`;
}

async function threat(user, name, description) {
  const path = await addGroup(user, "threats", { name });
  if (description) await describe(user, path, description);
  return path;
}

async function document(user, name, content, fields) {
  const path = await addGroup(user, "documents", { name, ...fields });
  await user.post(`${path}/upload`, Buffer.from(content));
  return path;
}

test("words may be in different texts of a group, task or victim, and a phrase must be in one", async () => {
  const analyst = await server.org();
  await threat(analyst, "Paper Heron", "Runs a fake invoice portal at bait[.]example from a café");
  await addTask(analyst, { name: "Take the portal down", description: "Ask the registrar" });
  await addVictim(analyst, "Payroll");
  await addGroup(analyst, "emails", { name: "The mail" });
  await addGroup(analyst, "documents", { name: "Sample", malware: true, password: "infected" });
  await analyst.host("portal.example");
  const expected = {
    "heron CAFE": ["Paper Heron"],
    '"invoice portal"': ["Paper Heron"],
    '"portal invoice"': [],
    '"heron runs"': [],
    "bait.example": ["Paper Heron"],
    "invo*": ["Paper Heron"],
    invo: [],
    paperheron: ["Paper Heron"],
    portal: ["Take the portal down", "Paper Heron"],
    registrar: ["Take the portal down"],
    finance: ["Payroll"],
    parcel: ["The mail"],
    infected: [],
  };
  for (const [words, names] of Object.entries(expected)) expect(await found(analyst, words), words).toEqual(names);
  expect((await search(analyst, "cafe")).result).toMatchObject([
    {
      kind: "group",
      type: "Threat",
      ownerName: analyst.owner,
      foundIn: "Description",
      highlights: [{ start: 52, end: 56 }],
    },
  ]);
  for (const words of ['"', "a AND", "NEAR(", "x:*", "&|!", "'; --", "\\", "", "é".repeat(2000)]) {
    expect(await found(analyst, words)).toEqual([]);
  }
});

test("a word is found inside a script that has no spaces", async () => {
  const analyst = await server.org();
  await threat(analyst, "zh", "该组织使用钓鱼邮件攻击银行");
  await threat(analyst, "ja", "標的型メールでマルウェアを配布");
  await threat(analyst, "th", "ผู้โจมตีส่งอีเมลหลอกลวงถึงธนาคาร");
  await threat(analyst, "ko", "악성코드를 유포했다");
  const expected = {
    钓鱼: "zh",
    钓鱼邮件: "zh",
    鱼: "zh",
    "银行 组织": "zh",
    ﾏﾙｳｪｱ: "ja",
    ธนาคาร: "th",
    악성코드: "ko",
  };
  for (const [words, name] of Object.entries(expected)) expect(await found(analyst, words), words).toEqual([name]);
  for (const words of ["鱼钓", "邮件银行", "ธนบัตร"]) expect(await found(analyst, words), words).toEqual([]);
});

test("the best results come first, on every page, and filters narrow them", async () => {
  const analyst = await server.org();
  const filler = "Nothing of note. ".repeat(30);
  const ranked = {
    "Invoice portal": "",
    "The portal for an invoice": "",
    Phrase: `${filler} An invoice portal.`,
    "An invoice": `${filler} A portal.`,
    Topic: "The portal sends an invoice.",
    Mention: `${filler} The portal sends an invoice.`,
  };
  for (const [name, description] of Object.entries(ranked)) await threat(analyst, name, description);
  const names = Object.keys(ranked);
  expect(await found(analyst, "invoice portal")).toEqual(names);
  const page = await search(analyst, "invoice portal", { resultStart: 2, resultLimit: 3 });
  expect([page.resultCount, page.result.map(({ name }) => name)]).toEqual([6, names.slice(2, 5)]);

  await addTask(analyst, { name: "Pay the invoice" });
  expect(await found(analyst, "invoice", { type: ["tasks", "Report"] })).toEqual(["Pay the invoice"]);
  expect(await found(analyst, "invoice", { until: "2020-01-01" })).toEqual([]);
  const words = ["search", "pay", "--since", "1h", "--type", "Task", "--owner", analyst.owner];
  expect((await server.runHere(...words)).stdout).toMatch(/^Pay the invoice \(Task \d+, Blue Team/);
  expect(await analyst.refused(400, "GET", "/v2/search?q=a&type=Host")).toContain("Intrusion Set");
});

test("the text of PDF, Word and plain files is found, and an unreadable file costs only its text", async () => {
  const analyst = await server.org();
  const fixture = (name) => readFileSync(new URL(`../../fixtures/documents/${name}`, import.meta.url));
  for (const name of ["encrypted.pdf", "chromium.pdf", "libreoffice.docx"])
    await document(analyst, name, fixture(name));
  const { result, pendingCount } = await search(analyst, "parcel-redelivery-desk");
  expect([result.map(({ name, foundIn }) => `${name} ${foundIn}`), pendingCount]).toEqual([
    ["libreoffice.docx File", "chromium.pdf File"],
    undefined,
  ]);
  expect(await found(analyst, "encrypted")).toEqual(["encrypted.pdf"]);

  const notes = await document(analyst, "Notes", "The courier called.");
  expect(await found(analyst, "courier")).toEqual(["Notes"]);
  await analyst.put(`${notes}/upload`, Buffer.from("The postman called."));
  expect([await found(analyst, "courier"), await found(analyst, "notes postman")]).toEqual([[], ["Notes"]]);
  await analyst.delete(notes);
  expect(await found(analyst, "postman")).toEqual([]);
});

test("a phrase is found at the end of a file with more words than one tsvector holds", async () => {
  const analyst = await server.org();
  const hashes = range(18_000).map((index) => createHash("sha256").update(String(index)).digest("hex"));
  await document(analyst, "Long list", `${hashes.join(" the\n")}\nSo ends the long night.`);
  for (const words of ['"the long night"', `list ${hashes[0]}`, `list ${hashes.at(-1)}`, "the"]) {
    expect(await search(analyst, words), words).toMatchObject({ resultCount: 1, result: [{ foundIn: "File" }] });
  }
});

test("hidden text is neither found, counted nor shown, and does not change the order", async () => {
  const [insider, outsider] = [await server.org(), await server.org()];
  const owner = await server.community([insider, "admin", "red"], [outsider, "reader", "green"]);
  const api = within(insider, owner);
  const add = (name) => threat(api, name);
  const [older, newer, secret] = [await add("Older"), await add("Newer"), await add("Heron")];
  for (const path of [older, newer]) await describe(api, path, "Seen with a heron.", "Source");
  const attribute = await describe(api, older, "Heron, heron, heron, says the informant.");
  await threat(insider, "Heron at home");
  await threat(outsider, "Heron of our own");
  expect(await found(outsider, "heron")).toEqual(["Heron", "Heron of our own", "Older", "Newer"]);

  for (const path of [secret, attribute]) await api.post(`${path}/${RED}`);
  const seen = await search(outsider, "heron", { owner });
  expect([seen.resultCount, ...seen.result.map(({ name, snippet }) => `${name}: ${snippet}`)]).toEqual([
    2,
    "Newer: Seen with a heron.",
    "Older: Seen with a heron.",
  ]);
  expect([await found(outsider, "informant"), await found(insider, "informant seen")]).toEqual([[], ["Older"]]);
  await api.delete(`${attribute}/${RED}`);
  expect(await found(outsider, "informant")).toEqual(["Older"]);
});

test("a lost index is rebuilt by an instance administrator", async () => {
  const analyst = await server.org();
  await threat(analyst, "Paper Heron");
  expect(await found(analyst, "heron")).toEqual(["Paper Heron"]);
  await server.sql("delete from search_entry");
  expect(await found(analyst, "heron")).toEqual([]);
  await analyst.refused(401, "POST", "/v2/admin/searchIndex/rebuild");
  expect((await server.cli("reindex")).pendingCount).toBeGreaterThan(0);
  expect(await found(analyst, "heron")).toEqual(["Paper Heron"]);
});
