// The values in a CybOX object, as STIX 1 holds them.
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
import { type Recognised, recognise } from "../../values/indicators/recognise.ts";
import type { Findings } from "../reading/findings.ts";
import { readRegistryKey } from "../reading/registry-key.ts";
import { noteInexact, type TestedThing } from "../reading/typed/conditions.ts";
import type { Fact } from "../reading/typed/context.ts";
import { readDeclared } from "../reading/typed/declared-value.ts";
import { rangeOf } from "../reading/values.ts";

/** By the object that an element's namespace names, and the element. */
const FIELDS = new Map<string, IndicatorType>([
  ["Address Address_Value", Address],
  ["Hostname Hostname_Value", Host],
  ["DomainName Value", Host],
  ["URI Value", Url],
  ["Link Value", Url],
  ["AS Number", Asn],
  ["Mutex Name", Mutex],
  ["WinMutex Name", Mutex],
  ["HTTPSession User_Agent", UserAgent],
]);

const SUBJECTS: [RegExp, TestedThing][] = [
  [/File$/, "file"],
  [/^(Address|Hostname|DomainName|Port|SocketAddress|NetworkConnection|NetworkSocket|AS)$/, "endpoint"],
  [/^WinRegistryKey$/, "registry key"],
  [/Mutex$/, "mutex"],
];

/** Recipients, registrars, certificates and the parts of a file are not what the observable accuses. */
const NOT_ACCUSED =
  /^(To|CC|BCC|Sections|Resources|Headers|Digital_Signatures?|Nameservers|Contacts|Registra\w+|Observable_Source|Discovery_Method)$/;
/** The observable's own text, and its ties to other objects. */
const NOT_A_FIELD = /^(Title|Description|Keywords|Handling|Relationship|Related_Objects)$/;

const FACT_NAMES = new Map(Object.entries({ File_Name: "File name", Size_In_Bytes: "File size", Port_Value: "Port" }));

const kindOf = ({ namespace }: XmlNode) => /\b(\w+?)Obj(ect)?(-\d+)?$/.exec(namespace)?.[1] ?? "";

/** "Contains" holds for the value itself, too. */
function isExact({ attributes }: XmlNode): boolean {
  const isKnown = /^(Equals|Contains|InclusiveBetween)$/i.test(attributes.get("condition") ?? "Equals");
  return isKnown && attributes.get("apply_condition") !== "NONE";
}

/** What one object says, without the objects that it is related to. */
export class CyboxObject {
  /** The values of each field. Only the hashes of one field are one file's. */
  readonly fields: { line: number; values: Recognised[] }[] = [];
  readonly facts: Fact[] = [];
  /** The kind of its first field, such as `File`. */
  kind = "";
  #hasInexactField = false;
  #hasConditionOnDetail = false;

  constructor(
    private readonly found: Findings,
    node: XmlNode,
  ) {
    this.#read(node);
  }

  get subject(): TestedThing | undefined {
    return this.#hasInexactField ? undefined : SUBJECTS.find(([pattern]) => pattern.test(this.kind))?.[1];
  }

  /** All the conditions on an object's fields must hold, so that a sender with a subject is less than the sender. */
  get isNarrowed(): boolean {
    const hasData = this.facts.some(([name]) => name === "Data");
    return this.#hasInexactField || (this.#hasConditionOnDetail && (!this.subject || hasData));
  }

  #read(node: XmlNode) {
    const [{ found }, { name, children, line }] = [this, node];
    if (NOT_A_FIELD.test(name)) return;
    const objectType = node.attributes.get("xsi:type") ?? "";
    if (NOT_ACCUSED.test(name) || /Whois|X509/.test(objectType)) {
      found.note(
        "Skipped the parts of objects that accuse nobody, such as recipients and certificates.",
        objectType || name,
      );
      return;
    }
    this.kind ||= kindOf(node);
    const type = FIELDS.get(`${kindOf(node)} ${name}`);
    if (type) this.#add(line, this.#readField(node, type));
    else if (name === "Hashes")
      this.#add(
        line,
        children.flatMap((hash) => this.#readHash(hash)),
      );
    else if (children.length === 0) this.#readDetail(node);
    else {
      const key = children.find((each) => each.name === "Key" && kindOf(each) === "WinRegistryKey");
      if (key) this.#add(line, this.#readKey(node, key));
      for (const each of children) this.#read(each);
    }
  }

  #add(line: number, values: Recognised[]) {
    if (values.length > 0) this.fields.push({ line, values });
  }

  #checkExact(node: XmlNode): boolean {
    if (isExact(node)) return true;
    this.#hasInexactField = true;
    noteInexact(this.found, `${node.attributes.get("condition")} ${node.text.trim()}`);
    return false;
  }

  #readDetail(node: XmlNode) {
    const isPartOfKey = this.kind === "WinRegistryKey" && this.fields.length > 0 && node.name !== "Data";
    if (!node.text.trim() || !this.#checkExact(node) || isPartOfKey) return;
    this.#hasConditionOnDetail ||= node.attributes.has("condition");
    this.facts.push([FACT_NAMES.get(node.name) ?? node.name.replaceAll("_", " "), node.text.trim()]);
  }

  #readField(node: XmlNode, type: IndicatorType): Recognised[] {
    if (!this.#checkExact(node)) return [];
    const [{ found }, condition, category] = [
      this,
      node.attributes.get("condition"),
      node.parent?.attributes.get("category"),
    ];
    const texts = node.text.split(node.attributes.get("delimiter") || "##comma##").map((part) => part.trim());
    if (condition === "InclusiveBetween") {
      const blocks = rangeOf(texts[0] ?? "", texts[1] ?? "");
      if (blocks.length === 0) found.reject(node.line, node.text, "This is not a range from one address to another.");
      return blocks;
    }
    if (type === Address && (category === "mac" || category === "atm")) {
      found.skipType(category, node.text);
      return [];
    }
    return texts.filter(Boolean).flatMap((text) => {
      // Many writers leave out the category of a mail address.
      const isMail = category === "e-mail" || (type === Address && !category && /@|\[at\]/.test(text));
      const declared = category === "asn" ? Asn : isMail ? EmailAddress : type;
      if (condition !== "Contains" || recognise(text, declared)) return readDeclared(found, node.line, text, declared);
      noteInexact(found, `Contains ${text}`);
      return [];
    });
  }

  #readHash(hash: XmlNode): Recognised[] {
    const [value, algorithm] = [child(hash, "Simple_Hash_Value"), textAt(hash, "Type")];
    if (value && /^(md5|sha-?(1|256)|)$/i.test(algorithm)) return this.#readField(value, File);
    this.facts.push([algorithm || "Hash", value?.text ?? textAt(hash, "Fuzzy_Hash_Value")]);
    return [];
  }

  #readKey(properties: XmlNode, key: XmlNode): Recognised[] {
    if (!isExact(key)) return [];
    const [path, hive] = [key.text.trim(), textAt(properties, "Hive")];
    if (!hive && !/^HK/i.test(path)) {
      this.found.note("Skipped registry keys that name no hive.", path);
      return [];
    }
    const whole = /^HK/i.test(path) ? path : `${hive}\\${path.replace(/^\\/, "")}`;
    const named = child(properties, "Values")?.children ?? [];
    return (named.length > 0 ? named : [undefined]).flatMap((value) =>
      readRegistryKey(this.found, properties.line, whole, textAt(value, "Name"), textAt(value, "Datatype")),
    );
  }
}
