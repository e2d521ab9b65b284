// Gives each line of a list to the syntax that it is in. Filter lists mix syntaxes, so any list may have any rule.
import type { Line } from "../../io/text.ts";
import { trim } from "../../values/text.ts";
import { isComment } from "../reading/comments.ts";
import { adblock } from "./syntaxes/adblock.ts";
import { bindZones } from "./syntaxes/bind-zones.ts";
import { dnsmasq } from "./syntaxes/dnsmasq.ts";
import { accessRules, ipset, routerOs } from "./syntaxes/firewall.ts";
import { hostsFile } from "./syntaxes/hosts.ts";
import { namedRanges } from "./syntaxes/named-ranges.ts";
import { proxyRules } from "./syntaxes/proxy-rules.ts";
import { rpz } from "./syntaxes/rpz.ts";
import type { LineParser, Rule, Syntax } from "./syntaxes/syntax.ts";
import { unbound } from "./syntaxes/unbound.ts";

const SYNTAXES = [
  adblock,
  rpz,
  dnsmasq,
  unbound,
  bindZones,
  proxyRules,
  ipset,
  routerOs,
  accessRules,
  namedRanges,
  hostsFile,
];

export const CANCELLING = new RegExp(SYNTAXES.flatMap(({ cancelling }) => cancelling?.source ?? []).join("|"), "i");

/** The share of a file's lines that makes a syntax the file's own. */
const OWNING_SHARE = 0.3;

/** The syntax that the file as a whole is in, if any. It decides about lines that could be in several. */
export function syntaxOf(headLines: Line[]): Syntax | undefined {
  const lines = headLines
    .map(({ text }) => trim(text.slice(0, 1000)))
    .filter((text) => text && !isComment(text))
    .slice(0, 1000);
  const shares = SYNTAXES.map(({ sign, header, filler }) => {
    const signs = lines.filter((text) => sign.test(text)).length;
    const share =
      signs && (signs + lines.filter((text) => filler?.test(text) && !sign.test(text)).length) / lines.length;
    return header?.test(lines[0] ?? "") ? 1 + share : share;
  });
  const best = Math.max(...shares);
  return best >= OWNING_SHARE ? SYNTAXES[shares.indexOf(best)] : undefined;
}

export class RuleReader {
  readonly #own?: LineParser;
  readonly #others: [RegExp, LineParser][];
  readonly #ownSign?: RegExp;

  constructor(own?: Syntax) {
    this.#own = own?.parser();
    this.#ownSign = own?.sign;
    this.#others = SYNTAXES.filter((syntax) => syntax !== own).map(({ sign, parser }) => [sign, parser()]);
  }

  /** Returns undefined for a line that is not in any of the syntaxes. `text` is the line trimmed, and is not a comment. */
  read(text: string, isIndented: boolean): Rule[] | undefined {
    const other = this.#ownSign?.test(text) ? undefined : this.#others.find(([sign]) => sign.test(text));
    return (other?.[1] ?? this.#own)?.(text, isIndented);
  }
}
