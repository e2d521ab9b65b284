import { notFound } from "../errors.ts";
import { quote, sameName } from "../text.ts";

export interface AssetType {
  kind: "victimAsset" | "adversaryAsset";
  name: string;
  branch: string;
  entity: string;
  /** Fields of free text. The first is required, and is also the asset's name. */
  fields: readonly [string, ...string[]];
}

const ofKind =
  (kind: AssetType["kind"]) =>
  (name: string, branch: string, entity: string, ...fields: [string, ...string[]]): AssetType => ({
    kind,
    name,
    branch,
    entity,
    fields,
  });
const [victim, adversary] = [ofKind("victimAsset"), ofKind("adversaryAsset")];

const assetTypes: readonly AssetType[] = [
  victim("EmailAddress", "emailAddresses", "victimEmailAddress", "address", "addressType"),
  victim("NetworkAccount", "networkAccounts", "victimNetworkAccount", "account", "network"),
  // Despite its name, phoneType holds the number.
  victim("Phone", "phoneNumbers", "victimPhone", "phoneType"),
  victim("SocialNetwork", "socialNetworks", "victimSocialNetwork", "account", "network"),
  victim("WebSite", "webSites", "victimWebSite", "webSite"),
  adversary("Handle", "handles", "adversaryHandle", "handle"),
  adversary("Phone", "phoneNumbers", "adversaryPhoneNumber", "phoneNumber"),
  adversary("URL", "urls", "adversaryUrl", "url"),
];

export const assetTypesOf = (kind: AssetType["kind"]) => assetTypes.filter((type) => type.kind === kind);

/** Finds a type by its word in a path, or by its name. */
export function findAssetType(kind: AssetType["kind"], word: string, by: "branch" | "name"): AssetType {
  const type = assetTypesOf(kind).find((known) => sameName(known[by], word));
  if (type) return type;
  throw notFound(
    `no asset type has the path ${quote(word)}. The paths are: ${assetTypesOf(kind)
      .map(({ branch }) => branch)
      .join(", ")}.`,
  );
}
