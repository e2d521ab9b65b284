// Builds XML in which text is always escaped: only what `element` returns counts as markup.

export interface Xml {
  readonly markup: string;
}

type Scalar = string | number | boolean;
/** What is null or undefined is left out. */
export type XmlContent = Xml | Scalar | null | undefined | readonly XmlContent[];
export type XmlAttributes = Record<string, Scalar | null | undefined>;

const REFERENCES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  // A parser would turn these into a line feed or a space.
  "\r": "&#13;",
  "\n": "&#10;",
  "\t": "&#9;",
};

// XML 1.0 has no way to write other control characters or half a surrogate pair, not even as a reference.
const ILLEGAL = String.raw`[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]`;
const SPECIAL_IN_TEXT = new RegExp(`[&<>"\r]|${ILLEGAL}`, "gu");
const SPECIAL_IN_ATTRIBUTE = new RegExp(`[&<>"\r\n\t]|${ILLEGAL}`, "gu");

const escaped = (value: Scalar, special: RegExp) =>
  String(value).replace(special, (character) => REFERENCES[character] ?? "\ufffd");

const NAME = /^[A-Za-z_][\w.-]*(:[A-Za-z_][\w.-]*)?$/;

function checked(name: string): string {
  if (NAME.test(name)) return name;
  throw new Error(`${JSON.stringify(name)} is not an XML name. Pass a name that a user chose through xmlName.`);
}

/** Turns any text, such as the label of a custom type's value, into a valid name for an element. */
export function xmlName(text: string): string {
  const name = text.replaceAll(" ", "").replace(/[^\w.-]/g, "_");
  return /^[A-Za-z_]/.test(name) ? name : `_${name}`;
}

function render(content: XmlContent): string {
  if (content === undefined || content === null) return "";
  if (typeof content !== "object") return escaped(content, SPECIAL_IN_TEXT);
  return "markup" in content ? content.markup : content.map(render).join("");
}

export function element(name: string, attributes: XmlAttributes = {}, ...content: XmlContent[]): Xml {
  let tag = checked(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== null) tag += ` ${checked(key)}="${escaped(value, SPECIAL_IN_ATTRIBUTE)}"`;
  }
  const inner = render(content);
  return { markup: inner ? `<${tag}>${inner}</${name}>` : `<${tag}/>` };
}

/** An element that holds one value, or nothing at all if the value is unset. */
export const leaf = (name: string, value: Scalar | null | undefined) =>
  value === undefined || value === null ? undefined : element(name, {}, value);

export const xmlDocument = (root: Xml) => `<?xml version="1.0" encoding="UTF-8"?>\n${root.markup}\n`;
