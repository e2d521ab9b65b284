// What the items must be after a story, worked out from the documented rules as simply as possible. The model keeps
// one flat list of claims. It has no ids and no stored rows, and works each item out anew when it is asked.
import { HASHES, isGroup, isHash } from "../../support/stage.ts";

const meet = (names, others) => names.some((name) => others.includes(name));
const distinct = (things) => [...new Set(things)].sort();
const verdictOf = (claim) => claim.verdict ?? "malicious";
const best = (claims, rank) => claims.filter((claim) => rank(claim) === Math.max(...claims.map(rank)));
const mostReliable = (claims) => best(claims, ({ reliability = "C" }) => -reliability.charCodeAt(0));
const thingsIn = (claim) => [claim.description, claim.tags, claim.labels, claim.notes, claim.links].flat();
const isPerson = ({ kind }) => kind === "batch" || kind === "edit";
const WORDS = ["verdict", "rating", "confidence", "description", "title", "status"];

const isNewerVersion = (one, other) =>
  one.kind === "import" &&
  other.kind === "import" &&
  one.origin?.id === other.origin?.id &&
  one.origin?.version > other.origin?.version;
const isLaterInSeries = (one, other) => one.series && one.series === other.series && one.order > other.order;
const unreplaced = (claims, replaces) => claims.filter((claim) => !claims.some((other) => replaces(other, claim)));

export const nameOf = (item) =>
  (isHash(item[0]) ? Object.keys(HASHES).filter((name) => item.includes(name)) : item).join(" ");

export class Model {
  claims = [];
  /** Every version and retraction that an import has named. */
  versions = [];
  /** The labels that any hash was given. One that was given to a joined File may stay on all of its parts. */
  fileLabels = [];
  clock = 0;

  /** The names of each item. Hashes are one File while a claim that has not been corrected names them together. */
  get items() {
    let items = [];
    for (const claim of this.claims) {
      const ofRecord = this.claims.filter(({ record }) => record === claim.record).map(({ name }) => name);
      const corrects = (other) =>
        ofRecord.includes(other.name) && (isNewerVersion(other, claim) || isLaterInSeries(other, claim));
      const names = this.claims.some(corrects) ? [claim.name] : ofRecord;
      const joined = items.filter((item) => meet(item, names));
      items = [...items.filter((item) => !joined.includes(item)), distinct([...names, ...joined.flat()])];
    }
    return items;
  }

  itemOf = (name) => this.items.find((item) => item.includes(name));
  claimsOn = (item) => this.claims.filter(({ name }) => item.includes(name));

