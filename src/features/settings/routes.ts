import type { Directory, Owner } from "../../core/access/index.ts";
import { type SettingKey, settingKeys, settingNamed, settings, shownSetting } from "../../core/access/index.ts";
import { type Call, listedFrom, pageQuery, param, route } from "../../core/routes/index.ts";
import { line, object, optional, scalar } from "../../values/fields.ts";
import * as schema from "./schema.ts";
import { changeSetting } from "./settings.ts";

const query = object({ owner: optional(line()) });
const anyValue = scalar("a value of the setting's type", {}, (input) => input);

function settingView(directory: Directory, key: SettingKey, owner: Owner): schema.Setting {
  const { scope, fallback, description } = settings[key];
  const value = shownSetting(key, directory.setting(key, owner)) ?? undefined;
  return {
    key,
    value,
    default: fallback ?? undefined,
    scope,
    owner: scope === "owner" ? owner.name : undefined,
    description,
  };
}

async function change({ scope, params, query }: Call<{ owner?: string }>, value: unknown) {
  const key = settingNamed(param(params, "key"));
  await changeSetting(scope, key, query.owner === undefined ? undefined : scope.owner, value);
  return { setting: settingView(await scope.store.directory(), key, scope.owner) };
}

export const settingAdminRoutes = [
  route({
    method: "GET",
    path: "/admin/settings",
    summary: "List the settings of the instance and of `owner`",
    query: pageQuery,
    returns: schema.Setting.list,
    handle: ({ scope, query }) =>
      listedFrom("setting", settingKeys, query, (key) => settingView(scope.directory, key, scope.owner)),
  }),
  route({
    method: "PUT",
    path: "/admin/settings/:key",
    action: "Change a setting",
    query,
    body: object({ value: anyValue }),
    returns: schema.Setting,
    handle: (call) => change(call, call.body.value),
  }),
  route({
    method: "DELETE",
    path: "/admin/settings/:key",
    action: "Return a setting to its default",
    query,
    returns: schema.Setting,
    handle: (call) => change(call, undefined),
  }),
];
