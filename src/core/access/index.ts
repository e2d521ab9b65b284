export { hidesName, isAnonymous, shownName } from "./anonymity.ts";
export { type Account, Directory, type Owner } from "./directory.ts";
export {
  type Condition,
  canSee,
  findItem,
  itemsWithIds,
  lastWrite,
  tryItem,
  type Visible,
  type VisibleItem,
  viewOf,
} from "./read-gate.ts";
export {
  type Actor,
  actingTo,
  type Caller,
  type CallerScope,
  inSnapshot,
  lowerClearance,
  memberScopes,
  outbound,
  ownViaId,
  raiseRights,
  readableScopes,
  requireInstanceAdmin,
  requireRole,
  type Scope,
  scanning,
  scopeIn,
  scopesOfOrganization,
  systemScope,
  tryScope,
} from "./scope.ts";
export { isSecretSetting, type SettingKey, settingKeys, settingNamed, settings, shownSetting } from "./settings.ts";
export {
  type AdminTx,
  administer,
  note,
  noteChanges,
  noteSecretChange,
  safeMoment,
  type Tx,
  write,
  writeDirectory,
  writeInstance,
} from "./write-gate.ts";
