// The backup was written by the first release, in which the last writer won:
//
//   a person    by-hand 30 "Ours"
//   first.csv   falling 80 "First", rising 10, secret "Old words", edited 20
//   second.csv  by-hand 5 "Theirs", falling 5 "Second", rising 90, secret "New words", only-second
//   a person    edited 15, and TLP:RED on the description of secret
//   Vendor      series with the rating 4, and in a later import with none
//   event.json  context and rising, both with to_ids false
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { pluck } from "../support/helpers.ts";
import { newServer } from "../support/server.ts";

const server = await newServer();
await server.cli("restore", fileURLToPath(new URL("../fixtures/stores/contested-format-1.backup", import.meta.url)));
const { admin } = await server.start();

const read = async (name) => (await admin.get(`/v2/indicators/hosts/${name}.example?includeAdditional=true`)).host;
const confidences = (...names) => Promise.all(names.map(async (name) => (await read(name)).confidence));

test("every item shows what was stored, and its claims give the same", async () => {
  expect(await confidences("by-hand", "falling", "rising", "edited")).toEqual([5, 5, 90, 15]);
  expect([(await read("by-hand")).description, (await read("series")).rating]).toEqual(["Theirs", 4]);
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
});

test("what MISP marked as not for detection is context, unless another source calls it malicious", async () => {
  expect([(await read("context")).verdict, (await read("rising")).verdict]).toEqual(["context", "malicious"]);
});

test("each source has its own word back, and words that a label covered stay hidden", async () => {
  const said = async (user, name) =>
    pluck((await user.get(`/v2/indicators/hosts/${name}.example/sources`)).source, "description");
  const partner = await server.user(admin.owner, "reader", { clearance: "green" });
  expect(await said(partner, "falling")).toEqual(["First", "Second"]);
  expect(await said(admin, "secret")).toEqual(["New words", "Old words"]);
  expect(await said(partner, "secret")).toEqual([undefined, undefined]);
});

test("a stored word that the rules would not give holds until its source speaks again or is undone", async () => {
  const names = ["by-hand", "falling", "rising", "edited"];
  await admin.client.intake.import(names.map((name) => `${name}.example\n`).join(""), { confidence: 95 });
  expect(await confidences(...names)).toEqual([5, 5, 95, 15]);

  const again = await admin.client.intake.import("series.example\n", { source: "Vendor" });
  expect((await read("series")).rating).toBeUndefined();
  await admin.client.intake.undo(again.id);
  expect((await read("series")).rating).toBe(4);

  const second = (await admin.all("/v2/imports")).find(({ fileName }) => fileName === "second.csv");
  expect((await admin.client.intake.undo(second.id)).undo).toMatchObject({ deleted: 1, kept: 4 });
  expect(await confidences(...names)).toEqual([30, 95, 95, 15]);
  expect([(await read("by-hand")).description, (await read("falling")).description]).toEqual(["Ours", "First"]);
  expect((await read("secret")).description).toBe("Old words");
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
});
