// The settings of dnsmasq, in which `address=/one.example/two.example/ANSWER` decides how those domains resolve.
import { Host } from "../../../values/indicators/indicator-types.ts";
import {
  ALLOWS,
  before,
  block,
  FORWARDS,
  isLocalName,
  isSink,
  PATTERN,
  REWRITES,
  type Rule,
  SETTING,
  type Syntax,
  skip,
  WILDCARD,
} from "./syntax.ts";

/** Why the setting does not block its domains. Undefined if it does block them. */
function whyNotBlocking(setting: string, answer: string): string | undefined {
  if (answer === "") return undefined;
  // "#" is the null address for `address`, but the usual resolvers for `server`.
  if (setting === "address") return answer === "#" || isSink(answer) ? undefined : REWRITES;
  if (answer === "#") return ALLOWS;
  return answer === "0.0.0.0" || answer === "::" ? undefined : FORWARDS;
}

function parse(line: string): Rule[] | undefined {
  const [, setting, value = ""] = /^(?:--)?([a-z][a-z\d-]*)(?: ?= ?(.*))?$/.exec(before(/\s#/, line)) ?? [];
  if (!setting) return undefined;
  if (!/^(address|server|local)$/.test(setting) || !value.startsWith("/")) return [skip(SETTING)];
  const domains = value.slice(1).split("/");
  const answer = domains.length > 1 ? (domains.pop() ?? "") : "";
  const why = whyNotBlocking(setting, answer);
  return domains.map((written) => {
    const domain = written.replace(/^\./, "");
    if (/^#?$|\*/.test(domain)) return skip(why ?? (domain.startsWith("*.") ? WILDCARD : PATTERN));
    // The longest domain that matches decides, so a rule cancels only a block of the same domain.
    if (why) return skip(why, domain);
    return isLocalName(domain) ? skip(SETTING) : domain.includes(".") ? block(domain, Host) : skip(PATTERN);
  });
}

export const dnsmasq: Syntax = {
  sign: /^(?:--)?(?:(?:address|server|local|ipset|nftset|rebind-domain-ok) ?= ?\/|(?:server|listen-address|bogus-nxdomain|ignore-address|host-record|cname)=[\w:])/,
  filler: /^[a-z]+(?:-[a-z\d]+)*(?:=|$)/,
  cancelling: /(?:server|local) ?= ?\/|\/(?!0\.0\.0\.0)[\da-f]{0,4}[.:][\da-f.:]{1,45}[ \t]*(?:\n|#|$)/i,
  parser: () => parse,
};
