// What a client asks before anything else: the version, who it is, and which types there are.
import { type Caller, memberScopes, scopeIn } from "../../../core/access/index.ts";
import { eventIndex, organisationOf } from "../../../core/misp-events/index.ts";
import { MISP_CATEGORIES, MISP_TYPES } from "../../../formats/misp/describe-types.ts";
import { ROLES, roleCovers } from "../../../values/access.ts";
import { notFound } from "../../../values/errors.ts";
import { fold, quote, sameName } from "../../../values/text.ts";
import { Asked, namesIn } from "../request/asked.ts";
import { idIn, type MispCall, type MispRoute, readerOf } from "../route.ts";

/** The release of MISP whose answers these are modelled on. Clients choose what to send by it. */
const VERSION = "2.5.1";

const mayWrite = (caller: Caller) => roleCovers(scopeIn(caller).role, "editor");

function roleOf(caller: Caller) {
  const { role } = scopeIn(caller);
  const writing = ["add", "modify", "modify_org", "publish", "tagger", "tag_editor", "sighting"];
  const absent = ["sync", "admin", "site_admin", "audit", "delegate", "sharing_group", "galaxy_editor", "analyst_data"];
  return {
    id: String(ROLES.indexOf(role) + 1),
    name: role,
    perm_auth: true,
    ...Object.fromEntries(writing.map((name) => [`perm_${name}`, mayWrite(caller)])),
    ...Object.fromEntries(absent.map((name) => [`perm_${name}`, false])),
  };
}

function viewUser(call: MispCall): object {
  const { account, directory } = call.caller;
  const [id, wanted] = [String(account.id), idIn(call)];
  if (wanted !== "me" && wanted !== id)
    throw notFound(`no user ${quote(wanted)} that this key may read. Ask for "me".`);
  const [Organisation, Role] = [organisationOf(directory, account.organization), roleOf(call.caller)];
  const User = { id, email: account.userName, org_id: Organisation.id, role_id: Role.id, disabled: false };
  return { User, Role, UserSetting: [], Organisation };
}

const ownOrganisations = ({ caller }: MispCall) =>
  memberScopes(caller).map(({ owner }) => organisationOf(caller.directory, owner));

/** One of the caller's owners, or the author of an event that they can see. */
async function viewOrganisation(call: MispCall): Promise<object> {
  const wanted = idIn(call);
  const isWanted = ({ id, uuid, name }: { id: string; uuid: string; name: string }) =>
    [id, uuid, name].some((one) => sameName(one, wanted));
  const authors = async () => {
    const { headers } = await eventIndex(readerOf(call), { org: { any: [wanted] }, limit: 1 }, { minimal: true });
    return headers.map(({ Orgc }) => Orgc);
  };
  const Organisation = ownOrganisations(call).find(isWanted) ?? (await authors()).find(isWanted);
  if (!Organisation) throw notFound(`no organisation ${quote(wanted)}.`);
  return { Organisation };
}

async function listOrganisations(call: MispCall): Promise<object> {
  const asked = Asked.in(call);
  const [scope, text] = [asked.text("scope") ?? "local", fold(asked.text("searchall") ?? "")];
  asked.refuseOthers(namesIn("returnFormat"));
  const own = ownOrganisations(call);
  const events = scope === "local" ? [] : (await eventIndex(readerOf(call), {}, { minimal: true })).headers;
  const authors = new Map(events.map(({ Orgc }) => [Orgc.id, Orgc]));
  for (const { id } of own) authors.delete(id);
  return [...(scope === "external" ? [] : own), ...authors.values()]
    .filter(({ name }) => fold(name).includes(text) || fold(name).includes(text.replaceAll("+", " ")))
    .map((Organisation) => ({ Organisation }));
}

const TYPES = {
  sane_defaults: Object.fromEntries(
    [...MISP_TYPES].map(([type, { category, toIds }]) => [type, { default_category: category, to_ids: Number(toIds) }]),
  ),
  types: [...MISP_TYPES.keys()],
  categories: [...MISP_CATEGORIES.keys()],
  category_type_mappings: Object.fromEntries(MISP_CATEGORIES),
};

/** threatkeep has none of these. A tool that lists them when it starts should go on, and not fail. */
const ABSENT = ["sharingGroups", "taxonomies", "galaxies", "objectTemplates", "noticelists", "shadowAttributes"];

export const connectingRoutes: MispRoute[] = [
  {
    path: "/servers/getVersion",
    handle: ({ caller }) => ({
      version: VERSION,
      pymisp_recommended_version: VERSION,
      perm_sync: false,
      perm_sighting: mayWrite(caller),
      perm_galaxy_editor: false,
      perm_analyst_data: false,
      uuid: caller.directory.installation.collection_uuid,
      request_encoding: [],
      filter_sightings: false,
    }),
  },
  { path: "/servers/getPyMISPVersion", handle: () => ({ version: VERSION }) },
  { path: "/users/view/:user", handle: viewUser },
  { path: "/organisations/view/:organisation", handle: viewOrganisation },
  { path: "/organisations/index", handle: listOrganisations },
  { path: "/attributes/describeTypes", handle: () => ({ result: TYPES }) },
  ...ABSENT.map((name) => ({ path: `/${name}/index`, handle: () => [] })),
];
