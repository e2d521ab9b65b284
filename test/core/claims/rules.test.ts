// The pure rules that make an item of its claims.
import { expect, test } from "vitest";
import { tagKey, textKey } from "../../../src/core/claims/rules/claim.ts";
import { deriveItem } from "../../../src/core/claims/rules/derive.ts";
import { connectedHashes, correctedJoins } from "../../../src/core/claims/rules/hashes.ts";
import { livenessOf } from "../../../src/core/claims/rules/liveness.ts";
import { blankClaim } from "../../../src/core/claims/rules/words.ts";

let lastId = 0;
/** Each claim has a source of its own, which is newer than those made before it. */
function claim(kind, said, { series, role, ...fields } = {}) {
  return { ...blankClaim({ id: ++lastId, kind, series }, role, 0, 0), live: !role, ...fields, said };
}
const file = (said, fields) => claim("import", said, fields);
const feed = (said, fields) => claim("feed", said, fields);
const created = (said) => claim("user", { saidAt: ++lastId, ...said });
const edited = (said) => claim("user", { saidAt: ++lastId, ...said }, { role: "edit" });

const [BENIGN, CONTEXT] = [{ verdict: "benign" }, { verdict: "context" }];
const [A, E, ENDED] = [{ reliability: "A" }, { reliability: "E" }, { live: false }];
const version = (version) => ({ origin: "x", version });
const description = (value, more) => ({ description: { type: "Description", value, ...more } });
const RED = { id: 4, name: "TLP:RED", level: 3 };

function summary(claims) {
  const { texts, ...item } = deriveItem(claims);
  const shown = texts.filter(({ displayed }) => displayed).sort((one, other) => other.displayed - one.displayed);
  return { ...item, descriptions: shown.map(({ text, level }) => `${text.value} at ${level}`) };
}

test.for([
  ["a source that states no verdict says malicious", [file({})], { verdict: "malicious" }],
  ["the more reliable source decides", [file({}, E), file(BENIGN)], BENIGN],
  ["equally reliable sources that disagree are a dispute", [file({}), file({}), feed(BENIGN)], { verdict: "disputed" }],
  ["context takes no side, however reliable", [file(CONTEXT, A), file({}, E)], { verdict: "malicious" }],
  ["if all say context, that is the verdict", [file(CONTEXT), feed(CONTEXT)], CONTEXT],
  ["a person outranks the most reliable source", [edited(BENIGN), file({}, A)], BENIGN],
  ["the latest person decides", [edited(BENIGN), created({ verdict: "malicious" }), edited(CONTEXT)], CONTEXT],
  ["a create with no verdict is a source of reliability C", [created({}), file(BENIGN)], { verdict: "disputed" }],
  ["and so yields to a more reliable one", [created({}), file(BENIGN, { reliability: "B" })], BENIGN],
  [
    "an ended claim is silent beside a live one",
    [file({ rating: 5 }, { ...A, ...ENDED }), file({})],
    { rating: undefined },
  ],
  ["with none live, the ended ones speak", [file({ rating: 5 }, ENDED)], { rating: 5, live: false }],
  ["an edit keeps nothing active", [file({}, ENDED), edited({ rating: 1 })], { rating: 1, live: false }],
  [
    "of a series, only the newest speaks",
    [file({ rating: 5 }, { series: "s" }), file({}, { series: "s" })],
    { rating: undefined },
  ],
  ["of one record, only the newest version speaks", [file(BENIGN, version(2)), file({}, version(1))], BENIGN],
  [
    "a feed's version replaces nobody else's",
    [feed(BENIGN, version(2)), file({}, version(1))],
    { verdict: "disputed" },
  ],
  ["among equals the highest score wins", [file({ confidence: 95 }), file({ confidence: 10 })], { confidence: 95 }],
  [
    "a more reliable score wins, though lower",
    [file({ confidence: 95 }), file({ confidence: 10 }, A)],
    { confidence: 10 },
  ],
  [
    "each score is decided by itself",
    [file({ rating: 2 }, A), file({ rating: 5, confidence: 40 })],
    { rating: 2, confidence: 40 },
  ],
  [
    "a source that contradicts the verdict gives no score",
    [edited(BENIGN), file({ rating: 5 })],
    { rating: undefined },
  ],
  ["a score of 0 is a score", [edited({ rating: 0 }), file({ rating: 5 })], { rating: 0 }],
  [
    "an overruling import counts as a person",
    [edited({ rating: 1 }), file({ rating: 2, at: { rating: 1e6 } }, E)],
    { rating: 2 },
  ],
  [
    "the more confident claim gives the text",
    [file({ ...description("A"), confidence: 10 }), file({ ...description("B"), confidence: 90 })],
    { descriptions: ["B at 0"] },
  ],
  [
    "a tie is broken without regard to arrival",
    [file(description("B")), file(description("A"))],
    { descriptions: ["A at 0"] },
  ],
  [
    "a reader who is not cleared for the best text has the next",
    [file(description("A", { labels: [RED] }), A), file(description("B"))],
    { descriptions: ["A at 3", "B at 0"] },
  ],
  [
    "a label hides the same words of another source",
    [file(description("A", { labels: [RED] }), E), file(description("A"))],
    { descriptions: ["A at 3"] },
  ],
  [
    "a removed text gives way to the next",
    [file({ ...description("A"), removed: [textKey(description("A").description)] }, A), file(description("B"))],
    { descriptions: ["B at 0"] },
  ],
  [
    "an ended claim keeps its tags and labels",
    [file({ tags: ["c2"], labels: [RED] }, ENDED), file({})],
    { tags: ["c2"], level: 3 },
  ],
  ["a removal covers its own claim", [file({ tags: ["C2"], removed: [tagKey("c2")] })], { tags: [] }],
  ["and no other", [file({ tags: ["c2"], removed: [tagKey("c2")] }), feed({ tags: ["c2"] })], { tags: ["c2"] }],
  [
    "each field of a group is decided by itself",
    [file({ name: "One", fields: { status: "Open", eventDate: 1 } }), edited({ fields: { status: "Closed" } })],
    { name: "One", fields: { status: "Closed", eventDate: 1 } },
  ],
])("%s", ([, claims, expected]) => {
  expect(summary(claims)).toMatchObject(expected);
  expect(summary(claims.toReversed())).toMatchObject(expected);
});

