// What the tests of lookups and block lists share.
import { enc, pluck, unique } from "./helpers.ts";

export const label = (name) => `securityLabels/${enc(name)}`;
export const linesIn = (text) => text.split("\n").filter(Boolean).sort();

/** Adds a block list as `admin`, and gives ways to fetch it and ask about it. */
export async function addList(server, admin, settings) {
  const { list } = await admin.post("/v2/lists", { name: unique("edge "), ...settings });
  const fetch = (query = "", headers = {}) => server.fetch(list.url + query, { headers });
  const explain = (value, asker = admin) => asker.client.explain(list.name, value);
  return {
    ...list,
    path: `/v2/lists/${enc(list.name)}`,
    fetch,
    explain,
    lines: async () => linesIn((await fetch()).text),
    codes: async (value, asker) => pluck((await explain(value, asker)).reasons, "code"),
  };
}

/** Adds a warning list until the running test ends, since it holds for every owner. `content` is MISP's JSON, or text. */
export async function addWarningList(server, { onTestFinished }, content) {
  const name = unique("known good ");
  const body = typeof content === "string" ? Buffer.from(content) : content;
  const added = await server.admin.post(`/v2/warningLists?name=${enc(name)}`, body);
  const path = `/v2/warningLists/${enc(name)}`;
  onTestFinished(() => server.admin.call("DELETE", path));
  return { ...added, name, path };
}
