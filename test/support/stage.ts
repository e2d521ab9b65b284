// Plays the steps of a story on the built core, in the test's own process and on the project's real engine.
// A server and a job for each step would make a story a hundred times slower.
import { dirname } from "node:path";
import fc from "fast-check";
import { sql } from "kysely";
import { expect } from "vitest";
import { check } from "./fuzz.ts";
import { pluck } from "./helpers.ts";
import { importBuilt } from "./in-process.mjs";
import { afterFile } from "./run/after-file.ts";
import { createDatabase, engine, tempPath } from "./server.ts";

const core = await importBuilt(
  ..."access claims items metadata query records storage upkeep".split(" ").map((name) => `core/${name}/index`),
  ..."install owners users".split(" ").map((name) => `features/accounts/${name}`),
  "core/access/read-gate",
  "core/storage/database",
  "core/storage/tuning",
  "features/settings/settings",
  "values/errors",
  "values/indicators/indicator-types",
  "values/indicators/indicator-value",
  "values/items",
  "values/types/group-types",
);

/** A story calls the three hashes of its one file by these names. A name with a dot is a host, and any other a group. */
export const HASHES = { md5: "A".repeat(32), sha1: "B".repeat(40), sha256: "C".repeat(64) };
export const isHash = (name) => name in HASHES;
export const isGroup = (name) => !isHash(name) && !name.includes(".");
export const NOTE = "Additional Analysis and Context";

const INCIDENT = core.groupTypeNamed("Incident");
const TIMES = { expired: { expiresAt: 1000 }, early: { validFrom: Date.UTC(2200, 0) }, inactive: { active: false } };

function namesOf({ type, name, xid }) {
  if (type === "File") return Object.keys(HASHES).filter((slot) => name.includes(HASHES[slot]));
  return [xid ?? name];
}

const asLabels = (names) => names?.map((name) => ({ name }));

/** One owner, in which users play steps. */
class Stage {
  /** By the name that the story gives them. */
  sources = new Map();
  /** A story's few records are written in slices, as a large file's are. */
  sliceSize = 1;

  constructor(store, directory, owner) {
    Object.assign(this, { store, directory, owner });
  }

  scopeOf(userName = "ann") {
    const { store, directory } = this;
    return core.scopeIn({ store, directory, account: directory.accountNamed(userName), action: "Play" }, this.owner.id);
  }

  get system() {
    return core.systemScope(this.store, this.directory, this.owner, "Play");
  }

  targetOf(names) {
    if (isGroup(names[0])) return { xid: names[0] };
    const type = this.directory.types.stored(isHash(names[0]) ? "File" : "Host");
    const hashes = Object.entries(HASHES).map(([slot, hash]) => (names.includes(slot) ? hash : ""));
    return { type, value: core.valueFrom(type, isHash(names[0]) ? hashes : names) };
  }

  async refOf(scope, name) {
    const { xid, type, value } = this.targetOf([name]);
    if (!xid) return { kind: "indicator", indicatorType: type, value };
    return { kind: "group", id: (await core.tryGroupWithXid(scope, INCIDENT, xid))?.id ?? 0 };
  }

  draftOf({ names, retracts, time, labels, notes, links, title, status, ...words }) {
    if (retracts) return { kind: "retraction", origin: retracts };
    const draft = {
      ...this.targetOf(names),
      ...structuredClone(words),
      labels: asLabels(labels),
      attributes: notes?.map((note) =>
        typeof note === "string" ? { type: NOTE, value: note } : { type: NOTE, ...note, labels: asLabels(note.labels) },
      ),
      links: links?.map((name) => ({ ...this.targetOf([name]), optional: true })),
    };
    if (!draft.xid) return { kind: "indicator", ...draft, ...TIMES[time] };
    return { kind: "group", ...draft, type: INCIDENT, name: title, fields: { eventDate: 0, status } };
  }

