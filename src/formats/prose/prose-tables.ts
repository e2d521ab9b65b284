import { Asn, File } from "../../values/indicators/indicator-types.ts";
import { hasShape, isDefanged } from "../../values/indicators/recognise.ts";
import { isBlank } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { OTHER, typeMeantBy } from "../reading/type-names.ts";
import { valuesIn } from "../reading/values.ts";
import { roleOf } from "../table/column-names.ts";
import { findLayout, type Layout, MAX_COLUMNS } from "../table/layout.ts";
import { readDetails } from "../table/row-details.ts";
import { rowDescribesOtherDigest } from "../table/rows.ts";
import { cellsOf, isTableRule } from "./markdown.ts";
import type { MentionJudge, Taken } from "./mention-judge.ts";
import { type Mention, mentionsIn } from "./prose-words.ts";

function splitRow(text: string): string[] | undefined {
  if (text.includes("|")) return cellsOf(text);
  return /\S\t/.test(text) ? text.split("\t").map((cell) => cell.trim()) : undefined;
}

export class ProseTables {
  #table?: { names: string[]; layout: Layout; nextCell: number };
  /** The row just read. It is a header if a rule follows it. */
  #possibleHeader?: string[];
  #isInAsciiDoc = false;

  /** `beforeRow` lets the values above a row be added first, so that all stay in the order of the text. */
  constructor(
    private readonly found: Findings,
    private readonly judge: MentionJudge,
    private readonly beforeRow: () => void,
  ) {}

  /** Is given every line, and returns whether the line was part of a table. */
  read(line: number, text: string): boolean {
    const header = this.#possibleHeader;
    this.#possibleHeader = undefined;
    if (isTableRule(text)) {
      // Such a rule opens or closes an AsciiDoc table. Markdown's stands below the header.
      if (text.startsWith("|==")) [this.#table, this.#isInAsciiDoc] = [undefined, !this.#isInAsciiDoc];
      else if (header?.some(roleOf)) this.#startTable(header);
      return true;
    }
    const cells = splitRow(text);
    // In AsciiDoc a cell may run over several lines, so a line that does not start with a bar ends its row.
    const isContinued = this.#isInAsciiDoc && !text.trimStart().startsWith("|");
    const width = Math.min(this.#table?.names.length ?? 0, MAX_COLUMNS);
    if (isContinued) cells?.unshift(...Array<string>(Math.max(0, width - cells.length)).fill(""));
    if (cells && this.#readTableRow(line, cells)) return true;
    if (text.trim()) this.#table = undefined;
    return false;
  }

  #startTable(names: string[]) {
    this.#table = { names, layout: findLayout(names, [], this.found.options), nextCell: 0 };
    const namesValues = this.#table.layout.values.length > 0;
    if (namesValues && this.judge.outline.section.holds === "references") this.judge.outline.forgetKind();
  }

  #readTableRow(line: number, written: string[]): boolean {
    // AsciiDoc may give each cell of a row its own line.
    const open = written.length === 1 ? this.#table : undefined;
    const cells = open
      ? [...Array<string>(open.nextCell++ % Math.min(open.names.length, MAX_COLUMNS)).fill(""), ...written]
      : written;
    const mentions = cells.map(mentionsIn);
    if (!open && mentions.every(({ length }) => length === 0)) {
      const isTypedRow = this.#table?.layout.values.some(({ typeIndex }) => typeIndex !== undefined);
      const hasRole = (holds: string) => cells.some((cell) => roleOf(cell)?.holds === holds);
      if (hasRole("values") && (!isTypedRow || hasRole("types"))) {
        this.#startTable(cells);
        return true;
      }
      this.#possibleHeader = cells;
    }
    // The header of a table whose names say nothing is not a heading.
    if (!this.#table) return this.#possibleHeader !== undefined && cells.filter(Boolean).length > 1;
    this.beforeRow();
    if (!open) this.#table.nextCell = 0;
    const { names, layout } = this.#table;
    const taken = cells.flatMap((_, index) =>
      this.#readCell(line, cells, index, mentions[index] ?? [], names[index] ?? "", layout),
    );
    const [first] = taken;
    if (!first) return true;
    // A cell that is just the value is not context as well.
    const hasRemark = (index: number) =>
      taken.some(({ at }) => at === index) && valuesIn(cells[index] ?? "").remark !== undefined;
    const own = new Set(taken.filter(({ sentence }) => !sentence).map(({ at }) => at));
    const others = cells.map((cell, index) =>
      own.has(index) && !layout.details.some((detail) => detail.index === index) ? "" : cell,
    );
    const remarks = layout.values.flatMap(({ index }) =>
      own.has(index) || !hasRemark(index) ? [] : (cells[index] ?? ""),
    );
    const details = readDetails(this.found, layout, others, undefined, remarks);
    for (const isHarmless of [false, true]) {
      const values = taken.filter((each) => !!each.isHarmless === isHarmless).map(({ value }) => value);
      if (values[0])
        this.found.add(line, values, this.judge.detailsOf({ value: values[0], at: 0, isHarmless }, details));
    }
    return true;
  }

  /** In what it returns, `at` is the index of the cell. */
  #readCell(line: number, cells: string[], index: number, mentions: Mention[], name: string, layout: Layout): Taken[] {
    const cell = cells[index] ?? "";
    const column = layout.values.find((known) => known.index === index);
    const typeName = column?.typeIndex === undefined ? "" : (cells[column.typeIndex] ?? "");
    const meant = column?.type ?? typeMeantBy(typeName);
    if (meant && meant !== OTHER && (!hasShape(meant) || meant === Asn)) {
      return isBlank(cell) ? [] : this.found.read(line, cell, meant).map((value) => ({ value, at: index }));
    }
    const describes = meant === OTHER || (!column && roleOf(name) !== undefined);
    const candidates = mentions.flatMap((mention): Mention | [] => {
      if (describes && !isDefanged(mention.word)) {
        if (meant === OTHER) this.found.skipType(typeName, mention.word);
        else if (mention.found) this.found.note("Skipped values in columns that only describe the indicators.", name);
        return [];
      }
      if (mention.found?.type === File && !column?.namesFiles && rowDescribesOtherDigest(layout, cells))
        return { ...mention, isOtherDigest: true };
      return meant ? { ...mention, isAmbiguous: false } : mention;
    });
    const passage = { text: cell, starts: [{ at: 0, number: line }] };
    return this.judge
      .take(passage, candidates, cell, { isValueColumn: column !== undefined && !describes })
      .map((each) => ({ ...each, at: index }));
  }
}