const AGEING = { lifetime: 30 };
test.for([
  ["with no dates is live for good", file({}), {}, true, undefined],
  ["ends at its expiry", file({}, { expiresAt: 100 }), {}, false, undefined],
  ["is due at its expiry", file({}, { expiresAt: 101 }), {}, true, 101],
  ["waits for its start", file({}, { validFrom: 120, expiresAt: 150 }), {}, false, 120],
  ["is live from its start", file({}, { validFrom: 100 }), {}, true, undefined],
  ["ages from when it was last seen", feed({}, { lastSeen: 80 }), AGEING, true, 110],
  ["ages out", file({}, { lastSeen: 70 }), AGEING, false, undefined],
  ["is kept young by an observation", file({}, { lastSeen: 0 }), { ...AGEING, lastObserved: 90 }, true, 120],
  ["is not kept past its expiry", file({}, { expiresAt: 95 }), { ...AGEING, lastObserved: 90 }, false, undefined],
  ["of a person does not age", created({}), AGEING, true, undefined],
  ["of an organization does not age", claim("organization", {}), AGEING, true, undefined],
  ["that has left its feed is not live", feed({}, { withdrawn: true }), {}, false, undefined],
  ["that was retracted is not live", file({}, { outdated: true }), {}, false, undefined],
])("a claim %s", ([, one, moment, live, dueAt]) => {
  expect(livenessOf(one, { now: 100, ...moment })).toEqual({ live, dueAt });
});

const [MD5, SHA1, SHA256] = [1, 2, 4];
test.for([
  [
    [MD5, SHA1],
    [MD5, SHA1],
  ],
  [
    [MD5 | SHA1, SHA256],
    [MD5 | SHA1, SHA256],
  ],
  [[MD5, SHA256, MD5 | SHA1, SHA1 | SHA256], [MD5 | SHA1 | SHA256]],
])("claims on the hashes %j describe the Files %j", ([named, files]) => {
  expect(connectedHashes(named.map((hashes) => ({ hashes })))).toEqual(files);
});

const joining = file({}, { hashes: MD5 | SHA1, series: "s", ...version(1) });
test.for([
  ["a newer import of the series that names one hash", [file({}, { hashes: MD5, series: "s" })], true],
  ["a newer version that names one hash", [file({}, { hashes: SHA1, ...version(2) })], true],
  ["a newer version that names both", [file({}, { hashes: MD5 | SHA1, ...version(2) })], false],
  ["another source that names one hash", [file({}, { hashes: MD5 })], false],
  [
    "a correction while a feed joins them too",
    [file({}, { hashes: MD5, series: "s" }), feed({}, { hashes: MD5 | SHA1 })],
    false,
  ],
  [
    "the series' word on a third hash",
    [file({}, { hashes: SHA256, series: "s" }), feed({}, { hashes: MD5 | SHA256 })],
    false,
  ],
])("whether a join is parted by %s", ([, others, isParted]) => {
  expect(correctedJoins([joining, ...others])).toEqual(isParted ? [joining] : []);
});
