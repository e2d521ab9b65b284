import { SaxesParser } from "saxes";

/** An element, known by its local name. */
class Element {
  text = "";
  children = [];

  constructor(name, attributes) {
    this.name = name;
    this.attributes = attributes;
  }

  /** Its descendants of that name, or all of them. */
  all(name) {
    return this.children.flatMap((child) => [...(!name || child.name === name ? [child] : []), ...child.all(name)]);
  }

  one(name) {
    return this.all(name)[0];
  }

  texts(name) {
    return this.all(name).map(({ text }) => text);
  }
}

/** The root of a document. Throws if the XML is ill-formed or uses a prefix that it does not declare. */
export function parseXml(xml) {
  const open = [new Element()];
  const parser = new SaxesParser({ xmlns: true });
  parser.on("opentag", (tag) => {
    const attributes = Object.values(tag.attributes).map(({ name, value }) => [name, value]);
    const element = new Element(tag.local, Object.fromEntries(attributes));
    open.at(-1).children.push(element);
    open.push(element);
  });
  parser.on("text", (text) => {
    open.at(-1).text += text;
  });
  parser.on("closetag", () => open.pop());
  parser.write(xml).close();
  return open[0].children[0];
}
