// A galaxy's tag names an actor, a program or a technique. It becomes a group, which is then joined to its namesakes
// from other sources like any other.

import type { LinkDraft } from "../../values/drafts.ts";
import { fold } from "../../values/text.ts";
import { isUuid } from "../../values/uuid.ts";
import { type Details, levelOfLabel } from "../reading/details.ts";
import { type Findings, groupLink } from "../reading/findings.ts";

/** MISP's threat actors are clusters of activity, such as APT28, which STIX and ATT&CK call intrusion sets. */
const TYPES: [galaxy: RegExp, type: string][] = [
  [/^threat-actor$|intrusion-set$|activity-group$|^mitre-ics-groups$/, "Intrusion Set"],
  [/attack-pattern$|^mitre-ics-techniques$/, "Attack Pattern"],
  [/course-of-action$/, "Course of Action"],
  [
    /malware$|^(malpedia|ransomware|rat|banker|botnet|backdoor|stealer|wiper|cryptominers|android|mitre-ics-software)$/,
    "Malware",
  ],
  [/(^|-)tool$|^exploit-kit$/, "Tool"],
  [/(^|-)campaign$/, "Campaign"],
  [/^branded-vulnerability$|^stix-2\.\d-vulnerability$/, "Vulnerability"],
  [/^stix-2\.\d-threat-actor$/, "Adversary"],
];

const TAG = /^misp-galaxy:([\w.-]+)="(.+)"$/i;
const WITH_ID = /^(.+) - ([A-Z]{1,2}\d{4}(?:\.\d{3})?)$/;

function clusterIn(tag: string) {
  const [, galaxy = "", value = ""] = TAG.exec(tag) ?? [];
  const type = galaxy ? TYPES.find(([pattern]) => pattern.test(galaxy.toLowerCase()))?.[1] : undefined;
  // A cluster that an organization made itself is tagged by its UUID, which names nothing that we could know.
  if (!type || !value.trim() || isUuid(value)) return undefined;
  const [, name = value, externalId] = WITH_ID.exec(value) ?? [];
  return { type, name: name.trim(), externalId };
}

export class Galaxies {
  /** The tags whose groups were added, each with its TLP level. */
  readonly #added = new Set<string>();

  constructor(private readonly found: Findings) {}

  /** A record's links, and one to the group of each of its galaxy tags. That group is as restricted as the record. */
  linksOf(line: number, { tags = [], labels, links }: Details): LinkDraft[] | undefined {
    const level = levelOfLabel(labels?.[0]);
    const named = tags.flatMap((tag) => {
      const cluster = clusterIn(tag);
      if (!cluster) return [];
      const { type, name, externalId } = cluster;
      // Two galaxies may name one actor, and must give one id, or this source would hold the two apart. But two
      // techniques may share a name.
      const key = type === "Attack Pattern" && externalId ? externalId : fold(name);
      const id = `misp-galaxy:${fold(type)}:${level}:${key}`.replaceAll(" ", "_");
      if (this.#added.size < this.#added.add(`${level} ${tag}`).size)
        this.found.addGroup(line, {
          type,
          id,
          name,
          fields: externalId ? { externalId } : {},
          labels: level > 0 ? labels : undefined,
        });
      return groupLink(id);
    });
    return named.length > 0 ? [...(links ?? []), ...named] : links;
  }
}