  /** Gives what the job's report would count. */
  async #apply(scope, { records, chunkSize = 100 }, options) {
    const outcomes = [];
    for (let at = 0; at < records.length; at += chunkSize) {
      const drafts = records.slice(at, at + chunkSize).map((record) => this.draftOf(record));
      const apply = (tx) => core.applyDrafts(tx, drafts, { ...core.defaultWriteOptions, ...options });
      core.tuning.sliceSize = this.sliceSize;
      outcomes.push(...(await core.write(scope, apply)));
    }
    return outcomes.map((one) => one.message ?? (one.created ? "created" : one.changed ? "updated" : "unchanged"));
  }

  #startRun(name, kind, series) {
    return core.write(this.system, async (tx) => {
      const runId = await core.newId(tx);
      if (!this.sources.has(name)) {
        this.sources.set(name, runId);
        await core.addSource(tx, runId, kind, name, series);
      }
      return { id: this.sources.get(name), kind, series, runId };
    });
  }

  async import(step, scope) {
    const { name, series, reliability, overrules } = step;
    const source = { ...(await this.#startRun(name, "import", series)), reliability, overrules };
    return this.#apply(scope, step, { source });
  }

  async feed(step) {
    const source = { ...(await this.#startRun(step.name, "feed")), reliability: step.reliability };
    const { id, runId } = source;
    const outcomes = await this.#apply(core.outbound(this.system), step, { source });
    const stale = await core.staleItems(this.system, id, runId, 0);
    await core.write(this.system, async (tx) => {
      await core.withdrawStale(tx, id, runId, stale);
      await core.withdrawStaleLinks(tx, id, runId);
    });
    return outcomes;
  }

  async undo({ name }) {
    const id = this.sources.get(name);
    this.sources.delete(name);
    for (let isComplete = !id; !isComplete; )
      ({ isComplete } = await core.write(this.system, (tx) => core.undoChunk(tx, id)));
  }

  batch(step, scope) {
    const mode = step.replaces ? "Replace" : "Append";
    return this.#apply(scope, step, { source: core.userSource(scope), attributes: mode, tags: mode, labels: mode });
  }

  async edit({ on, words }, scope, ref) {
    if (isGroup(on)) await core.updateGroup(scope, INCIDENT, ref, { name: words.title, status: words.status });
    else {
      const { type } = this.targetOf([on]);
      const { title: _title, status: _status, ...own } = words;
      const draftFor = (parts) => ({ kind: "indicator", type, value: core.valueFrom(type, parts), ...own });
      await core.updateIndicator(scope, ref, draftFor);
    }
  }

  tag = ({ tag, isOn }, scope, ref) => (isOn ? core.addTag : core.removeTag)(scope, ref, tag);
  label = ({ label, isOn }, scope, ref) => core.setLabel(scope, { ref }, label, isOn);
  link = async ({ to, isOn }, scope, ref) => core.setLink(scope, ref, await this.refOf(scope, to), isOn);
  withdraw = (_step, scope, ref) => core.withdrawOverrides(scope, ref);
  delete = (_step, scope, ref) => core.deleteItem(scope, ref);
  renameTag = async ({ tag, to }, scope) => (await core.updateTag(scope, tag, { name: to }, () => {})).name;
  deleteTag = ({ tag }, scope) => core.deleteTag(scope, tag);

  async addText({ type, value, displayed, label }, scope, ref) {
    const { id } = await core.addAttribute(scope, ref, { type, value, displayed });
    if (label) await core.setLabel(scope, { ref, attributeId: id }, label, true);
  }

  /** Deletes, rewords or labels each visible attribute that has the text. */
  async text({ value, becomes, label, isOn }, scope, ref) {
    const item = await core.findItem(scope, ref);
    const attributes = (await core.attributesOf(scope, [item])).get(item.id) ?? [];
    for (const { id } of attributes.filter((one) => one.value === value)) {
      if (label) await core.setLabel(scope, { ref, attributeId: id }, label, isOn);
      else if (becomes) await core.updateAttribute(scope, ref, id, { value: becomes });
      else await core.deleteAttribute(scope, ref, id);
    }
  }

  /** Gives what the step's author is told. A refusal is an answer like any other. */
  async play(step) {
    const scope = this.scopeOf(step.by);
    try {
      return await this[step.does](step, scope, step.on && (await this.refOf(scope, step.on)));
    } catch (error) {
      if (error instanceof core.Refusal) return error.message.replace(this.owner.name, "").replace(/id \d+/, "id");
      throw error;
    }
  }

  async playAll(steps) {
    for (const step of steps) await this.play(step);
    return this;
  }

  /** Every item that the user can see, by its names, without ids and times. */
  async items(userName) {
    const scope = userName ? this.scopeOf(userName) : this.system;
    const rows = await core.visibleItems(scope).selectAll().execute();
    const [tags, labels, attributes] = await Promise.all(
      [core.tagsOf, core.labelsOf, core.attributesOf].map((read) => read(scope, rows)),
    );
    const items = {};
    for (const row of rows) {
      const texts = attributes.get(row.id) ?? [];
      const linked = await core.visibleItems(scope).where(core.linkedTo(scope, row.id)).selectAll().execute();
      const { verdict, rating, confidence, active } = row;
      const own =
        row.kind === "group"
          ? { title: row.name, status: core.fieldsOf(row).status }
          : { verdict: verdict ?? "malicious", rating, confidence, active: active === 1 };
      items[namesOf(row).join(" ")] = {
        ...own,
        description: texts.filter((one) => one.displayed).sort((a, b) => b.displayed - a.displayed)[0]?.value ?? null,
        tags: pluck(tags.get(row.id) ?? [], "name"),
        labels: pluck(labels.get(row.id) ?? [], "name"),
        notes: pluck(
          texts.filter((one) => !one.displayed),
          "value",
        ),
        links: linked.map((other) => namesOf(other).join(" ")).sort(),
      };
    }
    return items;
  }

  /** The texts that have the label, and the descriptions that the imports so named give, displayed or not. */
  async textsOf(label, importName) {
    const rows = await core.visibleItems(this.system).selectAll().execute();
    const [attributes, labels] = [
      await core.attributesOf(this.system, rows),
      await core.attributeLabelsOf(this.system, rows),
    ];
    const labelled = [...attributes.values()]
      .flat()
      .filter(({ id }) => labels.get(id)?.some((one) => one.name === label));
    const sources = await Promise.all(rows.map(({ id }) => core.claimsOn(this.system, { id })));
    const descriptions = sources.flat().filter(({ kind, name }) => kind === "import" && name.startsWith(importName));
    return [...labelled.map(({ value }) => value), ...descriptions.flatMap(({ description }) => description ?? [])];
  }

  /** All else that the user can read of the items: who says what, every attribute, History, and the list of tags. */
  async background(userName) {
    const [scope, page] = [this.scopeOf(userName), { start: 0, limit: 1000 }];
    const seen = { tags: pluck((await core.listTags(scope, {}, page)).rows, "name") };
    for (const row of await core.visibleItems(scope).selectAll().execute()) {
      const { sources, overrides } = await core.whoSays(scope, { id: row.id });
      const attributes = (await core.attributesOf(scope, [row])).get(row.id) ?? [];
      const history = (await core.itemHistory(scope, row.id, {}, page)).rows.flatMap(({ changes = [] }) => changes);
      seen[namesOf(row).join(" ")] = {
        sources: sources.map(({ id: _id, firstSeen: _first, lastSeen: _last, ...word }) => JSON.stringify(word)).sort(),
        overrides: overrides.map(({ at: _at, ...override }) => override),
        attributes: attributes.map(({ type, value, displayed }) => `${type}: ${value}${displayed ? " *" : ""}`).sort(),
        history: history.map((change) => JSON.stringify(change)),
      };
    }
    return seen;
  }
}

const WRITTEN = ["item", "counter", "origin", "tag", "tombstone", "audit"];

/**
 * A store with two communities, as `stages`. In both, ann and bob have red clearance, and eve, who is of another
 * organization, has amber. `forEach` checks a property: each story starts on empty owners, and ends with `doctor`.
 */
export async function openTheatre() {
  const url = engine === "postgres" ? await createDatabase() : undefined;
  const store = await core.openStore({ url, folder: dirname(tempPath("data")) }, "0".repeat(64));
  afterFile(() => store.close());
  await core.install(store, () => {});
  const actor = async () => ({ store, directory: await store.directory(), action: "Set up" });
  await core.changeSetting(await actor(), "privateIndicatorsEnabled", undefined, true);
  const owners = [];
  for (const name of ["Ours", "Theirs"]) await core.addOwner(await actor(), name, "Organization");
  for (const name of ["Left", "Right"]) owners.push(await core.addOwner(await actor(), name, "Community"));
  for (const userName of ["ann", "bob", "eve"]) {
    const [organization, clearance] = userName === "eve" ? ["Theirs", "amber"] : ["Ours", "red"];
    await core.addUser(await actor(), organization, { userName, role: "reader" }, "api");
    for (const { name } of owners) await core.setMember(await actor(), name, userName, "admin", clearance);
  }
  const directory = await store.directory();
  const stages = owners.map((owner) => new Stage(store, directory, owner));
  async function playAlone(story, work) {
    for (const stage of stages) stage.sources.clear();
    await core.engineOf(store).transaction(async (db) => {
      for (const table of WRITTEN) await sql`delete from ${sql.id(table)}`.execute(db);
    });
    await work(story);
    expect(await core.examine(store), "what doctor finds").toEqual([]);
  }
  // A timed run ends in the middle of a story, which must finish before the next test begins.
  let playing = Promise.resolve();
  function forEach(stories, runs, work) {
    const property = fc.asyncProperty(stories, (story) => {
      playing = playAlone(story, work);
      return playing;
    });
    return check(property, runs).finally(() => playing.catch(() => {}));
  }
  return { stages, forEach, playOnce: (work) => playAlone(undefined, work) };
}
