// All that publishing would do, worked out by the same steps and without a write.

import { createHash } from "node:crypto";
import type { ItemRef, Page } from "../../values/items.ts";
import type { PublishRules } from "../../values/terms/publishing.ts";
import { findItem } from "../access/read-gate.ts";
import { type CallerScope, outbound, requireRole, type Scope, scanning } from "../access/scope.ts";
import { copiesOf, fatesOf, publicationIn, type WithdrawnCopy } from "./copies.ts";
import { arrivalsOf, draftOf } from "./obstacles.ts";
import { community, type PublishRequest, rulesFor } from "./publish.ts";
import { type Candidate, takeSnapshots } from "./snapshots.ts";

export interface Preview {
  fingerprint: string;
  /** How many of each would leave, and how many linked items would not. */
  counts: Record<"groups" | "indicators" | "attributes" | "files" | "leftOut", number>;
  /** One page of the group and its neighbours, those that would stay included. */
  candidates: Candidate[];
  total: number;
  /** Every tag of the items that would leave. */
  tags: { name: string; count: number; isLeftOut: boolean }[];
  /** The choices in force, as far as they concern what the caller can see. */
  chosen: Required<Pick<PublishRules, "excludeItems" | "excludeAttributes" | "excludeFiles" | "excludeTags">>;
  withdrawn: WithdrawnCopy[];
}

/** Marks what would stay behind in the community, and gives the ids of the copies that the rest would renew. */
async function meetCommunity(home: Scope, target: CallerScope, going: readonly Candidate[]): Promise<number[]> {
  const drafts = going.map(({ item: { kind }, snapshot: { record, attributes } }) =>
    draftOf(home, { kind, record: { ...record, attribute: attributes.map((one) => one.record) } }),
  );
  const arrivals = await arrivalsOf(target, drafts);
  return going.flatMap((candidate, index) => {
    const { stored = [], obstacle, hidingAttributes = [] } = arrivals[index] ?? {};
    candidate.leftOut = obstacle;
    for (const attribute of candidate.attributes) {
      if (hidingAttributes.some(({ type, value }) => type === attribute.type && value === attribute.value))
        attribute.leftOut ??= "wouldHide";
    }
    return obstacle ? [] : stored.map(({ id }) => id);
  });
}

function tally({ counts, chosen }: Preview, tags: Map<string, Preview["tags"][number]>, candidate: Candidate): void {
  const { item, attributes, file, leftOut } = candidate;
  if (leftOut === "chosen") chosen.excludeItems.push(item.id);
  if (file?.isLeftOut) chosen.excludeFiles.push(item.id);
  for (const { id, leftOut } of attributes) if (leftOut === "chosen") chosen.excludeAttributes.push(id);
  for (const { name, isLeftOut } of candidate.tags) {
    const count = (tags.get(name)?.count ?? 0) + (leftOut ? 0 : 1);
    tags.set(name, { name, isLeftOut, count });
  }
  if (leftOut) {
    counts.leftOut++;
    return;
  }
  counts[item.kind === "group" ? "groups" : "indicators"]++;
  counts.attributes += attributes.filter((one) => !one.leftOut).length;
  if (file && !file.isLeftOut) counts.files++;
}

export async function previewPublication(
  scope: CallerScope,
  ref: ItemRef,
  request: PublishRequest,
  { start, limit }: Page,
): Promise<Preview> {
  requireRole(scope, "editor");
  const target = request.targetOwner === undefined ? undefined : community(scope, request.targetOwner);
  const home = scanning(outbound(scope));
  const group = await findItem(home, ref);
  const preview: Preview = {
    fingerprint: "",
    counts: { groups: 0, indicators: 0, attributes: 0, files: 0, leftOut: 0 },
    candidates: [],
    total: 0,
    tags: [],
    chosen: { excludeItems: [], excludeAttributes: [], excludeFiles: [], excludeTags: [] },
    withdrawn: [],
  };
  const [hash, renewed, tags] = [createHash("sha256"), new Set<number>(), new Map<string, Preview["tags"][number]>()];
  for await (const chunk of takeSnapshots(home, group, await rulesFor(request, group.id, target))) {
    const going = chunk.filter(({ leftOut }) => !leftOut);
    for (const { snapshot } of going) hash.update(JSON.stringify(snapshot));
    for (const id of target ? await meetCommunity(home, target, going) : []) renewed.add(id);
    for (const candidate of chunk) {
      tally(preview, tags, candidate);
      if (preview.total++ >= start && preview.candidates.length < limit) preview.candidates.push(candidate);
    }
  }
  const earlier = target && (await publicationIn(target, group.id));
  if (target && earlier) {
    const stale = (await copiesOf(target, earlier)).filter((id) => !renewed.has(id));
    preview.withdrawn = await fatesOf(target, earlier, stale);
  }
  preview.chosen.excludeTags = [...tags.values()].flatMap(({ name, isLeftOut }) => (isLeftOut ? name : []));
  preview.tags = [...tags.values()].filter(({ count }) => count > 0);
  return { ...preview, fingerprint: hash.digest("hex") };
}
