// What the text of a kept report names. The links and the Vulnerabilities are the import's own word, so its undo takes them back.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Scope, Visible } from "../../core/access/index.ts";
import { groupsKnownAs } from "../../core/knowledge/index.ts";
import { retiredAmong } from "../../core/profiles/index.ts";
import { columnChunks } from "../../core/query/index.ts";
import { ordinaryWords } from "../../io/dictionary.ts";
import { findTlpLabel, TLP_LABELS } from "../../values/access.ts";
import type { GroupDraft, LinkDraft } from "../../values/drafts.ts";
import { groupBy } from "../../values/items.ts";
import { fold } from "../../values/text.ts";
import { groupTypeNamed, isRevokedGroup, otherNamesOf } from "../../values/types/group-types.ts";
import { cvesIn, type KnownGroup, mentionFinder } from "../../values/words/mentions.ts";
import { slicesOf } from "../../values/words/terms.ts";
import { textOfFile } from "./file-text.ts";
import type { ImportJob } from "./imports.ts";
import type { ReadUpload } from "./upload.ts";

const NAMED_TYPES = ["Adversary", "Intrusion Set", "Campaign", "Malware", "Tool", "Attack Pattern"];
/** These formats say themselves what belongs together. */
const STRUCTURED_FORMATS = /^(stix|misp)/;
const VULNERABILITY = groupTypeNamed("Vulnerability");
const XID_PREFIX = "report-cve:";

const [MOST_CHARACTERS, MOST_CVES] = [2_000_000, 1000];
/** Other requests run between two slices of the text. They overlap, so that no name is cut. */
const [SLICE, OVERLAP] = [20_000, 200];

async function knownGroups(scope: Scope): Promise<KnownGroup[]> {
  const groups: Visible<KnownGroup>[] = [];
  for (const type of NAMED_TYPES) {
    for await (const rows of columnChunks(scope, { kind: "group", type }, ["name", "fields"])) {
      for (const row of rows) if (!isRevokedGroup(row)) groups.push({ ...row, type, ...otherNamesOf(row) });
    }
  }
  const sharingNames = [...groupBy(groups, ({ name }) => fold(name)).values()].filter((same) => same.length > 1);
  const retired = await retiredAmong(scope, sharingNames.flat());
  return groups.filter(({ id }) => !retired.has(id));
}

async function groupsNamedIn(scope: Scope, text: string): Promise<number[]> {
  const groups = await knownGroups(scope);
  if (groups.length === 0) return [];
  const words = await ordinaryWords();
  const [find, ids] = [mentionFinder(groups, (term) => words.has(term)), new Set<number>()];
  for (const { start, text: own } of slicesOf(text, SLICE)) {
    const [following] = slicesOf(text.slice(start + own.length), OVERLAP);
    for (const id of find(own + (following?.text ?? ""))) ids.add(id);
    await nextTurn();
  }
  return [...ids];
}

/**
 * That a CVE is stored tells that some report names it, so it is as restricted as the report. Reports of one level
 * share one Vulnerability, which lasts until the last of them is undone.
 */
function vulnerabilityDraft(cve: string, level: number): GroupDraft {
  const labels = TLP_LABELS.filter((label) => level > 0 && label.level === level).map(({ name }) => ({ name }));
  const xid = `${XID_PREFIX}${level}:${cve}`;
  return { kind: "group", type: VULNERABILITY, xid, name: cve, fields: { externalId: cve }, labels };
}

/** A CVE that another source or a person has stored, no more restricted than the report, is only linked to. */
async function vulnerabilitiesOf(scope: Scope, cves: readonly string[], level: number) {
  const stored = (cves.length > 0 ? await groupsKnownAs(scope, cves) : []).filter(
    (group) =>
      group.type === VULNERABILITY.name &&
      group.level <= level &&
      !isRevokedGroup(group) &&
      !group.xid?.startsWith(XID_PREFIX),
  );
  const names = new Set(
    stored.flatMap((group) => [group.name, ...Object.values(otherNamesOf(group)).flat()].flatMap(cvesIn)),
  );
  const drafts = cves.filter((cve) => !names.has(cve)).map((cve) => vulnerabilityDraft(cve, level));
  return { ids: stored.map(({ id }) => id), drafts };
}

export async function knowledgeIn(
  scope: Scope,
  { input }: ImportJob,
  { source, survey }: ReadUpload,
  report: GroupDraft,
  signal: AbortSignal,
): Promise<{ links: LinkDraft[]; vulnerabilities: GroupDraft[] }> {
  const isText = !STRUCTURED_FORMATS.test(survey.format ?? "");
  const text = isText
    ? await textOfFile(scope.directory, { name: input.fileName, source }, MOST_CHARACTERS, signal)
    : "";
  if (!text) return { links: [], vulnerabilities: [] };
  const labels = [...(report.labels ?? []).map(({ name }) => name), input.options.label ?? ""];
  const level = Math.max(...labels.map((name) => findTlpLabel(name)?.level ?? 0));
  const cves = cvesIn(text);
  if (cves.length > MOST_CVES) {
    const note = `The report names more than ${MOST_CVES} CVEs. Those after that were not made Vulnerabilities.`;
    survey.note({ text: note, count: cves.length - MOST_CVES, examples: [] });
  }
  const { ids, drafts } = await vulnerabilitiesOf(scope, cves.slice(0, MOST_CVES), level);
  const links = [...(await groupsNamedIn(scope, text)), ...ids].map((groupId) => ({ groupId, optional: true }));
  return { links, vulnerabilities: drafts };
}
