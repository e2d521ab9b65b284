// A long report names many innocent hosts: its sources, its author's, those that malware visits to test its
// connection. So a value that is not defanged counts only where the report presents it as an indicator.
import { mentionsIn } from "../prose/prose-words.ts";
import { type Block, textOf } from "./document.ts";

/** A shorter document is a note, whose values are its point, apart from its author's contact details. */
const LONG_REPORT_WORDS = 400;

const ACCUSES =
  /\b(indicators?|iocs?|c2s?|c&c|cnc|command[ -](and|&)[ -]control|malicious|phishing|attacker\w*|block ?list|(please|be|to) block(ed)?|beacon\w*|call ?backs?|exfiltrat\w+)\b/i;
const NAMES_KIND = /\b(domains?|host(name)?s?|ips?|ipv[46]|addresses|urls?|fqdns?|servers|infrastructure|senders?)\b/i;
const EXCUSES =
  /\b(legitimate|benign|connectivity|internet (access|connection)|(white|allow)list\w*|victims?|references?|sources|bibliography|about|contact|resolvers?|name ?servers?|sinkhol\w+)\b/i;

const wordsIn = (text: string) => text.match(/(?<!\S)\p{L}{2,}[.,]?(?!\S)/gu)?.length ?? 0;

const CONTACT = /@|^(https?:\/\/)?www\./;

/** Which plain values of this document count only where it accuses them. */
export function needsAccusing(blocks: Block[]): (value: string) => boolean {
  const texts = blocks.map(textOf).filter(Boolean);
  if (texts.reduce((sum, text) => sum + wordsIn(text), 0) >= LONG_REPORT_WORDS) return () => true;
  const isList = texts.filter((text) => wordsIn(text) === 0).length >= texts.length / 2;
  return (value) => !isList && CONTACT.test(value);
}

/** Lines that are neither values nor words, such as a program's strings, end a section when there are this many in a row. */
const MAX_STRAY_LINES = 10;

/** The blocks whose plain values the document accuses. */
export function accusingBlocks(blocks: Block[]): Block[] {
  // A section of indicators goes on through its subheadings. A list ends at the next line of words.
  let [isInSection, isInList, strayLines] = [false, false, 0];
  return blocks.filter((block) => {
    const text = textOf(block);
    const mentions = mentionsIn(text).filter(({ found }) => found);
    const rest = mentions.reduce((words, { word }) => words.replace(word, " "), text).trim();
    const [words, isAccusing, isExcusing] = [wordsIn(rest), ACCUSES.test(rest), EXCUSES.test(rest)];
    const isSentence = block.kind === "paragraph" && words > 8;
    // Outside a list or a table, a plain link nearly always leads to further reading.
    const hasOwnCell = (word: string) => block.kind === "row" && block.cells.includes(word);
    const isLink = mentions.some(({ word }) => /^https?:\/\/[a-z]/i.test(word) && !hasOwnCell(word));
    const isListed = !isSentence && (isInList || (isInSection && !isLink));
    const accuses = mentions.length > 0 && !isExcusing && (isListed || (isAccusing && !isLink));

    const isLeadIn =
      mentions.length === 0 && /^[\p{L}\d\s&:()/,.'’#*-]+$/u.test(rest) && /\p{L}{2}|c2|c&c/iu.test(rest);
    strayLines = mentions.length > 0 || isLeadIn ? 0 : strayLines + 1;
    if (isSentence) {
      const last = rest.slice(rest.slice(0, -1).lastIndexOf(". ") + 1);
      isInList = /:$|\b(following|below)\b/i.test(last) && ACCUSES.test(last) && !EXCUSES.test(last);
      isInSection &&= !isExcusing && (isAccusing || NAMES_KIND.test(rest));
    } else if (isLeadIn) {
      isInSection = !isExcusing && (isAccusing || isInSection);
      isInList = !isExcusing && (isAccusing || (NAMES_KIND.test(rest) && (words <= 4 || block.kind === "row")));
    } else if (mentions.length === 0) {
      isInSection &&= strayLines < MAX_STRAY_LINES;
      isInList &&= strayLines < MAX_STRAY_LINES && (words < 3 || block.kind === "row");
    }
    return accuses;
  });
}
