// What the objects of a STIX 2 file say about each other: links, markings and when an observable was seen.
import type { LabelDraft, LinkDraft } from "../../values/drafts.ts";
import { type Details, levelOfLabel } from "../reading/details.ts";
import { type Findings, groupLink } from "../reading/findings.ts";
import { type JsonObject, textOf, textsOf } from "../reading/json-values.ts";
import { strictest } from "../reading/typed/markings.ts";
import { isGroupId } from "./stix2-groups.ts";

/** What is known of an object before its turn must be held in memory, for at most this many. */
export const MAX_REMEMBERED = 250_000;
const MAX_LINKS_OF_ONE = 100;
const MAX_MEMBERS = 1_000_000;

const isObservation = (id: string) => id.startsWith("observed-data--");

interface Link {
  groupId: string;
  /** Of the relationship that gives it. */
  level: number;
}

export class Relations {
  readonly #links = new Map<string, Link[]>();
  /** The own marking of each group and holder that has one. */
  readonly #ownLabels = new Map<string, LabelDraft>();
  /** What each report, relationship and observation refers to. */
  readonly #members = new Map<string, string[]>();
  #memberCount = 0;
  readonly #inherited = new Map<string, LabelDraft>();
  /** What every unmarked object inherits, if the members were too many to remember. */
  #inheritedByAll?: LabelDraft;

  constructor(private readonly found: Findings) {}

  add(object: JsonObject, label: LabelDraft | undefined): void {
    const id = textOf(object.id);
    if (object.type === "relationship") {
      const [source, target] = [textOf(object.source_ref), textOf(object.target_ref)];
      // A relationship links the items that its ends gave. An observation gives none itself, so its values link here.
      if (isObservation(source) && isGroupId(target))
        this.#link(source, { groupId: target, level: levelOfLabel(label) });
      if (isObservation(target) && isGroupId(source))
        this.#link(target, { groupId: source, level: levelOfLabel(label) });
      if (levelOfLabel(label) > 0) this.#hold(id, [source, target], label);
    } else if (isGroupId(id) || object.type === "observed-data") {
      const members = textsOf(object.object_refs);
      if (isGroupId(id)) for (const member of members) this.#link(member, { groupId: id, level: 0 });
      this.#hold(id, members, label);
    }
  }

  /** Hands each marking down to the unmarked objects that its holder refers to. Call it after the last `add`. */
  inheritMarkings(): void {
    const strictestFirst = [...this.#ownLabels].sort(([, one], [, other]) => levelOfLabel(other) - levelOfLabel(one));
    if (this.#memberCount > MAX_MEMBERS) this.#inheritedByAll = strictestFirst[0]?.[1];
    for (const [holder, label] of strictestFirst) {
      const waiting = [holder];
      for (let id = waiting.pop(); id !== undefined; id = waiting.pop()) {
        for (const member of this.#members.get(id) ?? []) {
          if (this.#inherited.has(member) || this.#ownLabels.has(member)) continue;
          this.#inherited.set(member, label);
          waiting.push(member);
        }
      }
    }
  }

  inheritedBy(id: string): LabelDraft | undefined {
    return strictest(this.#inherited.get(id), this.#inheritedByAll);
  }

  /** A plain link has no marking of its own, so one that is more restricted than both of its ends is left out. */
  linksOf(id: string, label: LabelDraft | undefined): Details["links"] {
    return this.#links.get(id)?.flatMap(({ groupId, level }): LinkDraft[] => {
      const groupLabel = this.#ownLabels.get(groupId) ?? this.inheritedBy(groupId);
      if (level <= levelOfLabel(strictest(label, groupLabel))) return [groupLink(groupId)];
      this.found.note("Left out relationships that are more restricted than both of their ends.", groupId);
      return [];
    });
  }

  #hold(id: string, members: string[], label: LabelDraft | undefined) {
    if (label) this.#ownLabels.set(id, strictest(this.#ownLabels.get(id), label) ?? label);
    this.#memberCount += members.length;
    if (members.length === 0 || this.#memberCount > MAX_MEMBERS) return;
    const known = this.#members.get(id) ?? [];
    for (const member of members) known.push(member);
    this.#members.set(id, known);
  }

  #link(id: string, link: Link) {
    // A group that is a member may be written before its report, so the kept report makes that link.
    if (isGroupId(id) || /^(relationship|marking-definition)--/.test(id)) return;
    const links = this.#links.get(id);
    const twin = links?.find(({ groupId }) => groupId === link.groupId);
    if (twin) twin.level = Math.min(twin.level, link.level);
    else if (links ? links.length >= MAX_LINKS_OF_ONE : this.#links.size >= MAX_REMEMBERED) {
      this.found.note(
        `Left out the links beyond those of ${MAX_REMEMBERED} objects, or beyond ${MAX_LINKS_OF_ONE} of one.`,
      );
    } else if (links) links.push(link);
    else this.#links.set(id, [link]);
  }
}
