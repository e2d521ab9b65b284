// Makes items of every kind. Each function gives the item's path.
export const DATE = "2025-03-04T05:06:07Z";

/** For each path token: the entity key, and the fields that a create requires beside `name`. */
export const GROUP_TYPES = {
  adversaries: ["adversary", {}],
  campaigns: ["campaign", {}],
  documents: ["document", { fileName: "notes.txt" }],
  emails: ["email", { subject: "Your parcel", header: "From: post@lure.example", body: "Click here" }],
  events: ["event", { eventDate: DATE }],
  incidents: ["incident", { eventDate: DATE }],
  intrusionSets: ["intrusionSet", {}],
  reports: ["report", { fileName: "findings.pdf" }],
  signatures: [
    "signature",
    { fileName: "lure.yar", fileType: "YARA", fileText: "rule lure {\r\n\tcondition: true // é\n}" },
  ],
  threats: ["threat", {}],
  malware: ["malware", {}],
  tools: ["tool", {}],
  attackPatterns: ["attackPattern", {}],
  vulnerabilities: ["vulnerability", {}],
  tactics: ["tactic", {}],
  coursesOfAction: ["courseOfAction", {}],
  infrastructure: ["infrastructure", {}],
  identities: ["identity", {}],
  locations: ["location", {}],
};

export async function addGroup(user, branch, fields = {}, query = "") {
  const [entity, required] = GROUP_TYPES[branch];
  const data = await user.post(`/v2/groups/${branch}${query}`, { name: `Some ${entity}`, ...required, ...fields });
  return `/v2/groups/${branch}/${data[entity].id}`;
}

export const addTask = async (user, fields) =>
  `/v2/tasks/${(await user.post("/v2/tasks", { name: "Look into it", ...fields })).task.id}`;

/** With one asset, so that it can be associated. */
export async function addVictim(user, name = "Payroll") {
  const victim = `/v2/victims/${(await user.post("/v2/victims", { name, org: "Finance" })).victim.id}`;
  await user.post(`${victim}/victimAssets/emailAddresses`, { address: `${name}@victim.example` });
  return victim;
}

/** The path of the association between two items. */
export const link = (from, to) => from + to.slice("/v2".length);
export const idOf = (path) => Number(path.split("/").pop());

/** The entity or list in an answer's `data`, whatever its key. */
export const entityOf = (data) => Object.entries(data).find(([key]) => key !== "resultCount")[1];
