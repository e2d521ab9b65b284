// STIX patterns, CybOX compositions and OpenIOC definitions join tests with AND and OR. A value may be
// blocked only if seeing it is enough to satisfy the whole condition. Otherwise it is "narrowed".
import type { Details } from "../details.ts";
import type { Findings } from "../findings.ts";

/**
 * What a test is about. Tests about one such thing describe it, and do not narrow each other: a hash
 * and a file's name, an address and its port, a registry key and the name of its value.
 */
export type TestedThing = "file" | "endpoint" | "registry key" | "mutex" | "custom";

export interface TestSummary {
  /** Left out, the test narrows whatever it is joined to by AND. */
  subject?: TestedThing;
  /** It names an indicator, not only a detail of one. */
  namesValue: boolean;
  /** The hashes of a file that it names. */
  hashes?: string[];
}

export interface Condition<Test> extends Omit<TestSummary, "hashes"> {
  test?: Test;
  parts: Condition<Test>[];
  narrows: boolean;
  /** Its tests are read together, as one record. */
  isOneRecord: boolean;
  /** By their lengths. Undefined if it has two of one length, which cannot be one file's. */
  hashes?: Map<number, string>;
}

function hashesOfOneFile(hashes: Iterable<string>): Map<number, string> | undefined {
  const byLength = new Map<number, string>();
  for (const hash of hashes) {
    if ((byLength.get(hash.length) ?? hash) !== hash) return undefined;
    byLength.set(hash.length, hash);
  }
  return byLength;
}

export function single<Test>(test: Test, { subject, namesValue, hashes = [] }: TestSummary): Condition<Test> {
  const own = hashesOfOneFile(hashes.map((hash) => hash.toLowerCase()));
  return { test, parts: [], subject, namesValue, narrows: false, isOneRecord: true, hashes: own };
}

function join<Test>(parts: Condition<Test>[]): Condition<Test> {
  const subject = parts[0]?.subject;
  const mayBeOneFile = parts.every(({ hashes }) => hashes);
  return {
    parts,
    subject: parts.every((part) => part.subject === subject) ? subject : undefined,
    namesValue: parts.some((part) => part.namesValue),
    narrows: false,
    isOneRecord: false,
    hashes: mayBeOneFile ? hashesOfOneFile(parts.flatMap(({ hashes }) => [...(hashes?.values() ?? [])])) : undefined,
  };
}

/** OR. With `joinsHashes`, hashes of different algorithms are taken for one file's, which is how STIX lists them. */
export function anyOf<Test>(parts: Condition<Test>[], joinsHashes = false): Condition<Test> {
  if (parts.length === 1 && parts[0]) return parts[0];
  const joined = join(parts);
  const areTests = parts.every((part) => part.test !== undefined);
  return { ...joined, isOneRecord: joinsHashes && areTests && joined.subject === "file" && !!joined.hashes };
}

/** AND, among the tests of one record. With `onlyLists`, the writer is known to use AND to list a record's fields. */
export function allOf<Test>(parts: Condition<Test>[], onlyLists = false): Condition<Test> {
  if (parts.length === 1 && parts[0]) return parts[0];
  const joined = join(parts);
  const { subject, hashes } = joined;
  const withValues = parts.filter((part) => part.namesValue).length;
  const isOneFile = subject === "file" && !!hashes;
  const describes = subject !== undefined && (withValues <= 1 || isOneFile);
  const narrows = !describes && !onlyLists;
  return { ...joined, subject: narrows ? undefined : subject, narrows, isOneRecord: !!hashes };
}

/** Holds only if more happens than that its values are seen: several events, or one that repeats. */
export const narrowed = <Test>(parts: Condition<Test>[]): Condition<Test> => ({
  ...join(parts),
  subject: undefined,
  narrows: true,
});

export interface TestedRecord<Test> {
  tests: Test[];
  isNarrowed: boolean;
}

/** The condition's tests in their order, grouped into records. It uses no recursion, so any depth is safe. */
export function recordsOf<Test>(root: Condition<Test>): TestedRecord<Test>[] {
  const records: TestedRecord<Test>[] = [];
  const waiting: { condition: Condition<Test>; isNarrowed: boolean; record?: TestedRecord<Test> }[] = [
    { condition: root, isNarrowed: false },
  ];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { test, parts, narrows, isOneRecord } = next.condition;
    const isNarrowed = next.isNarrowed || narrows;
    const record = next.record ?? (isOneRecord ? { tests: [], isNarrowed } : undefined);
    if (record && !next.record) records.push(record);
    if (record) record.isNarrowed ||= isNarrowed;
    if (test !== undefined) record?.tests.push(test);
    for (const condition of parts.toReversed()) waiting.push({ condition, isNarrowed, record });
  }
  return records;
}

/** The details of a narrowed value. One that its source calls benign stays so. */
export function asNarrowed(found: Findings, details: Details, example?: string): Details {
  found.note("Kept as context, and not for blocking, the values that count only with a further condition.", example);
  return { ...details, verdict: details.verdict ?? "context" };
}

export const noteInexact = (found: Findings, example: string) =>
  found.note("Skipped conditions that do not name one exact value.", example);
