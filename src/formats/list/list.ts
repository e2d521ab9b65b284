// A value a line, with comments. Hosts files, ad-block filters and resolver zones are such lists
// with something around each value.

import type { Line } from "../../io/text.ts";
import { Host, type IndicatorType } from "../../values/indicators/indicator-types.ts";
import { hasShape, isDefanged, recognise } from "../../values/indicators/recognise.ts";
import { trim } from "../../values/text.ts";
import { citesWriteUp, headsOtherNames, isBenignHeading } from "../prose/headings.ts";
import { withoutComment } from "../reading/comments.ts";
import type { Findings } from "../reading/findings.ts";
import { type ImportFormat, stepThrough } from "../reading/format.ts";
import { markingAbove } from "../reading/marking.ts";
import { valuesIn } from "../reading/values.ts";
import { roleOf } from "../table/column-names.ts";

const HOSTS_LINE =
  /^(?:0|0\.0\.0\.0|127\.\d+\.\d+\.\d+|255\.255\.255\.255|::[01]?|(?:fe[08]0|ff0[02])::\d(?:%\w+)?)\s+(.+)/;
const OWN_NAME = /^(localhost\d?(\.localdomain\d?)?|local|broadcasthost|ip6-\w+|0\.0\.0\.0)$/i;

/** Each gives the value of one line. */
const WRAPPINGS = [
  /^\|\|([^\s^$*|]+)\^?\|?(?:\$\S*)?$/, // Ad-block filter
  /^(?:address|server|local)=\/([^/\s]+)\//, // dnsmasq
  /^local-zone: *"([^"]+)"/, // Unbound
  /^(?!\S*\.rpz-)(\S+)\s+(?:\d+\s+)?(?:IN\s+)?CNAME\s+(?:\*?\.|rpz-drop\.)$/i, // Response policy zone
  /^add \S+ ([\da-f.:/]+)(?: |$)/i, // ipset
];
const DIRECTIVE = /^(\[Adblock|\$(TTL|ORIGIN)\b|server:$|create \S+ hash:|@@)|\b(SOA|NS)\s+\S+\.(\s|$)/;

/** The value without what a filter, a zone or a hosts file puts around it. */
export function valueOfLine(text: string): string {
  if (!/[\s|=]/.test(text)) return text;
  if (DIRECTIVE.test(text)) return "";
  const wrapped = WRAPPINGS.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return wrapped ?? HOSTS_LINE.exec(text)?.[1] ?? text;
}

class ListReader {
  /** What the heading above says of the lines below it. */
  #section?: { holds?: IndicatorType | "context"; lines: number };
  #hasStarted = false;
  #followsGap = false;
  #followsCitation = false;

  constructor(private readonly found: Findings) {}

  read({ number, text: written }: Line): void {
    const forced = this.found.options.type;
    // A mutex or a user agent may hold any mark, so only a whole line is a comment.
    if (forced && !hasShape(forced)) {
      this.#readFreeText(number, trim(written), forced);
      return;
    }
    const text = /^\s*Mozilla\//.test(written) ? trim(written) : withoutComment(written);
    const isGap = !/[\p{L}\d]/u.test(text);
    const followsGap = this.#followsGap;
    this.#followsGap = isGap;
    if (isGap) {
      if (this.#section?.lines) this.#section = undefined;
      return;
    }
    if (DIRECTIVE.test(text)) return;
    const hosts = HOSTS_LINE.exec(text)?.[1]?.split(/\s+/);
    if (!hosts) {
      this.#readValues(number, text, followsGap);
      return;
    }
    for (const name of hosts.filter((host) => !OWN_NAME.test(host))) {
      this.found.add(number, this.found.read(number, name, Host));
    }
  }

  #readFreeText(line: number, text: string, type: IndicatorType) {
    const role = this.#hasStarted ? undefined : roleOf(text);
    if (!text || /^#(\s|#|$)/.test(text)) return;
    this.#hasStarted = true;
    if (role?.holds !== "values") this.found.add(line, this.found.read(line, text, type));
  }

  #readValues(line: number, text: string, followsGap: boolean) {
    const holds = this.#section?.holds;
    const expected = this.found.options.type ?? (holds === "context" ? undefined : holds);
    const { values, unread } = valuesIn(valueOfLine(text), expected && hasShape(expected) ? expected : undefined);
    const isCited = this.#followsCitation && /^<?https?:/.test(text) && !isDefanged(text);
    this.#followsCitation = values.length === 0 && citesWriteUp(text) && !text.includes("://");
    if (values.length === 0 && this.#readHeading(text, followsGap)) return;
    this.#hasStarted = true;
    if (this.#section) this.#section.lines++;
    if (holds === "context" && !isDefanged(text) && !/^\w+$/.test(text)) {
      this.found.note("Skipped lines under a heading such as References or File names.", text);
    } else if (isCited) {
      this.found.note("Skipped links and values that the text gives as references.", text);
    } else if (unread.length === 0) {
      this.found.add(line, values);
    } else {
      this.found.add(line, this.found.read(line, valueOfLine(text), expected));
    }
  }

  #readHeading(text: string, followsGap: boolean): boolean {
    const role = roleOf(text);
    const isWords = !/\d\.\d|\w[.@\\/]\w|\w{28}/.test(text);
    const isTitle = this.#hasStarted ? followsGap && /^\p{Lu}/u.test(text) : !this.#section?.holds && /\s/.test(text);
    const isNamed = role?.holds === "values" || /^(file ?(name|path)s?|references?)$/i.test(text);
    if (!isWords || !(isNamed || isTitle || /:$|^\[.*\]$|^[=*-]{2}/.test(text))) return false;
    const isContext = isBenignHeading(text) || headsOtherNames(text);
    this.#section = { holds: isContext ? "context" : role?.holds === "values" ? role.type : undefined, lines: 0 };
    if (!isNamed) this.found.note("Skipped titles and headings.", text);
    return true;
  }
}

export const list: ImportFormat = {
  name: "list",
  matches: () => true,
  read(file, found) {
    found.labels = markingAbove(file.headLines);
    const reader = new ListReader(found);
    return stepThrough(file.lines(), (line) => reader.read(line));
  },
};

export const hosts: ImportFormat = {
  name: "hosts",
  matches({ headLines }) {
    const lines = headLines
      .slice(0, 1000)
      .map(({ text }) => withoutComment(text))
      .filter(Boolean);
    const isEntry = (text: string) => {
      const name = HOSTS_LINE.exec(text)?.[1]?.split(/\s/)[0] ?? "";
      return OWN_NAME.test(name) || recognise(name, Host)?.type === Host;
    };
    return lines.filter(isEntry).length > lines.length / 2;
  },
  read: list.read,
};
