// A record may link to one that comes later in its file, perhaps in another chunk. The later record then makes the
// link, since both ends are stored by the time that it is written.

import type { Target } from "../../core/claims/index.ts";
import { keysOf } from "../../core/claims/index.ts";
import type { Draft, LinkDraft } from "../../values/drafts.ts";
import { Refusal } from "../../values/errors.ts";

function namesOf(target: Target): string[] {
  const { keyType, keys } = keysOf(target);
  return keys.map((key) => `${keyType}\n${key}`);
}

/** Gives a function that rewrites the links of the draft at each position. `drafts` are the whole file's, in order. */
export async function planForwardLinks(drafts: () => AsyncIterable<[position: number, draft: Draft | Refusal]>) {
  const declaredAt = new Map<string, number>();
  for await (const [position, draft] of drafts()) {
    if (draft instanceof Refusal) continue;
    for (const name of namesOf(draft)) if (!declaredAt.has(name)) declaredAt.set(name, position);
  }
  const positionOf = (link: LinkDraft) =>
    "groupId" in link ? -1 : Math.max(...namesOf(link).map((name) => declaredAt.get(name) ?? -1));

  const backLinks = new Map<number, Set<LinkDraft>>();
  for await (const [position, draft] of drafts()) {
    if (draft instanceof Refusal) continue;
    const self = draft.kind === "group" ? { xid: draft.xid } : { type: draft.type, value: draft.value };
    const back = { ...self, optional: true };
    for (const later of (draft.links ?? []).map(positionOf).filter((target) => target > position)) {
      backLinks.set(later, (backLinks.get(later) ?? new Set<LinkDraft>()).add(back));
    }
  }

  return (position: number, draft: Draft): Draft => {
    const own = (draft.links ?? []).map((link) => (positionOf(link) >= position ? { ...link, optional: true } : link));
    return { ...draft, links: [...own, ...(backLinks.get(position) ?? [])] };
  };
}
