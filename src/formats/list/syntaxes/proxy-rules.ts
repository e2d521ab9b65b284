// The rules of Clash, Surge and Quantumult: `KIND,value[,POLICY]`. A rule set leaves the policy to whoever uses it.
import { Host } from "../../../values/indicators/indicator-types.ts";
import { ALLOWS, before, block, PATTERN, type Rule, SETTING, type Syntax, skip } from "./syntax.ts";

const ITEM = `^(?:- +)?["']?`;
const RULE = new RegExp(`${ITEM}([A-Z][A-Z\\d-]+), ?([^,"']+)((?:,[^,"']*)*)["']?$`);
const SUFFIX = new RegExp(`${ITEM}\\+\\.([\\w.-]+)["']?$`);

function parse(line: string): Rule[] | undefined {
  const text = before(/\s(?:#|\/\/)/, line);
  if (/^(payload:|rules:|\[Rule\])$/.test(text)) return [];
  const suffix = SUFFIX.exec(text)?.[1];
  if (suffix) return [block(suffix, Host)];
  const [, kind, value = "", rest = ""] = RULE.exec(text) ?? [];
  if (!kind) return undefined;
  if (/KEYWORD|REGEX|WILDCARD/.test(kind)) return [skip(PATTERN)];
  const isName = /^(DOMAIN|HOST)(-SUFFIX)?$/.test(kind);
  if (!isName && !/^IP6?-CIDR6?$/.test(kind)) return [skip(SETTING)];
  const policy = rest.split(/, ?/).find((word) => word && !/^(no-resolve|extended-matching|pre-matching)$/.test(word));
  if (policy && !/^reject|block/i.test(policy)) return [skip(ALLOWS, value)];
  return [isName && !value.includes(".") ? skip(PATTERN) : block(value, isName ? Host : undefined)];
}

export const proxyRules: Syntax = {
  // A plain `DOMAIN,value` may as well be the row of a table.
  sign: new RegExp(`${ITEM}(?:(?:DOMAIN|HOST)-(?:SUFFIX|KEYWORD|REGEX|WILDCARD),|IP6?-CIDR6?,|\\+\\.\\w)|^- +DOMAIN,`),
  filler: /^(?:- +)?[A-Z][A-Z\d-]+,|^payload:$/,
  cancelling: /(?:DOMAIN|HOST|SUFFIX|CIDR6?),[^,\n]{1,100},/,
  parser: () => parse,
};
