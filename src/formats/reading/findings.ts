// Where every reader puts what it finds, so that all of them give storable drafts and like reports.
import { createHash } from "node:crypto";
import type { NamedFile } from "../../io/bytes.ts";
import { oneLine } from "../../io/text.ts";
import type {
  Draft,
  FileRecord,
  GroupDraft,
  IndicatorDraft,
  KeyedTarget,
  LabelDraft,
  LinkDraft,
  MispRecord,
  Origin,
  Original,
} from "../../values/drafts.ts";
import { invalid } from "../../values/errors.ts";
import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import { DEFAULT_MAX_VALUE_LENGTH } from "../../values/indicators/indicator-value.ts";
import { type Recognised, whyUnrecognised } from "../../values/indicators/recognise.ts";
import { option } from "../../values/options.ts";
import { quote } from "../../values/text.ts";
import type { Millis } from "../../values/time.ts";
import { groupTypeNamed } from "../../values/types/group-types.ts";
import { isEcho } from "../../values/via.ts";
import { withContext } from "./context.ts";
import type { ReadOptions } from "./read-options.ts";
import type { Cover, Note, Rejection } from "./report.ts";
import { countUnreadable, UNREADABLE_VALUE } from "./unreadable.ts";
import { mergeHashes, valuesIn } from "./values.ts";

/** What a file says about a value. */
export type Details = Omit<IndicatorDraft, "kind" | "type" | "value" | "fields">;

/** One thing that a file asks to store or retract, with the line that it came from. */
export interface ImportEntry {
  line: number;
  draft: FileRecord;
}

export interface Batch {
  entries: ImportEntry[];
  rejected: Rejection[];
  /** These are only in the last batch. */
  notes?: Note[];
  cover?: Cover;
  attachments?: NamedFile[];
  labels?: LabelDraft[];
  text?: string;
}

export interface FoundGroup extends Details {
  /** The name of a group type. */
  type: string;
  /** The same whenever the file is imported, so that a second import updates the group. */
  id: string;
  name: string;
  aliases?: string[];
  fields?: GroupDraft["fields"];
}

const ECHOES = "Skipped what the other server has only because it came from this owner.";

const MAX_NOTES = 50;
const MAX_EXAMPLES = 5;
/** Fewer bad lines than this prove nothing about how a file was read. */
const MIN_LINES_TO_REFUSE = 3;

export function groupLink(id: string): LinkDraft & { xid: string } {
  const xid = /^[!-~]{1,200}$/.test(id) ? id : `import:${createHash("sha256").update(id).digest("hex")}`;
  return { xid, optional: true };
}

export class Findings {
  /** The marking of the whole file, for what has none of its own. */
  labels?: LabelDraft[];
  /** The date of the whole file, for values that have none of their own. */
  lastSeen?: Millis;
  /** The day that a workbook counts its dates from, if it is not the usual one. */
  epoch?: Millis;
  /** How many unreadable characters the rejected values account for. */
  unreadableRejected = 0;
  cover?: Cover;
  /** The plain text, if the options ask for it. */
  text?: string;
  /** Files inside this one, to be read after it. */
  readonly attachments: NamedFile[] = [];
  #batch: Batch = { entries: [], rejected: [] };
  readonly #lines = { taken: 0, lastTaken: 0, rejected: 0, lastRejected: 0 };
  #unwanted = 0;
  #firstRejection?: Rejection;
  readonly #labelsMet = new Map<string, LabelDraft>();
  readonly #notes = new Map<string, Note>();

  constructor(readonly options: ReadOptions) {}

  /** Adds the values of one record. Its hashes are one file, if they can be. */
  add(line: number, values: Recognised[], details?: Details): void {
    if (values.length > 0 && line !== this.#lines.lastTaken) {
      this.#lines.taken++;
      this.#lines.lastTaken = line;
    }
    for (const { type, value, port } of mergeHashes(values)) {
      const about = port ? withContext(details ?? {}, `Port: ${port}`) : details;
      const draft: Draft = { kind: "indicator", type, value, ...about };
      if (this.labels) draft.labels ??= this.labels;
      if (this.lastSeen !== undefined) draft.lastSeen ??= Math.max(this.lastSeen, draft.firstSeen ?? 0);
      this.addDraft(line, draft);
    }
  }

  /** The record has been through the owner for which it is being read. */
  isEcho({ via }: Pick<Details, "via">): boolean {
    return via !== undefined && isEcho(via, this.options.viaId ?? "");
  }

  addDraft(line: number, draft: Draft): void {
    if (draft.labels) this.#meet(draft.labels);
    if (draft.attributes) for (const { labels } of draft.attributes) this.#meet(labels);
    const { type: only, maxValueLength = DEFAULT_MAX_VALUE_LENGTH } = this.options;
    if (this.isEcho(draft)) {
      this.#unwanted++;
      this.note(ECHOES, draft.kind === "group" ? draft.name : draft.value.summary);
    } else if (draft.kind === "group") {
      this.#batch.entries.push({ line, draft });
    } else if (only && draft.type.name !== only.name) {
      this.#unwanted++;
      this.note(`Skipped values of another type than ${only.name}.`, draft.value.summary);
    } else if (countUnreadable(draft.value.summary) > 0) {
      this.reject(line, draft.value.summary, UNREADABLE_VALUE);
    } else if (draft.value.parts.some((part) => part.length > maxValueLength)) {
      this.reject(line, draft.value.summary, `The value is longer than the limit of ${maxValueLength} characters.`);
    } else {
      this.#batch.entries.push({ line, draft });
    }
  }

