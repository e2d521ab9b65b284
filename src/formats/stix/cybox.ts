// The values in a CybOX observable, as STIX 1 holds them.

import { child, textAt, type XmlNode } from "../../io/xml-stream.ts";
import {
  Address,
  Asn,
  EmailAddress,
  File,
  Host,
  type IndicatorType,
  Mutex,
  Url,
  UserAgent,
} from "../../values/indicators/indicator-types.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import type { Findings } from "../reading/findings.ts";
import { readRegistryKey } from "../reading/registry-key.ts";
import { rangeOf } from "../reading/values.ts";

/** By the object that an element's namespace names, and the element. */
const FIELDS = new Map<string, IndicatorType>([
  ["Address Address_Value", Address],
  ["Hostname Hostname_Value", Host],
  ["DomainName Value", Host],
  ["URI Value", Url],
  ["AS Number", Asn],
  ["Mutex Name", Mutex],
  ["HTTPSession User_Agent", UserAgent],
]);

/** Recipients, registrars and the parts of a file are not what the observable accuses. */
const CONTEXT =
  /^(To|CC|BCC|Sections|Resources|Headers|Digital_Signature|Nameservers|Contacts|Registra\w+|Observable_Source|Discovery_Method)$/;

const objectOf = ({ namespace }: XmlNode) => /(\w+?)Obj(ect)?(-\d+)?$/.exec(namespace)?.[1];

function textsOf(found: Findings, { attributes, text }: XmlNode): string[] {
  const condition = attributes.get("condition") ?? "Equals";
  if (/^(Equals|Contains|InclusiveBetween)$/i.test(condition) && attributes.get("apply_condition") !== "NONE") {
    const texts = text.split(attributes.get("delimiter") || "##comma##");
    return texts.map((part) => part.trim()).filter(Boolean);
  }
  found.note("Skipped conditions that do not name one exact value.", `${condition} ${text}`);
  return [];
}

function readField(found: Findings, node: XmlNode, type: IndicatorType): Recognised[] {
  const [texts, category = ""] = [textsOf(found, node), node.parent?.attributes.get("category")];
  if (node.attributes.get("condition") === "InclusiveBetween") return rangeOf(texts[0] ?? "", texts[1] ?? "");
  if (type === Address && /^(mac|atm)$/.test(category)) {
    found.skipType(category, node.text);
    return [];
  }
  const expected = category === "asn" ? Asn : category === "e-mail" ? EmailAddress : type;
  return texts.flatMap((text) => found.read(node.line, text, expected));
}

function readHashes(found: Findings, { children }: XmlNode): Recognised[] {
  return children.flatMap((hash) => {
    const [value, algorithm] = [child(hash, "Simple_Hash_Value"), textAt(hash, "Type")];
    if (value && /^(md5|sha-?(1|256)|)$/i.test(algorithm)) return readField(found, value, File);
    found.skipType(algorithm, value?.text);
    return [];
  });
}

function readKey(found: Findings, node: XmlNode): Recognised[] {
  const [path, value] = [textAt(node, "Key"), child(child(node, "Values"), "Value")];
  const key = /^HK/i.test(path) ? path : `${textAt(node, "Hive")}\\${path.replace(/^\\/, "")}`;
  return readRegistryKey(found, node.line, key, textAt(value, "Name"), textAt(value, "Datatype"));
}

/** The values of each object in the node, with the node that holds them. */
export function* cyboxValues(found: Findings, node: XmlNode): Generator<{ node: XmlNode; values: Recognised[] }> {
  if (CONTEXT.test(node.name) || node.attributes.get("negate") === "true") return;
  if (/Whois|X509/.test(node.attributes.get("xsi:type") ?? "")) return;
  const type = FIELDS.get(`${objectOf(node)?.replace("WinMutex", "Mutex")} ${node.name}`);
  if (type) yield { node, values: readField(found, node, type) };
  else if (node.name === "Hashes") yield { node, values: readHashes(found, node) };
  else if (node.children.some((each) => each.name === "Key" && objectOf(each) === "WinRegistryKey"))
    yield { node, values: readKey(found, node) };
  else for (const each of node.children) yield* cyboxValues(found, each);
}
