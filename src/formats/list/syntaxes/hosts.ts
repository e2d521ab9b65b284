// Hosts files: an address, then the names that resolve to it. Only an address that leads nowhere blocks them.
import { isIP } from "node:net";
import { Host } from "../../../values/indicators/indicator-types.ts";
import { before, block, isLocalName, isSink, REWRITES, type Rule, SETTING, SINK, type Syntax, skip } from "./syntax.ts";

const LINK_LOCAL = String.raw`(?:fe[08]0|ff0[02])::\d(?:%\w+)?`;
const IS_LINK_LOCAL = new RegExp(`^${LINK_LOCAL}$`);

function parse(line: string): Rule[] | undefined {
  const entry = before(/#|\s(?:;|\/\/)/, line);
  const [address = "", ...names] = entry.split(/\s+/);
  const leadsNowhere = isSink(address);
  if (names.length === 0 || !(leadsNowhere || isIP(address) || IS_LINK_LOCAL.test(address))) return undefined;
  const description = line.slice(entry.length).replace(/^[\s#;/]+/, "") || undefined;
  return names
    .filter((name) => !isLocalName(name))
    .map((name) => {
      if (!leadsNowhere) return skip(REWRITES);
      // A name of one label is that of the machine.
      return /^[\w-]+$/.test(name) ? skip(SETTING) : { ...block(name, Host), description };
    });
}

const sign = new RegExp(
  `^(?:(?:${SINK})\\s+(?![\\d.]+(?:\\s|$))[^\\s#;/]|${LINK_LOCAL}\\s|0\\.0\\.0\\.0\\s+[\\d.]{7})`,
);

export const hostsFile: Syntax = {
  sign,
  header: /^(?:127\.0\.0\.1|::1)\s+localhost\b/,
  filler: /^[\da-f.:]{3,45}\s+[\w-]+\.[\w.-]+(?:\s|$)/i,
  usualBlock: /^(?:0\.0\.0\.0|127\.0\.0\.1)[ \t]([a-z\d][a-z\d._-]{0,252}\.[a-z]{2,63})$/,
  parser: () => parse,
};
