// The settings of Unbound, in which a local zone's type, or its data, decides how a domain resolves.
import { Host, type IndicatorType } from "../../../values/indicators/indicator-types.ts";
import { whyNotBlocking } from "./rpz.ts";
import {
  ALLOWS,
  before,
  block,
  FORWARDS,
  isLocalName,
  type LineParser,
  NARROWS,
  PATTERN,
  type Rule,
  SETTING,
  type Syntax,
  skip,
} from "./syntax.ts";

/** A redirect blocks too, unless its data gives a real address, which then cancels it. */
const BLOCKS = /^((inform_|always_)?deny|(always_)?refuse|static|(inform_)?redirect|always_(nxdomain|nodata|null))$/;
const PASSES = /^((always_|type)?transparent|inform|nodefault|noview)$/;

function parser(): LineParser {
  let [clause, lastBlocked] = ["server", ""];

  function blockOf(value: string, type?: IndicatorType): Rule[] {
    if (isLocalName(value)) return [skip(SETTING)];
    if (type === Host && !value.includes(".")) return [skip(PATTERN)];
    // A view's zones are for some clients only.
    if (clause === "view") return [skip(NARROWS)];
    // A zone and its data are one block.
    const isRepeat = value === lastBlocked;
    lastBlocked = value;
    return isRepeat ? [] : [block(value, type)];
  }
  const skipOf = (why: string, value: string) => [skip(why, clause === "view" || why === SETTING ? undefined : value)];

  return (line) => {
    const [, setting, rest = ""] = /^(?:server: *)?([a-z][a-z\d-]*):(.*)$/.exec(before(/[\s"]#/, line)) ?? [];
    if (!setting) return undefined;
    const [written = "", ...words] = rest.toLowerCase().replace(/["']/g, " ").trim().split(/\s+/);
    const name = written.replace(/\.$/, "");
    if (!written) {
      clause = setting;
      return [];
    }
    if (setting === "local-zone" || setting === "response-ip") {
      const [type = ""] = words;
      if (BLOCKS.test(type)) return blockOf(name, setting === "local-zone" ? Host : undefined);
      if (PASSES.test(type)) return skipOf(ALLOWS, name);
      return /^block_a+$|^ipset$/.test(type)
        ? [skip(NARROWS)]
        : [{ does: "reject", why: "The zone has no type that Unbound knows." }];
    }
    if (setting === "local-data" || setting === "response-ip-data") {
      const [type = "", data = ""] = words.filter((word, at) => at > 1 || !/^(\d+|in)$/.test(word));
      const why = whyNotBlocking(name, type, data);
      return why ? skipOf(why, name) : blockOf(name, setting === "local-data" ? Host : undefined);
    }
    // A zone with tags is for the clients that have them.
    if (setting === "local-zone-tag" || setting === "response-ip-tag") return skipOf(NARROWS, name);
    return [skip(/^(forward|stub)-/.test(setting) || /^(forward|stub)-/.test(clause) ? FORWARDS : SETTING)];
  };
}

export const unbound: Syntax = {
  sign: /^(?:server: *)?(?:local-(?:zone|data)|response-ip|forward-(?:zone|addr|host)|stub-(?:zone|addr|host))[a-z-]*:|^(?:server|view):$/,
  header: /^server:$/,
  filler: /^[a-z]+(?:-[a-z\d]+)*:(?:\s|$)/,
  cancelling: /transparent|inform\b|nodefault|noview|local-data:|response-ip-|local-zone-tag/,
  parser,
};
