// The items of an OpenIOC definition, and the values that they name.
import { child, textAt, type XmlNode } from "../../io/xml-stream.ts";
import {
  Address,
  EmailAddress,
  File,
  Host,
  type IndicatorType,
  Mutex,
  RegistryKey,
  Url,
  UserAgent,
} from "../../values/indicators/indicator-types.ts";
import { type Recognised, recognise } from "../../values/indicators/recognise.ts";
import type { Findings } from "../reading/findings.ts";
import { readRegistryKey } from "../reading/registry-key.ts";
import { allOf, anyOf, type Condition, noteInexact, single, type TestedThing } from "../reading/typed/conditions.ts";
import type { Fact } from "../reading/typed/context.ts";
import { readDeclared } from "../reading/typed/declared-value.ts";

export interface Item {
  line: number;
  /** What it searches, such as `FileItem/Md5sum`. */
  term: string;
  text: string;
  condition: string;
  comment: string;
  /** It holds for this very text, as "is" and "contains" do. */
  isExact: boolean;
}

/** By the end of an item's search term. The first that fits decides. */
const TERMS: [RegExp, IndicatorType | undefined][] = [
  [/Sections|Resource|Certificate|imphash/i, undefined],
  [/(md5|sha1|sha256)(sum)?$/i, File],
  [/UserAgent$/i, UserAgent],
  [/(\/DNS|\/Host|HostName|RecordName|Domain(Name)?)$/i, Host],
  [/(remoteIP|localIP|IPv[46]Address|\/IP(Address)?|ReceivedFromIP|RouteEntryItem\/Destination)$/i, Address],
  [/(URL|URI)$/i, Url],
  [/^Email\/(From|ReplyTo|Return-?Path)$/i, EmailAddress],
  [/Mutex(\/Name)?$/i, Mutex],
  [/^RegistryItem\/(Key)?Path$/i, RegistryKey],
];
const typeOf = (term: string) => TERMS.find(([pattern]) => pattern.test(term))?.[1];

const SUBJECTS: [RegExp, TestedThing][] = [
  [/^FileItem\//i, "file"],
  [/PortItem\/(remoteIP|remotePort|protocol)$|^Network\/DNS$/i, "endpoint"],
  [/^RegistryItem\/((Key)?Path|ValueName|Type)$/i, "registry key"],
  [/Handle\/(Name|Type)$/i, "mutex"],
];

const FACT_NAMES = new Map([
  ["fileitem/filename", "File name"],
  ["fileitem/sizeinbytes", "File size"],
  ["portitem/remoteport", "Port"],
]);

export const isAnd = ({ attributes }: XmlNode) => attributes.get("operator")?.toUpperCase() === "AND";
export const isNegated = ({ attributes }: XmlNode) => /^(true|1)$/i.test(attributes.get("negate") ?? "");

export function conditionOf(node: XmlNode, isInNegation: boolean): Condition<Item> {
  const negated = isInNegation || isNegated(node);
  if (node.name !== "IndicatorItem") {
    const parts = node.children
      .filter(({ name }) => /^Indicator(Item)?$/.test(name))
      .map((each) => conditionOf(each, negated));
    return isAnd(node) ? allOf(parts) : anyOf(parts);
  }
  const [term, text] = [child(node, "Context")?.attributes.get("search") ?? "", textAt(node, "Content")];
  const condition = `${negated ? "not " : ""}${(node.attributes.get("condition") ?? "is").toLowerCase()}`;
  const isExact = condition === "is" || condition === "contains";
  const item = { line: node.line, term, text, condition, comment: textAt(node, "Comment"), isExact };
  if (!isExact) return single(item, { namesValue: false });
  const [type, subject] = [typeOf(term), SUBJECTS.find(([pattern]) => pattern.test(term))?.[1]];
  return single(item, { subject, namesValue: type !== undefined, hashes: type === File ? [text] : [] });
}

/** The values of items that belong together. The other items are facts about those values. */
export function readItems(found: Findings, items: Item[]): { values: Recognised[]; facts: Fact[] } {
  const beside = (term: RegExp) => items.find((item) => item.isExact && term.test(item.term))?.text ?? "";
  const [valueName, isMutex] = [
    beside(/^RegistryItem\/ValueName$/i),
    /^(mutant|mutex)$/i.test(beside(/Handle\/Type$/i)),
  ];
  const described: Item[] = [];
  const values = items.flatMap((item) => {
    const { line, term, text, condition } = item;
    const type = isMutex && /Handle\/Name$/i.test(term) ? Mutex : typeOf(term);
    if (!item.isExact) noteInexact(found, `${term} ${condition} ${text}`);
    else if (!text) found.reject(line, term, "The item's Content is empty.");
    else if (type === RegistryKey && /^HK/i.test(text)) return readRegistryKey(found, line, text, valueName);
    // "Contains" may give a mere fragment, which is not a mistake in the file.
    else if (type && type !== RegistryKey && (condition === "is" || recognise(text, type)))
      return readDeclared(found, line, text, type);
    else described.push(item);
    return [];
  });
  if (values.length === 0) {
    for (const { term, condition, text } of described) {
      if (typeOf(term)) noteInexact(found, `${term} ${condition} ${text}`);
      else found.skipType(term, text);
    }
  }
  return { values, facts: described.map(({ term, text }) => [FACT_NAMES.get(term.toLowerCase()) ?? term, text]) };
}
