// The settings of BIND, in which a domain is blocked by declaring a zone for it whose file leads nowhere.
import { Host } from "../../../values/indicators/indicator-types.ts";
import { block, FORWARDS, isLocalName, type Rule, SETTING, type Syntax, skip } from "./syntax.ts";

const ZONE = /^zone\s+"([^"]+)"\s*(?:IN\s*)?\{(.*)/i;
const EMPTY_ZONE_FILE = /\bfile\s+"[^"]*(?:null|block|black|sink|empty|malware|spyware|deny)/i;

function parse(line: string): Rule[] | undefined {
  const [, name, settings = ""] = ZONE.exec(line.slice(0, 1000)) ?? [];
  if (!name) return /[;{]$/.test(line) ? [skip(SETTING)] : undefined;
  if (/\btype\s+(forward|stub)/.test(settings)) return [skip(FORWARDS)];
  return [
    EMPTY_ZONE_FILE.test(settings) && name.includes(".") && !isLocalName(name) ? block(name, Host) : skip(SETTING),
  ];
}

export const bindZones: Syntax = { sign: ZONE, filler: /[;{]$/, parser: () => parse };