  #isLive({ kind, time, hasEnded, origin }) {
    const outdates = ({ id, version, isRetraction }) =>
      id === origin?.id && (version > origin.version || (isRetraction && version === origin.version));
    return !time && !hasEnded && !(kind === "import" && this.versions.some(outdates));
  }

  /** Each single-valued field is a list of the values that the rules allow, since they leave some ties open. */
  derive(item) {
    const all = this.claimsOn(item);
    const current = unreplaced(
      unreplaced(
        all.filter(({ isSource }) => isSource),
        isNewerVersion,
      ),
      isLaterInSeries,
    );
    const live = current.filter((claim) => this.#isLive(claim));
    const speaking = live.length > 0 ? live : current;
    const kept = all.filter(({ kind }) => kind === "kept");
    const gives = (word) => (claim) => claim[word] !== undefined && !claim.removed.includes(claim[word]);
    const byPerson = (word) =>
      best(
        all.filter((claim) => gives(word)(claim) && claim.at[word]),
        ({ at }) => at[word],
      );

    const sides = distinct(mostReliable(speaking.filter((one) => verdictOf(one) !== "context")).map(verdictOf));
    const bySources = sides.length > 1 ? "disputed" : (sides[0] ?? "context");
    const verdict = byPerson("verdict")[0]?.verdict ?? (speaking.length > 0 ? bySources : kept.at(-1)?.verdict);

    const agrees = (claim) => distinct([verdict, verdictOf(claim)]).join() !== "benign,malicious";
    function decide(word, rank, fallback = null) {
      const sources = best(mostReliable(speaking.filter(gives(word)).filter(agrees)), rank);
      const winners = [byPerson(word), sources, kept.filter(gives(word)).slice(-1)].find(({ length }) => length);
      return winners?.map((claim) => claim[word]) ?? [fallback];
    }
    const score = (word) => decide(word, (claim) => claim[word]);
    const text = (word, fallback) => decide(word, ({ confidence = -1 }) => confidence, fallback);
    const union = (claims, list) =>
      distinct(claims.flatMap((claim) => claim[list]?.filter((thing) => !claim.removed.includes(thing)) ?? []));
    const linksTo = (other) => union(this.claimsOn(other), "links").includes(item[0]);
    return {
      choices: isGroup(item[0])
        ? { title: text("title"), status: text("status", "New") }
        : { rating: score("rating"), confidence: score("confidence"), description: text("description") },
      ...(!isGroup(item[0]) && { verdict, active: live.length > 0 }),
      tags: union(all, "tags"),
      labels: union(all, "labels"),
      notes: union(all, "notes"),
      links: isGroup(item[0]) ? this.items.filter(linksTo).map(nameOf).sort() : union(all, "links"),
    };
  }

  /** A record that names several hashes gives a claim for each. */
  #add(claim, personsWords = []) {
    const record = ++this.clock;
    const at = Object.fromEntries(personsWords.map((word) => [word, record]));
    for (const name of claim.names) this.claims.push({ name, record, removed: [], at, ...structuredClone(claim) });
    if (isHash(claim.names[0])) this.fileLabels.push(...(claim.labels ?? []));
  }

  #edit = (name, words) => this.#add({ kind: "edit", names: [name], ...words }, WORDS);

  /** A removal covers only the claims that give the thing now. */
  #remove(item, pick) {
    for (const claim of this.claimsOn(item)) claim.removed.push(...[pick(claim) ?? []].flat());
  }

  /** An item that loses its last source goes. If a person has worked on it, it stays with some of what it had. */
  #lose(isLost, change = () => this.claims.filter((claim) => !isLost(claim))) {
    const losers = this.items.filter((item) => this.claimsOn(item).some(isLost));
    const before = losers.map((item) => [item, this.derive(item)]);
    this.claims = change();
    const hasSource = (item) => this.claimsOn(item).some(({ isSource }) => isSource);
    for (const [whole, { verdict, labels, choices }] of before) {
      for (const names of hasSource(whole) ? this.items.filter((part) => meet(part, whole)) : [whole]) {
        if (hasSource(names)) continue;
        if (!this.claimsOn(names).some(isPerson)) this.#delete(names);
        else this.#add({ kind: "kept", names, verdict, labels, title: choices.title?.[0] });
      }
    }
  }

  #delete(item) {
    this.claims = this.claims.filter(({ name }) => !item.includes(name));
    for (const claim of this.claims) claim.links = claim.links?.filter((name) => !item.includes(name));
  }

  import({ name: source, records, reliability, series, overrules }) {
    const order = ++this.clock;
    for (const { retracts, ...record } of records) {
      if (retracts ?? record.origin)
        this.versions.push({ source, ...(retracts ?? record.origin), isRetraction: !!retracts });
      if (retracts) continue;
      const claim = { ...record, kind: "import", isSource: true, source, reliability, series, order };
      this.#add(claim, overrules ? ["rating", "confidence"] : []);
    }
  }

  /** A feed's word on a value replaces its earlier one. Where it has no word any more, the earlier one ends. */
  feed({ name: source, records, reliability }) {
    const earlier = this.claims.filter((claim) => claim.source === source);
    const listed = records.filter(({ names }) => names);
    for (const record of listed) {
      const { origin } = record;
      const removed = earlier
        .filter(({ names }) => meet(names, record.names))
        // A link is recorded under the hashes that its line names, so other hashes make it a new link.
        .flatMap(({ removed, names }) =>
          removed.filter((thing) => !record.links?.includes(thing) || `${names}` === `${record.names}`),
        )
        .filter((thing) => thingsIn(record).includes(thing));
      const hasEnded = records.some(
        ({ retracts }) => origin && retracts?.id === origin.id && retracts.version >= origin.version,
      );
      this.#add({ ...record, kind: "feed", isSource: true, source, reliability, removed, hasEnded });
    }
    this.#lose((claim) => earlier.includes(claim) && listed.some(({ names }) => meet(names, claim.names)));
    for (const claim of earlier) claim.hasEnded = true;
  }

  undo({ name }) {
    this.versions = this.versions.filter(({ source }) => source !== name);
    this.#lose(({ source }) => source === name);
  }

  batch({ by, records, replaces }) {
    for (const record of records) {
      const item = record.names.flatMap((name) => this.itemOf(name) ?? []);
      for (const list of replaces ? ["tags", "labels"].filter((list) => record[list]) : [])
        this.#remove(item, (claim) => claim[list]?.filter((thing) => !record[list].includes(thing)));
      if (replaces && record.notes)
        this.#remove(item, ({ notes = [], description = [] }) => [notes, description].flat());
      this.#add({ ...record, kind: "batch", isSource: true, by }, WORDS);
    }
  }

  edit({ on, words: { description, title, status, ...scores } }, item) {
    if (isGroup(on)) return this.#edit(on, { title, status });
    if (description === "") this.#remove(item, (claim) => claim.description);
    this.#edit(on, { ...scores, description: description || undefined });
  }

  #set(list, thing, { on, isOn }, item) {
    if (!isOn) this.#remove(item, (claim) => claim[list]?.filter((one) => one === thing));
    this.#edit(on, isOn ? { [list]: [thing] } : {});
  }

  tag(step, item) {
    if (step.isOn || this.derive(item).tags.includes(step.tag)) this.#set("tags", step.tag, step, item);
  }

  label = (step, item) => this.#set("labels", step.label, step, item);

  link(step, item) {
    if (!this.itemOf(step.to)) return;
    this.#set("links", step.to, step, item);
    this.#edit(step.to);
  }

  text({ on, value, becomes }, item) {
    if (!this.derive(item).notes.includes(value)) return;
    this.#set("notes", value, { on, isOn: false }, item);
    if (becomes) this.#set("notes", becomes, { on, isOn: true }, item);
  }

  /** A person who created a value as harmless never called it malicious, so they are then no source of it. */
  withdraw({ on }, item) {
    const own = this.claimsOn(item);
    const ofSameRecord = (claim) =>
      own.filter(({ by, names }) => by === claim.by && names.join() === claim.names.join());
    const isHarmless = (claim) =>
      verdictOf(ofSameRecord(claim).findLast(({ verdict }) => verdict) ?? {}) !== "malicious";
    const harmless = own.filter((claim) => claim.kind === "batch" && claim.isSource && isHarmless(claim));
    this.#edit(on);
    const change = () => {
      for (const claim of own) claim.at = {};
      for (const claim of own.filter(isPerson)) for (const word of WORDS) claim[word] = undefined;
      for (const claim of harmless) claim.isSource = false;
      return this.claims;
    };
    this.#lose((claim) => harmless.includes(claim), change);
  }

  delete = (_step, item) => this.#delete(item);

  play(step) {
    const item = step.on && this.itemOf(step.on);
    if (item || !step.on) this[step.does](step, item);
  }
}
