// Filter lists for Adblock Plus, uBlock Origin and AdGuard. A rule is `[@@]pattern[$option,…]`.
import { Address, File, Host, Url } from "../../../values/indicators/indicator-types.ts";
import { isPublicSuffix, recognise, recogniseUnannounced } from "../../../values/indicators/recognise.ts";
import {
  ALLOWS,
  before,
  block,
  isSink,
  NARROWS,
  PATTERN,
  REWRITES,
  type Rule,
  type Syntax,
  skip,
  WILDCARD,
} from "./syntax.ts";

const COSMETIC = String.raw`^(?:[\w.,~*-]*[\w*]>{0,2})?(?:#@?[$?%]{0,2}#|\$@?\$)\S`;
const IS_COSMETIC = new RegExp(COSMETIC);
const CHANGES_PAGE = "Skipped rules that hide or change parts of a page.";

/** These leave a rule as wide as it is with no option. */
const NEUTRAL = /^(important|badfilter|match-case|network|reason=.*|_+)$/;
/** With one of these, a rule keeps a browser from opening the site at all. */
const WHOLE_SITE = /^(all|doc|document)$/;
/** Beside one of those, each of these only adds a kind of request. */
const REQUEST_KIND =
  /^(popup|script|image|stylesheet|css|subdocument|frame|xhr|xmlhttprequest|media|font|object|ping|websocket|other)$/;

/** AdGuard blocks with an error code, or with an address that leads nowhere. */
function rewritesToNothing(option: string): boolean {
  const answer = /^dnsrewrite=(.*)$/.exec(option)?.[1];
  if (answer === undefined) return false;
  return /^(refused|nxdomain|servfail)(;;)?$|^noerror(;;)?$/.test(answer) || isSink(answer.replace(/^noerror;a+;/, ""));
}

/** Why the options keep a rule from being about its whole value, if they do. */
function limitOf(options: string[]): string | undefined {
  const coversSite = options.some((option) => WHOLE_SITE.test(option));
  const limit = options.find(
    (option) =>
      !NEUTRAL.test(option) &&
      !WHOLE_SITE.test(option) &&
      !rewritesToNothing(option) &&
      !(coversSite && REQUEST_KIND.test(option)),
  );
  if (limit === undefined) return undefined;
  return limit.startsWith("dnsrewrite") ? REWRITES : NARROWS;
}

const HOST_PATTERN = /^(\|\||\||:\/\/)?([^\s|^/:$?=&]+|\[[\da-f:]+\])(\^[|*]?|\||\/\*?)?$/i;

function blockOf(pattern: string, coversSite: boolean): Rule {
  const [, start, name, end] = HOST_PATTERN.exec(pattern) ?? [];
  if (name) {
    if (/^\*?\.[^*]+$/.test(name) && end) return skip(WILDCARD);
    // With an open end, a pattern may well be the start of many names, such as "||ads.vendor.".
    const value =
      /^[.-]|\*/.test(name) || (!end && name.endsWith("."))
        ? undefined
        : start && end
          ? recognise(name, Host)
          : recogniseUnannounced(name);
    const isExact = value?.type === Address || (value?.type === Host && !isPublicSuffix(value.value.summary));
    return isExact ? block(name, Host) : skip(PATTERN);
  }
  // A path with an open end is the start of many URLs, unless the rule is about a page that is not to be opened.
  const [, anchor, url = "", urlEnd] = /^(\|\||\|(?=https?:\/\/))([^\s|^*]+)(\^\|?|\|)?$/.exec(pattern) ?? [];
  if (anchor === "||" && !url.includes("/")) return skip(/:\d+$/.test(url) ? NARROWS : PATTERN);
  return anchor && (urlEnd || coversSite) && recognise(url, Url)?.type === Url ? block(url, Url) : skip(PATTERN);
}

function exceptionOf(pattern: string, id: string, isImportant: boolean): Rule {
  if (/^\/.+\/$/.test(pattern))
    return { does: "skip", why: ALLOWS, cancels: { text: pattern.slice(1, -1), isRegex: true, id, isImportant } };
  const [, start, name] = HOST_PATTERN.exec(pattern) ?? [];
  const other = name ? undefined : blockOf(pattern, true);
  const text = name ?? (other?.does === "block" ? other.text : undefined);
  if (text === undefined) return skip(ALLOWS);
  const coversSubdomains = start === "||" || start === undefined;
  return {
    does: "skip",
    why: ALLOWS,
    cancels: { text: text.endsWith(".") ? `${text}*` : text, coversSubdomains, id, isImportant },
  };
}

function parseRule(rule: string): Rule {
  const cut = rule.lastIndexOf("$");
  const hasOptions = cut >= 0 && /^[\w~]/.test(rule.charAt(cut + 1));
  const written = hasOptions ? rule.slice(0, cut) : rule;
  const options = hasOptions
    ? rule
        .slice(cut + 1)
        .toLowerCase()
        .split(",")
    : [];
  const id = `${written.toLowerCase()}$${options.filter((option) => option !== "badfilter").sort()}`;
  if (options.includes("badfilter")) return { does: "skip", why: ALLOWS, disables: id };

  const [limit, isImportant] = [limitOf(options), options.includes("important")];
  if (written.startsWith("@@")) return limit ? skip(ALLOWS) : exceptionOf(written.slice(2), id, isImportant);
  if (limit) return skip(limit);
  const blocked = blockOf(
    written,
    options.some((option) => WHOLE_SITE.test(option)),
  );
  return blocked.does === "block" ? { ...blocked, id, isImportant } : blocked;
}

/** Filter lists also have the lines of hosts files, and plain values. */
function isPlainLine(rule: string): boolean {
  if (/^[\da-f.:]+\s/i.test(rule)) return true;
  const isValue = /^https?:\/\/[^\s$^*|]+$|^[\da-f.:]+(\/\d+)?$/i.test(rule);
  const type = isValue ? recogniseUnannounced(rule)?.type : undefined;
  return type !== undefined && (type !== File || rule.length >= 32);
}

export const adblock: Syntax = {
  sign: new RegExp(
    String.raw`^@@\S|^\|\|[^\s|$]+\|?(?:\$|$|\s+[#!])|^\|[^\s|$]+\|?\$\w|^\|?[^\s|^$]+\^\|?(?:\$|$)|^[\w.*-]+\$(?:badfilter|important|dns\w+=|denyallow=|client=|ctag=|third-party|all$|doc)|${COSMETIC}`,
  ),
  header: /^\[(adblock|adguard|ublock)[^\]]*\]$/i,
  filler: /^[|/&.-]\S+$/,
  cancelling: /@@|badfilter/,
  usualBlock: /^\|\|([a-z\d][a-z\d._-]{0,252}\.[a-z]{2,63})\^$/,
  parser: () => (line) => {
    if (/^\[(adblock|adguard|ublock)/i.test(line)) return [];
    if (IS_COSMETIC.test(line)) return [skip(CHANGES_PAGE)];
    const rule = before(/\s[#!]/, line);
    return isPlainLine(rule) ? undefined : [parseRule(rule)];
  },
};
