// Response policy zones: zone files in which a record's name is the trigger, and its data is the action.
import { Host } from "../../../values/indicators/indicator-types.ts";
import {
  ALLOWS,
  before,
  block,
  isLocalName,
  isSink,
  NARROWS,
  REWRITES,
  type Rule,
  SETTING,
  type Syntax,
  skip,
  WILDCARD,
} from "./syntax.ts";

const OTHER_TRIGGER = "Skipped rules about clients or name servers, which do not accuse the name or address itself.";
const TTL_OR_CLASS = /^(\d[smhdw\d]*|IN)$/i;

/** `24.0.100.51.198` is 198.51.100.0/24. In IPv6, `zz` stands for `::`. */
function blockOfTrigger(reversed: string): string {
  const [prefix, ...parts] = reversed.split(".");
  parts.reverse();
  const isIPv4 = parts.length === 4 && !parts.includes("zz");
  return `${isIPv4 ? parts.join(".") : parts.join(":").replace(/:?zz:?/, "::")}/${prefix}`;
}

/** Why a record does not block its name. Undefined if it does block it. */
export function whyNotBlocking(name: string, type: string, data: string): string | undefined {
  if (type === "a" || type === "aaaa") return isSink(data) ? undefined : REWRITES;
  if (type !== "cname") return SETTING;
  if ([".", "*.", "rpz-drop.", "localhost."].includes(data)) return undefined;
  // A name that points to itself is the older way to let it pass.
  if (data === "rpz-passthru." || data === `${name}.`) return ALLOWS;
  return data === "rpz-tcp-only." ? NARROWS : REWRITES;
}

class ZoneParser {
  /** Names are held without their last dot. The zone's own name is empty until the file gives it. */
  #origin = "";
  #zone?: string;
  #owner = "";
  #isInBrackets = false;
  #lastBlocked = "";

  parse(line: string, isIndented: boolean): Rule[] | undefined {
    const text = before(/;|\s#/, line).toLowerCase();
    const continues = this.#isInBrackets;
    if (!text.includes('"')) this.#isInBrackets = (continues || text.includes("(")) && !text.includes(")");
    // A bracket that is never closed must not swallow the rules after it.
    if (continues && !/\scname\s/.test(text)) return [];
    if (continues) this.#isInBrackets = false;
    const words = text.split(/\s+/);
    const [first = "", second = ""] = words;
    if (first === "$origin") this.#origin = this.#fullName(second);
    if (first.startsWith("$")) return first === "$origin" || first === "$ttl" ? [] : [skip(SETTING)];

    // An indented record has the name of the one before it. Pasted zones are often indented as a whole.
    const hasOwner = !(
      (isIndented || !first.includes(".")) &&
      (TTL_OR_CLASS.test(first) || /^(ns|soa|a|aaaa|cname|txt|mx)$/.test(first))
    );
    const [type, data] = words.slice(hasOwner ? 1 : 0).filter((word, at) => at > 1 || !TTL_OR_CLASS.test(word));
    if (!type || !data || !/^[a-z]+\d*$/.test(type))
      return [{ does: "reject", why: "It is not a record of a zone file." }];
    if (hasOwner) this.#owner = this.#fullName(first);
    if (type === "soa") this.#zone ??= this.#owner;
    return type === "soa" || type === "ns" ? [] : this.#rulesOf(this.#trigger(), type, data);
  }

  #fullName(name: string): string {
    if (name === "@") return this.#origin;
    if (name.endsWith(".")) return name.slice(0, -1);
    return this.#origin ? `${name}.${this.#origin}` : name;
  }

  /** The record's name without that of the zone. */
  #trigger(): string {
    const zone = this.#zone ?? this.#origin;
    // Where the file names the zone only after its first record, the origin is that name.
    const suffix = [zone, this.#zone === "" && !/^rpz-/.test(this.#origin) ? this.#origin : ""].find(
      (name) => name && `.${this.#owner}`.endsWith(`.${name}`),
    );
    return suffix ? this.#owner.slice(0, -suffix.length - 1) : this.#owner;
  }

  #rulesOf(trigger: string, type: string, data: string): Rule[] {
    if (!trigger || isLocalName(trigger)) return [skip(SETTING)];
    if (/\.rpz-(client-ip|nsip|nsdname)$/.test(trigger)) return [skip(OTHER_TRIGGER)];
    const isWildcard = trigger === "*" || trigger.startsWith("*.");
    const value = trigger.endsWith(".rpz-ip") ? blockOfTrigger(trigger.slice(0, -".rpz-ip".length)) : trigger;
    const why = whyNotBlocking(trigger, type, data);
    // A name's own rule comes before any wildcard, so only a rule for the same name cancels it.
    if (why) return [skip(why, why === SETTING || isWildcard ? undefined : value)];
    if (isWildcard) return trigger.slice(2) === this.#lastBlocked ? [] : [skip(WILDCARD)];
    this.#lastBlocked = value;
    return [block(value, value === trigger ? Host : undefined)];
  }
}

export const rpz: Syntax = {
  sign: /^\$(?:TTL|ORIGIN)\s|^(?:\S+\s+)?(?:\d+\s+)?(?:IN\s+)?(?:\d+\s+)?(?:CNAME\s+(?:\*?\.|rpz-[\w-]+\.)(?:[\s;]|$)|SOA\s+\S+\s+\S+\s+[(\d]|NS\s+localhost\.)/i,
  header: /^\$(?:TTL|ORIGIN)\s|^(?:\S+\s+){1,3}SOA\s+\S+\s+\S+\s+[(\d]/i,
  filler: /\s(?:CNAME|A|AAAA)\s/,
  cancelling: /(?:CNAME|\sA|\sAAAA)[ \t]+[^.*\s]/i,
  parser() {
    const zone = new ZoneParser();
    return (line, isIndented) => zone.parse(line, isIndented);
  },
};
