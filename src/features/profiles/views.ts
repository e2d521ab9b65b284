import type { Behind, NamedGroup, Profile, Related } from "../../core/profiles/index.ts";
import { TLP_LABELS } from "../../values/access.ts";
import { groupBy } from "../../values/items.ts";
import { fold } from "../../values/text.ts";
import { formatSeconds } from "../../values/time.ts";
import { isRevokedGroup, otherNamesOf } from "../../values/types/group-types.ts";
import { compareTactics } from "../../values/types/tactics.ts";
import type * as schema from "./schema.ts";

const MOST_REPORTS = 1000;

export const namedView = ({ id, type, name }: NamedGroup) => ({ id, type, name });

const reportView = ({ group, date, through }: Related) => ({
  ...namedView(group),
  date: formatSeconds(date),
  through: through?.name,
});

export const behindView = ({ actors, reports }: Behind): schema.Behind => ({
  actors: actors.map(({ group, through }) => ({ ...namedView(group), through: through?.name })),
  reports: reports.map(reportView),
});

function matrixOf({ techniques, related }: Profile): schema.Profile["matrix"] {
  const through = new Map(related.map((link) => [link.group.id, link.through?.name]));
  const cells = techniques.flatMap(({ tactics, ...technique }) =>
    (tactics.length > 0 ? tactics : [""]).map((tactic) => ({ tactic, technique })),
  );
  return [...groupBy(cells, ({ tactic }) => tactic)]
    .sort(([one], [other]) => Number(!one) - Number(!other) || compareTactics(one, other))
    .map(([tactic, own]) => ({
      tactic: tactic || undefined,
      techniques: own
        .map(({ technique }) => ({ ...technique, through: through.get(technique.id) }))
        .sort((one, other) => (one.externalId ?? one.name).localeCompare(other.externalId ?? other.name, "en")),
    }));
}

function groupView(group: NamedGroup, ownerName: string, { subjects, description }: Profile): schema.Profile["group"] {
  const names = subjects.flatMap((one) => [one.name, ...(otherNamesOf(one).aliases ?? [])]);
  const aliases = [...groupBy(names, fold)].flatMap(([key, [first]]) =>
    key === fold(group.name) ? [] : (first ?? []),
  );
  const externalId = subjects.map((one) => otherNamesOf(one).externalId).find(Boolean);
  const revoked = subjects.every(isRevokedGroup) || undefined;
  return { ...namedView(group), ownerName, aliases, externalId, description, revoked };
}

export function profileView(profile: Profile, ownerName: string, others: schema.Profile["others"]): schema.Profile {
  const { subjects, related, reports, indicators, indicatorCount } = profile;
  const [group, ...namesakes] = subjects;
  return {
    group: groupView(group, ownerName, profile),
    namesakes: namesakes.map((one) => ({
      ...namedView(one),
      securityLabel: one.level > 0 ? TLP_LABELS.find(({ level }) => level === one.level)?.name : undefined,
    })),
    others,
    related: related.map(({ group, relationship, direction, through }) => ({
      ...namedView(group),
      relationship: relationship ?? "related-to",
      direction: relationship ? direction : "from",
      through: through?.name,
    })),
    matrix: matrixOf(profile),
    reportCount: reports.length,
    reports: reports.slice(0, MOST_REPORTS).map(reportView),
    indicatorCount,
    indicators: indicators.map(({ item, through }) => ({
      id: item.id,
      type: item.type,
      summary: item.name,
      through: through.name,
      verdict: item.verdict ?? "malicious",
      rating: item.rating ?? undefined,
      confidence: item.confidence ?? undefined,
    })),
  };
}
