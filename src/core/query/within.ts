// The filter `within`: what lies inside a block, or on a domain and below it.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type SqlBool, sql } from "kysely";
import { invalid } from "../../values/errors.ts";
import { Address, Cidr, EmailAddress, Host, type IndicatorType, Url } from "../../values/indicators/indicator-types.ts";
import { type Block, canonicalName, formatBlock, isAddress, toBlock } from "../../values/indicators/network.ts";
import { hostOfUrl, refang, toAddress, toCidr } from "../../values/indicators/normalise.ts";
import { quote } from "../../values/text.ts";
import type { Condition } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";
import { filter, type StoreFilter } from "./filtering.ts";
import { inChunks, selectedItems } from "./listing.ts";

interface Area {
  types: IndicatorType[];
  /** Every value in the area contains this text, so most other values need not be read. */
  fragment: string;
  holds(host: string): boolean;
}

function blockArea(block: Block): Area {
  const wholeOctets =
    block.bits === 32
      ? formatBlock(block)
          .split(/[./]/)
          .slice(0, Math.floor(block.prefix / 8))
      : [];
  return {
    types: [Address, Cidr, Url],
    fragment: block.bits === 32 ? wholeOctets.join(".") : ":",
    holds(host) {
      const inner = isAddress(host.split("/")[0] ?? "") ? toBlock(host) : undefined;
      return inner?.bits === block.bits && inner.first >= block.first && inner.last <= block.last;
    },
  };
}

function areaOf(text: string): Area {
  const block = toCidr(text) ?? toAddress(text);
  if (block) return blockArea(toBlock(block));
  const domain = canonicalName(refang(text).replace(/^\*?\./, ""));
  if (!domain)
    throw invalid(`The filter within must be a block such as 192.0.2.0/24, or a domain; got ${quote(text)}.`);
  return {
    types: [Host, Url, EmailAddress],
    fragment: domain,
    holds: (host) => host === domain || host.endsWith(`.${domain}`),
  };
}

const hostOf = (type: IndicatorType, summary: string) =>
  type === Url ? hostOfUrl(summary) : type === EmailAddress ? summary.split("@")[1] : summary;

/** No index orders addresses by number or names from the right, so the candidates are read and tested here. */
async function isWithin(scope: Scope, text: string): Promise<Condition> {
  const { types, fragment, holds } = areaOf(text.trim());
  const conditions = fragment ? [sql<SqlBool>`replace(item.name, ${fragment}, '') <> item.name`] : [];
  const ids: number[] = [];
  for (const type of types) {
    const candidates = selectedItems(scanning(scope), { kind: "indicator", type: type.name, conditions });
    for await (const rows of inChunks(candidates.select(["item.id", "name"]), 2500)) {
      for (const { id, name } of rows) if (holds(hostOf(type, name) ?? "")) ids.push(id);
      await nextTurn();
    }
  }
  return ids.length === 0 ? sql`false` : unseal(scope).engine.among("item.id", ids);
}

export const withinFilter: StoreFilter = {
  ...filter("text", "=", (scope, _operator, text) => isWithin(scope, text)),
  valueTest(_scope, text: string) {
    const { types, fragment, holds } = areaOf(text.trim());
    return (type, summary) => types.includes(type) && summary.includes(fragment) && holds(hostOf(type, summary) ?? "");
  },
};
