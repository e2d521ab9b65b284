// Tags: the list of them, and putting one on an event or an attribute.
import { scopeIn } from "../../../core/access/index.ts";
import { createTag, deleteTag } from "../../../core/metadata/index.ts";
import { attachTag, detachTag, listMispTags } from "../../../core/misp-events/index.ts";
import { checkNoListAvoids } from "../../../features/block-lists/index.ts";
import { mispTag } from "../../../formats/misp/writing/fields.ts";
import type { MispTag } from "../../../formats/misp/writing/shapes.ts";
import type { JsonObject } from "../../../formats/reading/json-values.ts";
import { invalid, notFound } from "../../../values/errors.ts";
import { parse } from "../../../values/fields.ts";
import { tagName } from "../../../values/records.ts";
import { quote, sameName } from "../../../values/text.ts";
import { saving } from "../failures.ts";
import { Asked, namesIn } from "../request/asked.ts";
import { fieldsIn, fitsPattern, isUnset, readFlag, readText } from "../request/parameters.ts";
import { acknowledge, idIn, type MispCall, type MispRoute, readerOf } from "../route.ts";
import { findAttribute } from "./attributes.ts";
import { findEvent } from "./events.ts";

const HARMLESS = namesIn("returnFormat exclude_statistics");

/** With the settings that MISP's tags have, none of which is ever set here. */
const withSettings = (tag: MispTag): MispTag => ({
  ...{ org_id: "0", user_id: "0", hide_tag: false, is_custom_galaxy: false, local_only: false },
  ...tag,
});

const listTags = async (call: MispCall) => (await listMispTags(readerOf(call))).map(withSettings);

/** A tag that is meant to stay with us must not be taken as an ordinary one, which goes out. */
function refuseRestrictions(sent: JsonObject): void {
  const restriction = ["org_id", "user_id", "local_only"].find(
    (name) => !isUnset(sent[name]) && ![0, "0", false].includes(sent[name] as string),
  );
  const name = readFlag("exportable", sent.exportable) === false ? "exportable" : restriction;
  if (name)
    throw invalid(`threatkeep cannot restrict a tag by ${name}. Use a TLP tag to keep something from being shared.`);
}

async function findTag(call: MispCall, id: string): Promise<MispTag> {
  const tag = (await listTags(call)).find((one) => one.id === id || sameName(one.name, id));
  if (!tag) throw notFound(`no tag ${quote(id)}.`);
  return tag;
}

async function search(call: MispCall): Promise<object> {
  // A tag's name often holds a colon, so it may have been read as a named parameter.
  const inPath = [...call.positional.slice(0, 1), ...Object.entries(call.named).map((pair) => pair.join(":"))];
  const asked = Asked.in({ ...call, named: {} }, { tag: inPath });
  const patterns = (asked.terms("tagname") ?? asked.terms("tag"))?.any ?? [];
  asked.raw("strict_tagname");
  asked.refuseOthers(HARMLESS);
  const tags = await listTags(call);
  return tags.filter(({ name }) => patterns.some((pattern) => fitsPattern(name, pattern))).map((Tag) => ({ Tag }));
}

/** A tag is given by its name or by its id. */
async function namesOf(call: MispCall, given: unknown): Promise<string[]> {
  if (isUnset(given)) throw invalid("Name the tag, as `tag`.");
  const texts = [given].flat().map((one) => readText("tag", one));
  const known = texts.some((text) => /^\d+$/.test(text)) ? await listMispTags(readerOf(call)) : [];
  return texts.map((text) => known.find(({ id }) => id === text)?.name ?? text);
}

async function retag(call: MispCall, isAttaching: boolean, uuid: string, given: unknown): Promise<object> {
  const [reader, local] = [readerOf(call), readFlag("local", fieldsIn(call.body).local ?? call.named.local)];
  const messages: string[] = [];
  for (const name of await namesOf(call, given)) {
    const write = () => (isAttaching ? attachTag(reader, uuid, name, { local }) : detachTag(reader, uuid, name));
    const { kind, id, tag } = await saving("Could not change the tags", call.origin, write);
    const done = isAttaching ? "attached to" : "removed from";
    messages.push(`${local ? "Local" : "Global"} tag ${tag.name}(${tag.id}) successfully ${done} ${kind}(${id}).`);
  }
  return acknowledge(call, messages.join(" "));
}

const actionOf = (isAttaching: boolean) => `${isAttaching ? "Tag" : "Untag"} a MISP event or attribute`;

const byUuid = (action: string, isAttaching: boolean): MispRoute => ({
  path: `/tags/${action}`,
  action: actionOf(isAttaching),
  handle(call) {
    const { uuid = call.positional[0], tag = call.positional[1] } = fieldsIn(call.body);
    if (isUnset(uuid)) throw invalid("Name the event or the attribute, as `uuid`.");
    return retag(call, isAttaching, readText("uuid", uuid), tag);
  },
});

/** The older routes, which name the kind of record and take its id. */
const byId = (kind: "event" | "attribute", isAttaching: boolean): MispRoute => ({
  path: `/${kind}s/${isAttaching ? "add" : "remove"}Tag/:${kind}`,
  action: actionOf(isAttaching),
  async handle(call) {
    const { [kind]: given = idIn(call), tag = call.positional[1] } = fieldsIn(call.body, "Event", "Attribute");
    const id = readText(kind, given);
    const { uuid } = kind === "event" ? (await findEvent(call, id)).header : (await findAttribute(call, id)).attribute;
    return retag(call, isAttaching, uuid, tag);
  },
});

export const tagRoutes: MispRoute[] = [
  {
    path: "/tags/index",
    async handle(call) {
      const asked = Asked.in(call);
      const pattern = `%${asked.text("searchall", "filter") ?? ""}%`;
      asked.refuseOthers(HARMLESS);
      return { Tag: (await listTags(call)).filter(({ name }) => fitsPattern(name, pattern)) };
    },
  },
  { path: "/tags/view/:tag", handle: (call) => findTag(call, idIn(call)) },
  { path: "/tags/search", handle: search },
  {
    path: "/tags/add",
    action: "Create the tag",
    async handle(call) {
      const sent = fieldsIn(call.body, "Tag");
      refuseRestrictions(sent);
      const { tag } = await createTag(scopeIn(call.caller), parse(tagName, sent.name, "name"));
      return { Tag: withSettings(mispTag(tag.name)) };
    },
  },
  {
    path: "/tags/delete/:tag",
    action: "Delete the tag from every item",
    async handle(call) {
      await deleteTag(scopeIn(call.caller), (await findTag(call, idIn(call))).name, checkNoListAvoids);
      return acknowledge(call, "Tag deleted.");
    },
  },
  byUuid("attachTagToObject", true),
  byUuid("removeTagFromObject", false),
  ...(["event", "attribute"] as const).flatMap((kind) => [byId(kind, true), byId(kind, false)]),
];
