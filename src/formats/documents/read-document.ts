// Hands a document to the prose reader as Markdown, and adds what only the document as a whole can tell.

import { getDomain } from "tldts";
import type { Line } from "../../io/text.ts";
import type { IndicatorDraft } from "../../values/drafts.ts";
import { isDraft } from "../../values/drafts.ts";
import { Address, Cidr, EmailAddress, Host, Url } from "../../values/indicators/indicator-types.ts";
import { isDefanged } from "../../values/indicators/recognise.ts";
import { type Defanging, readProse } from "../prose/prose.ts";
import { type Mention, mentionsIn } from "../prose/prose-words.ts";
import type { Findings } from "../reading/findings.ts";
import { accusingBlocks, needsAccusing } from "./accusing.ts";
import { coverOf } from "./cover.ts";
import { type Block, type Document, textOf } from "./document.ts";

const LINES_AT_ONCE = 500;

interface DocumentLine {
  text: string;
  block: Block;
}

function asMarkdown(blocks: Block[]): DocumentLine[] {
  return blocks.flatMap((block, index): DocumentLine[] => {
    const before = blocks[index - 1];
    if (block.kind !== "row") {
      const text = block.kind === "heading" ? `# ${block.text}` : block.text;
      return (before?.kind === "row" ? ["", text] : [text]).map((text) => ({ text, block }));
    }
    const row = `| ${block.cells.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", "<br>")).join(" | ")} |`;
    const rule = `|${"---|".repeat(block.cells.length)}`;
    return (before?.kind === "row" ? [row] : ["", row, rule]).map((text) => ({ text, block }));
  });
}

const summariesOf = (mentions: Mention[]) => new Set(mentions.flatMap(({ found }) => found?.value.summary ?? []));

const NETWORK_TYPES = new Set([Address, Cidr, EmailAddress, Host, Url]);

/** What the document as a whole holds against a value that the prose reader took from one of its blocks. */
function objectionsOf({ blocks, doubtfulWords = [], parties = [] }: Document) {
  const marked = blocks.map(textOf).filter(isDefanged);
  const defanged = summariesOf(marked.flatMap(mentionsIn).filter(({ word }) => isDefanged(word)));
  const doubtful = summariesOf(doubtfulWords.flatMap(mentionsIn));
  const ownDomains = new Set(parties.flatMap((party) => getDomain(party) ?? []));
  const needsAccusation = needsAccusing(blocks);
  const accused = summariesOf(accusingBlocks(blocks).map(textOf).flatMap(mentionsIn));
  return ({ type, value: { summary } }: IndicatorDraft): keyof typeof OBJECTIONS | undefined => {
    if (doubtful.has(summary)) return "cut";
    if (!NETWORK_TYPES.has(type) || defanged.has(summary)) return undefined;
    if (ownDomains.has(getDomain(summary) ?? "")) return "own";
    return needsAccusation(summary) && !accused.has(summary) ? "mentioned" : undefined;
  };
}

const OBJECTIONS = {
  own: "Skipped the addresses and sites of those who wrote or received it.",
  cut: "A line break may have cut these values, so they have the verdict context and block nothing.",
  mentioned:
    "These values are not defanged and are not listed as indicators, so they have the verdict context and block nothing.",
};

/** `defanging` is for a kind of document in which only defanged values count, whatever its author did. */
export async function* readDocument(document: Document, found: Findings, defanging?: Defanging): AsyncGenerator<void> {
  if (found.options.textLength) {
    found.text = [document.title ?? [], document.blocks.map(textOf)].flat().join("\n");
    return;
  }
  const cover = coverOf(document, found);
  found.cover = cover;
  found.lastSeen = cover.date;
  if (cover.label) found.labels = [{ name: cover.label }];

  const markdown = asMarkdown(document.blocks);
  async function* lines(): AsyncGenerator<Line[]> {
    for (let at = 0; at < markdown.length; at += LINES_AT_ONCE) {
      yield markdown.slice(at, at + LINES_AT_ONCE).map(({ text }, index) => ({ number: at + index + 1, text }));
    }
  }
  const objectionTo = objectionsOf(document);
  const blockAt = (line: number) => (markdown[line - 1] as DocumentLine).block;

  /** Takes back what the prose reader has just found, and puts it in again with its place in the document. */
  function review() {
    const { entries, rejected } = found.take();
    for (const { line, text, reason } of rejected) found.reject(blockAt(line).line, text, reason);
    for (const { line, draft } of entries) {
      if (!isDraft(draft)) continue;
      if (draft.kind === "indicator") {
        const objection = objectionTo(draft);
        if (objection) found.note(OBJECTIONS[objection], draft.value.summary);
        if (objection === "own") continue;
        if (objection) draft.verdict = "context";
      }
      found.addDraft(blockAt(line).line, draft);
    }
  }

  for await (const _ of readProse(lines, found, defanging)) {
    review();
    yield;
  }
  review();
}
