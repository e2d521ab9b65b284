// YARA rules. The file becomes one Signature, and the sample hashes in its `meta` sections Files.

import { oneLine, readHead, storable } from "../../io/text.ts";
import { Refusal } from "../../values/errors.ts";
import { File } from "../../values/indicators/indicator-types.ts";
import { type Recognised, recognise } from "../../values/indicators/recognise.ts";
import { DetailReader } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { type ImportFile, type ImportFormat, stepThrough } from "../reading/format.ts";

/** A Signature holds no more. */
const MAX_LENGTH = 10_000_000;
const RULE = /^[ \t]*(?:(?:private|global)[ \t]+)*rule[ \t]+(\w+)[ \t]*(?::([\w \t]*))?(?:\{|\/\/|$)/m;
const FIELD = /\b(\w+)\s*=\s*"((?:[^"\\]|\\.)*)"|\b(meta|strings|condition)\s*:|\/\/.*/g;

/** Other keys hold look-alikes, such as the hash of the rule itself. */
const namesSample = (key: string) =>
  /hash|md5|sha|sample|^file$|^ref(erence)?\d*$/.test(key) &&
  !/imp|rule|logic|rich|fuzzy|cert|yara|ja3|malpedia/.test(key);

export async function addSignature(file: ImportFile, found: Findings, fileType: string, firstRule: string) {
  const text = await readHead(file.text(), MAX_LENGTH + 1);
  if (text.length > MAX_LENGTH) {
    throw new Refusal("tooLarge", `The rules are longer than a Signature's limit of ${MAX_LENGTH} characters.`);
  }
  const name = oneLine(file.options.fileName ?? "", 200) || oneLine(firstRule, 200) || fileType;
  const fields = { fileName: name, fileType, fileText: storable(text) };
  return found.addGroup(1, { type: "Signature", id: `${fileType.toLowerCase()}:${name}:${firstRule}`, name, fields });
}

interface Rule {
  reader: DetailReader;
  samples: { line: number; key: string; file: Recognised }[];
  inMeta?: boolean;
}

/** `md5` and `sha256` are of one file, and so are `md5_1` and `sha256_1`. `hash1` and `hash2` are two. */
function addSamples(found: Findings, { samples, reader }: Rule) {
  const files = new Map<string, { line: number; hashes: Recognised[] }>();
  for (const [index, { line, key, file }] of samples.entries()) {
    const rest = key.replace(/md5|sha_?(256|1)/, "");
    const name = rest === key ? `${index}` : `of ${rest}`;
    const known = files.get(name) ?? { line, hashes: [] };
    known.hashes.push(file);
    files.set(name, known);
  }
  for (const { line, hashes } of files.values()) found.add(line, hashes, reader.details);
}

function readField({ reader, samples }: Rule, line: number, key: string, value: string) {
  if (/^desc(ription)?$/.test(key)) reader.set("description", value.replace(/\\(["\\])/g, "$1"));
  if (/^(\w+_)?tlp$/.test(key) || /^tlp:\w+/i.test(value)) reader.set("labels", value);
  if (!namesSample(key)) return;
  for (const word of value.split(/[\s,;]+/)) {
    const file = recognise(word);
    if (file?.type === File) samples.push({ line, key, file });
  }
}

export const yara: ImportFormat = {
  name: "yara",
  matches({ head }) {
    const start = head.search(RULE);
    const before = head.slice(0, Math.max(0, start)).replace(/\/\*[\s\S]*?(\*\/|$)|\/\/.*|^(import|include)\s.*/gm, "");
    return start >= 0 && !before.trim() && /\b(condition|strings|meta)\s*:/.test(head);
  },
  async *read(file, found) {
    const links = [await addSignature(file, found, "YARA", RULE.exec(file.head)?.[1] ?? "")];
    let rule: Rule | undefined;
    let inComment = false;
    yield* stepThrough(file.lines(), ({ number, text }) => {
      const wasInComment = inComment || /^\s*\/\*/.test(text);
      inComment = wasInComment && !text.includes("*/");
      if (wasInComment) return;
      const [, name, tags] = RULE.exec(text) ?? [];
      if (name) {
        if (rule) addSamples(found, rule);
        const reader = new DetailReader(found, { links }).set("description", `Matches the YARA rule ${name}.`);
        rule = { reader: reader.addTags(tags?.split(/\s+/)), samples: [] };
      }
      if (!rule || (!rule.inMeta && !text.includes("meta"))) return;
      for (const [, key, value = "", section] of text.slice(0, 10_000).matchAll(FIELD)) {
        if (section) rule.inMeta = section === "meta";
        else if (key && rule.inMeta) readField(rule, number, key.toLowerCase(), value);
      }
    });
    if (rule) addSamples(found, rule);
  },
};
