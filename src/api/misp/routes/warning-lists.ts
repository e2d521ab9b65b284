// The warning lists, which MISP's clients read and check values against. They are changed through the signed API.
import { setImmediate as nextTurn } from "node:timers/promises";
import { COSTS } from "../../../core/admission/index.ts";
import {
  allWarningLists,
  currentWarnings,
  matchingAttributesOf,
  type WarningList,
  warningEntries,
} from "../../../features/warning-lists/index.ts";
import { isObject } from "../../../formats/reading/json-values.ts";
import { invalid, notFound, Refusal } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import { checkedValueOf } from "../../../values/warnings/checked-value.ts";
import { textAnswer } from "../answers.ts";
import { readText } from "../request/parameters.ts";
import type { MispCall, MispRoute } from "../route.ts";
import { readValue } from "../search/warnings.ts";

/** MISP counts from 1, and the built-in list's id is 0. */
const idOf = ({ id }: WarningList) => String(id + 1);

const describe = (list: WarningList) => ({
  id: idOf(list),
  name: list.name,
  type: list.type === "mixed" ? "string" : list.type,
  description: list.description ?? "",
  version: String(list.version),
  enabled: true,
  category: "false_positive",
  warninglist_entry_count: String(list.size),
  valid_attributes: matchingAttributesOf(list).join(", ") || "ALL",
});

const ENTRIES_AT_ONCE = 5000;

async function* writeList({ caller }: MispCall, list: WarningList): AsyncGenerator<string> {
  const [header, warninglist_id] = [describe(list), idOf(list)];
  const WarninglistType = header.valid_attributes.split(", ").map((type) => ({ type, warninglist_id }));
  yield `{"Warninglist":${JSON.stringify({ ...header, WarninglistType }).slice(0, -1)},"WarninglistEntry":[`;
  for (let start = 0; start < list.size; start += ENTRIES_AT_ONCE) {
    const { rows } = await warningEntries(caller, list.name, { start, limit: ENTRIES_AT_ONCE });
    if (rows.length === 0) break;
    const entries = rows.map(({ entry, comment = null }, at) => ({
      id: String(start + at + 1),
      value: entry,
      warninglist_id,
      comment,
    }));
    yield (start > 0 ? "," : "") + JSON.stringify(entries).slice(1, -1);
  }
  yield "]}}";
}

const VALUES_IN_TURN = 500;

async function checkValues({ caller, body }: MispCall): Promise<object> {
  const given = isObject(body) ? Object.values(body).flat() : [body].flat();
  if (given.length === 0) throw invalid("Send the values to check, as a JSON array.");
  const most = caller.directory.setting("maxLookupValues");
  if (given.length > most) throw new Refusal("tooLarge", `Check at most ${most} values at once (maxLookupValues).`);
  const warnings = await currentWarnings(caller);
  const ids = new Map((await allWarningLists(caller)).map((list) => [list.name, idOf(list)]));
  const hits: [string, object[]][] = [];
  for (const [at, one] of given.entries()) {
    if (at % VALUES_IN_TURN === VALUES_IN_TURN - 1) await nextTurn();
    const text = readText("Each value", one);
    const { type, value } = readValue(text);
    const found = warnings.about(checkedValueOf(type, value));
    if (found.length > 0)
      hits.push([text, found.map(({ list, entry }) => ({ id: ids.get(list), name: list, matched: entry }))]);
  }
  // PHP writes an empty map as an array, and clients have come to expect that.
  return hits.length > 0 ? Object.fromEntries(hits) : [];
}

export const warningListRoutes: MispRoute[] = [
  {
    path: "/warninglists/index",
    handle: async ({ caller }) => ({
      Warninglists: (await allWarningLists(caller)).map((list) => ({ Warninglist: describe(list) })),
    }),
  },
  {
    path: "/warninglists/view/:warninglist",
    async handle(call) {
      const [id = ""] = call.positional;
      const list = (await allWarningLists(call.caller)).find((one) => idOf(one) === id);
      if (!list) throw notFound(`no warning list ${quote(id)}.`);
      await call.ticket.reserve(list.size > ENTRIES_AT_ONCE ? COSTS.stream : 0);
      return textAnswer(call, writeList(call, list));
    },
  },
  { path: "/warninglists/checkValue", handle: checkValues },
];
