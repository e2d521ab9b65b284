// The columns of a matrix of techniques.

/** ATT&CK's tactics in the order of its matrices for Enterprise, Mobile and ICS. */
const ORDER = [
  ...["reconnaissance", "resource development", "initial access", "execution", "persistence", "privilege escalation"],
  ...["defense evasion", "evasion", "credential access", "discovery", "lateral movement", "collection"],
  ...["command and control", "exfiltration", "inhibit response function", "impair process control", "impact"],
];

/** The name of a tactic or of a kill chain's phase as a heading: "command-and-control" is "Command and Control". */
export const tacticName = (written: string) =>
  written
    .toLowerCase()
    .split(/[\s_-]+/)
    .filter(Boolean)
    .map((word) => (word === "and" ? word : word.replace(/^./u, (first) => first.toUpperCase())))
    .join(" ");

function placeOf(name: string): number {
  const place = ORDER.indexOf(name.toLowerCase());
  return place < 0 ? ORDER.length : place;
}

/** The phases of other kill chains are all equal, and come after ATT&CK's. */
export const compareTactics = (one: string, other: string) => placeOf(one) - placeOf(other);
