// OpenIOC 1.0 and 1.1. Each definition becomes a Report that its indicators link to.

import { ancestor, child, isXml, splitXml, textAt, type XmlNode } from "../../io/xml-stream.ts";
import {
  Address,
  EmailAddress,
  File,
  Host,
  type IndicatorType,
  Mutex,
  Url,
  UserAgent,
} from "../../values/indicators/indicator-types.ts";
import { type Recognised, recognise } from "../../values/indicators/recognise.ts";
import { DetailReader, type Details } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { type ImportFormat, stepThrough } from "../reading/format.ts";
import { readRegistryKey } from "../reading/registry-key.ts";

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
];

const termOf = (item: XmlNode) => child(item, "Context")?.attributes.get("search") ?? "";
const isAnd = (node?: XmlNode) => node?.attributes.get("operator")?.toUpperCase() === "AND";

function readItem(found: Findings, item: XmlNode): Recognised[] {
  const [term, text] = [termOf(item), textAt(item, "Content")];
  const condition = item.attributes.get("condition") ?? "is";
  if (!/^(is|contains)$/i.test(condition) || item.attributes.get("negate") === "true") {
    found.note("Skipped conditions that do not name one exact value.", `${condition} ${text}`);
    return [];
  }
  if (!text) {
    found.reject(item.line, term, "The item's Content is empty.");
    return [];
  }
  const beside = (pattern: RegExp) =>
    textAt(
      isAnd(item.parent) ? item.parent?.children.find((other) => pattern.test(termOf(other))) : undefined,
      "Content",
    );
  if (/^RegistryItem\/(Key)?Path$/i.test(term) && /^HK/i.test(text)) {
    return readRegistryKey(found, item.line, text, beside(/^RegistryItem\/ValueName$/i));
  }
  const isMutex = /Handle\/Name$/i.test(term) && /^(mutant|mutex)$/i.test(beside(/Handle\/Type$/i));
  const type = isMutex ? Mutex : TERMS.find(([pattern]) => pattern.test(term))?.[1];
  // "Contains" may give a mere fragment, which is not the file's fault.
  if (type && (condition === "is" || recognise(text, type))) return found.read(item.line, text, type);
  found.skipType(term, text);
  return [];
}

/** Items that must all hold describe one thing, so their hashes are one file's. */
function readNode(found: Findings, node: XmlNode, inherited: Details) {
  if (node.attributes.get("negate") === "true" && node.name === "Indicator") return;
  const isItem = ({ name }: XmlNode) => name === "IndicatorItem";
  const items = isItem(node) ? [node] : isAnd(node) ? node.children.filter(isItem) : [];
  const comment = items.map((item) => textAt(item, "Comment")).find(Boolean);
  const values = items.flatMap((item) => readItem(found, item));
  found.add(node.line, values, new DetailReader(found, inherited).set("description", comment).details);
  if (isItem(node)) return;
  for (const each of node.children) if (!(isAnd(node) && isItem(each))) readNode(found, each, inherited);
}

const isDefinition = ({ name }: XmlNode) => /^(ioc|OpenIOC)$/i.test(name);
const ABOUT = new Set(["short_description", "description", "link"]);
const isUnit = (node: XmlNode) =>
  ABOUT.has(node.name) || node.name === "IndicatorItem" || (node.name === "Indicator" && isAnd(node));

export const openIoc: ImportFormat = {
  name: "openioc",
  matches: (file) =>
    isXml(file) && /<(\w+:)?(ioc|OpenIOC)[\s>]/.test(file.head) && !/<(\w+:)?STIX_Package\b/.test(file.head),
  read(file, found) {
    let current: { definition?: XmlNode; name: string; about: DetailReader; shared?: Details } | undefined;
    return stepThrough(splitXml(file.text(), isUnit), (node) => {
      const definition = ancestor(node, isDefinition);
      if (!current || current.definition !== definition)
        current = { definition, name: "", about: new DetailReader(found) };
      if (node.name === "short_description") current.name = node.text.trim();
      if (node.name === "description") current.about.set("description", node.text);
      if (node.name === "link" && /^(family|threatgroup|category|tlp)$/i.test(node.attributes.get("rel") ?? "")) {
        current.about.set(node.attributes.get("rel") === "tlp" ? "labels" : "tags", node.text);
      }
      if (ABOUT.has(node.name)) return;
      const { name, about } = current;
      const id = `openioc:${definition?.attributes.get("id") ?? name}`;
      current.shared ??= {
        tags: about.details.tags,
        labels: about.details.labels,
        links: name ? [found.addGroup(node.line, { type: "Report", id, name, ...about.details })] : undefined,
      };
      readNode(found, node, current.shared);
    });
  },
};
