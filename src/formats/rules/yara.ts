// YARA rules. The file becomes one Signature, and the sample hashes in its `meta` sections become Files.

import { File } from "../../values/indicators/indicator-types.ts";
import { type Recognised, recognise } from "../../values/indicators/recognise.ts";
import { DetailReader } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { type ImportFormat, stepThrough } from "../reading/format.ts";
import { markingIn } from "../reading/typed/markings.ts";
import { timeOf } from "../reading/typed/versions.ts";
import { addSignature } from "./signature.ts";

const RULE = /^[ \t]*(?:(?:private|global)[ \t]+)*rule[ \t]+(\w+)[ \t]*(?::([\w \t]*))?(?:\{|\/[/*]|$)/m;
const FIELD = /\b(\w+)\s*=\s*"((?:[^"\\]|\\.)*)"|\b(meta|strings|condition)\s*:|\/\/.*/g;

/** Other keys hold look-alikes: the hash of the rule itself, of a commit, or of a file that the rule must not match. */
const namesSample = (key: string) =>
  /hash|md5|sha|sample|^file$|^ref(erence)?\d*$/.test(key) &&
  !/imp|rule|logic|rich|fuzzy|cert|yara|ja3|malpedia|commit|git|section|authenti|false|(^|_)fps?(_|\d|$)|good|benign|clean|legit/.test(
    key,
  );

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

function readField(found: Findings, { reader, samples }: Rule, line: number, key: string, value: string) {
  if (/^desc(ription)?$/.test(key)) reader.set("description", value.replace(/\\(["\\])/g, "$1"));
  reader.set("labels", markingIn(value)?.name ?? (/^(\w+_)?tlp$/.test(key) ? value : undefined));
  if (/^(date|created|creation_date|first_imported)$/.test(key)) {
    reader.details.firstSeen ??= timeOf(value);
    reader.details.lastSeen = reader.details.firstSeen;
  }
  for (const word of value.split(/[\s,;]+/)) {
    const file = word.length >= 32 ? recognise(word) : undefined;
    if (file?.type !== File) continue;
    if (namesSample(key)) samples.push({ line, key, file });
    else found.note("Skipped hashes in fields that do not name a sample.", `${key} ${word}`);
  }
}

/** The name of the rule that a file starts with, if only comments and imports stand before it. */
function firstRuleOf(head: string): { name?: string; heading: string } {
  const trivia = /\s+|\/\*[\s\S]*?\*\/|\/\/.*|(?:import|include)\s*"[^"\n]*"/y;
  let start = 0;
  while (trivia.test(head)) start = trivia.lastIndex;
  const rule = RULE.exec(head.slice(start));
  return { name: rule?.index === 0 ? rule[1] : undefined, heading: head.slice(0, start) };
}

export const yara: ImportFormat = {
  name: "yara",
  matches: ({ head }) => firstRuleOf(head).name !== undefined && /\b(condition|strings|meta)\s*:/.test(head),
  async *read(file, found) {
    const first = firstRuleOf(file.head);
    const [links, heading] = [[await addSignature(file, found, "YARA", first.name ?? "")], markingIn(first.heading)];
    let rule: Rule | undefined;
    let inComment = false;
    yield* stepThrough(file.lines(), ({ number, text }) => {
      const wasInComment = inComment || /^\s*\/\*/.test(text);
      inComment = wasInComment && !text.includes("*/");
      if (wasInComment) return;
      const [, name, tags] = RULE.exec(text) ?? [];
      if (name) {
        if (rule) addSamples(found, rule);
        const reader = new DetailReader(found, { links, labels: heading && [heading] }).set(
          "description",
          `Matches the YARA rule ${name}.`,
        );
        rule = { reader: reader.addTags(tags?.split(/\s+/)), samples: [] };
      }
      if (!rule || (!rule.inMeta && !text.includes("meta"))) return;
      for (const [, key, value = "", section] of text.slice(0, 10_000).matchAll(FIELD)) {
        if (section) rule.inMeta = section === "meta";
        else if (key && rule.inMeta) readField(found, rule, number, key.toLowerCase(), value);
      }
    });
    if (rule) addSamples(found, rule);
  },
};