  /** Lets `read` add what one STIX object gives, and then keeps the object itself, with the names of those items. */
  keepWhole(line: number, original: Omit<Original, "kind" | "gives">, read: () => void): void {
    const { entries, rejected } = this.#batch;
    const [start, skipped, rejectedBefore] = [entries.length, this.#unwanted, rejected.length];
    read();
    const gives = entries.slice(start).flatMap(({ draft }): KeyedTarget[] => {
      if (draft.kind === "indicator") return [{ type: draft.type, value: draft.value }];
      return draft.kind === "group" ? [{ xid: draft.xid }] : [];
    });
    // An object that names a value which the sender did not want must not bring that value in after all.
    if (this.#unwanted > skipped) return;
    if (gives.length === 0 && rejected.length > rejectedBefore) return;
    this.#meet(original.labels);
    entries.push({ line, draft: { kind: "original", ...original, gives } });
  }

  keep(line: number, draft: MispRecord): void {
    this.#batch.entries.push({ line, draft });
  }

  /** The file takes back the record that has this id. */
  retract(line: number, origin: Origin): void {
    this.#batch.entries.push({ line, draft: { kind: "retraction", origin } });
  }

  /** The values in a field that is meant to hold some. Text that is not a valid value is rejected. */
  read(line: number, text: string, expected?: IndicatorType): Recognised[] {
    const { values, unread } = valuesIn(text, expected);
    for (const part of unread) this.reject(line, part, whyUnrecognised(part, expected));
    return values;
  }

  /** Gives the link that joins later indicators to the group. */
  addGroup(line: number, group: FoundGroup): LinkDraft {
    const { type, id, name, aliases, fields, description, tags, labels, links, attributes, origin, via } = group;
    const link = groupLink(id);
    const title = oneLine(name, 500) || `Untitled ${type.toLowerCase()}`;
    const needed: GroupDraft["fields"] = type === "Report" ? { fileName: title } : {};
    const about = { aliases, description, tags, labels: labels ?? this.labels, links, attributes, origin, via };
    this.addDraft(line, {
      kind: "group",
      type: groupTypeNamed(type),
      xid: link.xid,
      name: title,
      fields: { ...needed, ...fields },
      ...about,
    });
    return link;
  }

  reject(line: number, text: string, reason: string): void {
    const unreadable = countUnreadable(text);
    this.unreadableRejected += unreadable;
    const shownReason = unreadable > 0 ? UNREADABLE_VALUE : oneLine(reason, 500);
    const rejection = { line, text: oneLine(text, 300), reason: shownReason };
    this.#batch.rejected.push(rejection);
    this.#firstRejection ??= rejection;
    if (line !== this.#lines.lastRejected) this.#lines.rejected++;
    this.#lines.lastRejected = line;
  }

  /** If most lines were rejected, the few that were taken were probably misread too. Naming the format overrules this. */
  refuseIfMostlyRejected(reading: "list" | "table"): void {
    const [{ taken, rejected }, first] = [this.#lines, this.#firstRejection];
    if (!first || this.options.format || taken === 0 || rejected < MIN_LINES_TO_REFUSE || rejected <= taken) return;
    throw invalid(
      `Most of the file was rejected when it was read as a ${reading} (${rejected} lines, against ${taken} that were taken), so nothing was imported. ` +
        `Line ${first.line}, ${quote(first.text)}: ${first.reason} ` +
        `Say how to read the file with ${option("column")} or ${option("type")}, or name its ${option("format")} to import the valid lines all the same.`,
    );
  }

  noteUnreadDate(problem: "ambiguous" | undefined, text: string): void {
    const orders = `${option("dateOrder", "dmy")} or ${option("dateOrder", "mdy")}`;
    if (problem) this.note(`Left out dates that may start with the day or the month. Use ${orders}.`, text);
    else this.note("Left out dates that could not be read.", text);
  }

  /** Counts one more of a kind. `text` names the kind, so it holds no value. */
  note(text: string, example?: string): void {
    let note = this.#notes.get(text);
    if (!note) {
      note = { text: oneLine(text, 300), count: 0, examples: [] };
      if (this.#notes.size < MAX_NOTES) this.#notes.set(text, note);
    }
    note.count++;
    const shown = note.examples.length < MAX_EXAMPLES && example && oneLine(example, 100);
    if (shown && !note.examples.includes(shown)) note.examples.push(shown);
  }

  /** `keptWith` names what keeps such a value all the same. */
  skipType(typeName: string, example?: string, keptWith?: string): void {
    const kind = `values of the kind "${typeName.slice(0, 60)}", which is not an indicator type.`;
    const text = keptWith ? `Kept only with ${keptWith} the ${kind}` : `Skipped ${kind}`;
    // A file of many kinds must leave room for the notes that matter more.
    if (this.#notes.size < MAX_NOTES / 2 || this.#notes.has(text)) this.note(text, example);
    else
      this.note(
        `${keptWith ? `Kept only with ${keptWith} the` : "Skipped"} values of further kinds that are not indicator types.`,
        typeName,
      );
  }

  #meet(labels: LabelDraft[] = []) {
    for (const label of labels) this.#labelsMet.set(label.name, label);
  }

  /** Those of the file and of all its records, also of the ones that were skipped. */
  get labelsMet(): LabelDraft[] {
    this.#meet(this.labels);
    return [...this.#labelsMet.values()];
  }

  get notes(): Note[] {
    return [...this.#notes.values()];
  }

  /** What was found since the last call. */
  take(): Batch {
    const batch = this.#batch;
    this.#batch = { entries: [], rejected: [] };
    return batch;
  }
}
