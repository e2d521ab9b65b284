// Word files. A line number is the number of the paragraph or row.
import { type ByteSource, collect } from "../../io/bytes.ts";
import { readText } from "../../io/text.ts";
import { descendants, splitXml, type XmlNode } from "../../io/xml-stream.ts";
import { invalid, messageOf } from "../../values/errors.ts";
import { parseTime } from "../../values/time.ts";
import type { ImportFormat } from "../reading/format.ts";
import { plainText } from "./document.ts";
import { documentOfHtml, numberedByBlock } from "./html-blocks.ts";
import { readDocument } from "./read-document.ts";

async function elementsOf(part: ByteSource | undefined, names: string[]): Promise<XmlNode[]> {
  const elements: XmlNode[] = [];
  if (!part) return elements;
  for await (const nodes of splitXml(readText(part, "utf-8"), ({ name }) => names.includes(name)))
    elements.push(...nodes);
  return elements;
}

/** mammoth leaves out headers and footers, which is where most reports carry their marking. */
async function marginsOf(parts: Map<string, ByteSource>): Promise<string[]> {
  const margins: string[] = [];
  for (const [path, part] of parts) {
    if (!/^word\/(header|footer)\d*\.xml$/.test(path)) continue;
    for (const paragraph of await elementsOf(part, ["p"])) {
      const pieces = descendants(paragraph, "r").flatMap(({ children }) => children);
      margins.push(
        plainText(pieces.map(({ name, text }) => (name === "t" ? text : name === "tab" ? " " : "")).join("")),
      );
    }
  }
  return margins;
}

async function toHtml(source: ByteSource): Promise<string> {
  const { default: mammoth } = await import("mammoth");
  const buffer = await collect(source.read());
  try {
    const { value } = await mammoth.convertToHtml(
      { buffer },
      {
        convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
        includeEmbeddedStyleMap: false,
        // What the author struck out is no longer meant.
        styleMap: ["p[style-name='Title'] => h1:fresh", "strike => !"],
      },
    );
    return value;
  } catch (error) {
    throw invalid(`The Word file is damaged: ${messageOf(error).split("\n")[0]}.`);
  }
}

export const word: ImportFormat = {
  name: "docx",
  isDocument: true,
  matches: ({ archive }) => [...(archive?.keys() ?? [])].some((path) => /^word\/document\d*\.xml$/.test(path)),
  async *read({ source, archive }, found) {
    if (!archive) throw invalid("The file is not a Word document.");
    const properties = await elementsOf(archive.get("docProps/core.xml"), ["title", "modified"]);
    const property = (wanted: string) => properties.find(({ name }) => name === wanted)?.text;
    const { blocks } = await documentOfHtml([await toHtml(source)]);
    const margins = await marginsOf(archive);
    const [title, date] = [property("title"), parseTime(property("modified") ?? "")];
    yield* readDocument({ blocks: numberedByBlock(blocks), margins, title, date }, found);
  },
};
