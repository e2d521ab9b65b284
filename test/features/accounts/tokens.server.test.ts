import { expect, test } from "vitest";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

test("a bearer token works while the instance allows it, with its user's rights, until it is replaced", async () => {
  const { owner } = await server.org();
  const { userName, token } = await server.cli(
    "user",
    "add",
    `tool of ${owner}`,
    "--org",
    owner,
    "--role",
    "reader",
    "--token",
  );
  const status = async (sent, method = "GET", path = "/v2/indicators") =>
    (await server.fetch(path, { method, headers: { authorization: `Bearer ${sent}` } })).status;
  expect(await status(token)).toBe(403);
  await server.set("bearerTokensEnabled", true);
  expect([await status(token), await status(`${token}0`)]).toEqual([200, 403]);
  expect([await status(token, "POST", "/v2/ageing/defaults"), await status(token, "GET", "/v2/admin/users")]).toEqual([
    401, 401,
  ]);

  const next = (await server.cli("user", "rotate", userName)).token;
  expect([await status(token), await status(next)]).toEqual([403, 200]);
  await server.cli("user", "disable", userName);
  expect(await status(next)).toBe(403);
});
