// Commands that fill a firewall: ipset's, RouterOS's, and the plain address rules of iptables, nginx and Apache.
import { ALLOWS, before, block, NARROWS, type Rule, SETTING, type Syntax, skip } from "./syntax.ts";

const ALLOWING_SET = /white|allow|trust/i;

const IPSET = String.raw`(?:sudo )?(?:\S*ipset )?(?:(?:-!|-exist|-q|-quiet) )*`;
const IPSET_COMMAND = new RegExp(`^${IPSET}(\\S+) (?:(?:-!|-exist) )?(\\S+)(?: (\\S+))?(.*)$`);

function parseIpset(line: string): Rule[] | undefined {
  const [, command = "", set = "", entry, options = ""] =
    IPSET_COMMAND.exec(before(/\s#/, line).replace(/\s+/g, " ")) ?? [];
  if (/^(create|-N|flush|-F|destroy|-X|swap|-W|rename|-E)$/.test(command) || line === "COMMIT") return [];
  if (!entry || !/^(add|-A|del|-D|test|-T)$/.test(command)) return undefined;
  if (/^(test|-T)$/.test(command)) return [skip(SETTING)];
  const id = `${set} ${entry.replace(/\/(32|128)$/, "")}`;
  if (/^(del|-D)$/.test(command)) return [{ does: "skip", why: ALLOWS, disables: id }];
  const [, description] = /\bcomment "([^"]*)"/.exec(options) ?? [];
  const allows = /\bnomatch\b/.test(options.replace(/"[^"]*"/, "")) || ALLOWING_SET.test(set);
  if (allows) return [skip(ALLOWS, entry)];
  // After a comma comes a port, an interface or a second address that must match too.
  if (entry.includes(",")) return [skip(NARROWS)];
  // A set may also hold ports, MAC addresses or other sets.
  return /\.|::|(:.*){7}/.test(entry) ? [{ ...block(entry), id, description }] : [skip(SETTING)];
}

export const ipset: Syntax = {
  sign: new RegExp(
    `^${IPSET}(?:(?:add|del|-A|-D)\\s+(?:-\\S+\\s+)?\\S+\\s+(?:\\d+\\.\\d|[\\da-f]*:[\\da-f]*:)|(?:create|-N)\\s+\\S+\\s+(?:(?:hash|bitmap|list):|\\w+hash))`,
  ),
  filler: /^(?:add|del|flush|swap|destroy) /,
  cancelling: /\bdel\s|-D\s|nomatch|(?:add|-A)\s+\S{0,30}(?:white|allow|trust)/i,
  parser: () => parseIpset,
};

function parseRouterOs(line: string): Rule[] | undefined {
  const settings = new Map(
    [...line.slice(0, 2000).matchAll(/\s([a-z-]+)=(?:"([^"]*)"|([^\s}]+))/g)].map(([, name, quoted, bare]) => [
      name,
      quoted ?? bare,
    ]),
  );
  const [address, list] = [settings.get("address"), settings.get("list")];
  if (!address || !list || !/\badd\s/.test(line))
    return /^[/:]|^(add|remove|set)\s/.test(line) ? [skip(SETTING)] : undefined;
  if (ALLOWING_SET.test(list)) return [skip(ALLOWS, address)];
  return [
    settings.get("disabled") === "yes" ? skip(SETTING) : { ...block(address), description: settings.get("comment") },
  ];
}

export const routerOs: Syntax = {
  sign: /^\/ip(?:v6)?[ /]firewall[ /]address-list|^(?::do ?\{ ?)?add (?=.{0,300}\blist=).{0,300}\baddress=/,
  cancelling: /list="?\S{0,30}(?:white|allow|trust)/i,
  parser: () => parseRouterOs,
};

const ADDRESS = String.raw`\d+\.\d+\.\d+\.\d+(?:/[\d.]+)?|[\da-f]*:[\da-f:]+(?:/\d+)?`;
const ACCESS_RULE = new RegExp(`^(allow|deny)(?: from)?\\s+(${ADDRESS}|all)\\s*(?:;|#|$)`, "i");
const IPTABLES_RULE = /^(?:sudo )?(?:\S*ip6?tables )?-[AID] \S+ (?:\d+ )?[-!]/;

function parseAccessRule(line: string): Rule[] | undefined {
  const [, action, address = ""] = ACCESS_RULE.exec(line) ?? [];
  if (action)
    return [address === "all" ? skip(SETTING) : /allow/i.test(action) ? skip(ALLOWS, address) : block(address)];
  if (!IPTABLES_RULE.test(line)) return /^(\*filter|:[\w-]+ \S+ \[.*|COMMIT)$/.test(line) ? [] : undefined;
  const command = before(/\s#/, line).replace(/ -m comment --comment ("[^"]*"|\S+)| --reject-with \S+/g, "");
  const [, verb, addresses, target = ""] =
    /-([AID]) \S+ (?:\d+ )?(?:-[sd]|--source|--destination) (\S+) -j (\S+)$/.exec(command) ?? [];
  if (!addresses) return [skip(/-j (DROP|REJECT)/.test(command) ? NARROWS : SETTING)];
  return addresses.split(",").map((text) => {
    if (verb === "D" || target === "ACCEPT") return skip(ALLOWS, text);
    return target === "DROP" || target === "REJECT" ? block(text) : skip(SETTING);
  });
}

export const accessRules: Syntax = {
  sign: new RegExp(`${ACCESS_RULE.source}|${IPTABLES_RULE.source}`, "i"),
  cancelling: /\ballow\s|-j ACCEPT|-D\s/i,
  parser: () => parseAccessRule,
};
