import { expect, test } from "vitest";
import { range, until } from "../../support/helpers.ts";
import { beginImport, breakItem, endOfImport } from "../../support/jobs.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

test("a sorted import that is cut off goes on in the same order, whatever the setting for memory is now", async () => {
  const team = await server.org();
  const names = range(10_000).map((index) => `h${10_000 + index}.example`);
  const mend = await breakItem(server, "insert", names[3000]);
  const id = await beginImport(team, names.toReversed());
  await until("the first chunk", () => team.count());
  await server.set("maxReadingBytes", 128 * 1024 * 1024);
  expect(await team.count()).toBe(2500);
  await mend();
  expect(await endOfImport(team, id)).toMatchObject({ status: "completed", created: 10_000 });
  expect(await team.count()).toBe(10_000);
});
