// Where a channel sends to, and whether that may be contacted.
import { randomBytes } from "node:crypto";
import { raiseRights, type Scope, scopesOfOrganization } from "../../../core/access/index.ts";
import { itemsWithKeys } from "../../../core/query/index.ts";
import type { Store } from "../../../core/storage/index.ts";
import type { ChannelRow } from "../../../db/tables.ts";
import { hostOf } from "../../../io/outgoing.ts";
import { HIGHEST_LEVEL } from "../../../values/access.ts";
import { invalid } from "../../../values/errors.ts";
import { scalar } from "../../../values/fields.ts";
import {
  Address,
  Cidr,
  EmailAddress,
  Host,
  type IndicatorType,
  Url,
} from "../../../values/indicators/indicator-types.ts";
import { keyOf, trySummary } from "../../../values/indicators/indicator-value.ts";
import {
  canonicalHost,
  domainsAbove,
  formatBlock,
  isAddress,
  toBlock,
  widen,
} from "../../../values/indicators/network.ts";
import { isMailAddress } from "../../../values/mail.ts";
import { urlField } from "../../downloads/index.ts";

export interface Destination {
  url: string;
  secret: string;
}

export const recipientOf = (url: string) => /^mailto:(.*)$/is.exec(url)?.[1];

export const destinationField = scalar(
  "an http or https URL, or mailto: and one mail address",
  { type: "string", format: "uri" },
  (input) => {
    const recipient = recipientOf(String(input).trim());
    if (recipient === undefined) return urlField.safeParse(input).data;
    return isMailAddress(recipient) ? `mailto:${recipient}` : undefined;
  },
);

export const newSecret = () => `whsec_${randomBytes(32).toString("base64")}`;

export const sealDestination = ({ secrets }: Store, destination: Destination) =>
  secrets.seal(JSON.stringify(destination));

export const destinationOf = ({ secrets }: Store, { sealed }: ChannelRow): Destination =>
  JSON.parse(secrets.open(sealed));

type Probe = [type: IndicatorType, key: string];

/** The host with its parent domains, or the address with every block around it. */
function probesOfHost(written: string): Probe[] {
  const host = canonicalHost(written) ?? written;
  if (!isAddress(host)) return [host, ...domainsAbove(host)].map((name) => [Host, keyOf(name)]);
  const block = toBlock(host);
  const blocks = Array.from(
    { length: block.bits + 1 },
    (_, prefix): Probe => [Cidr, formatBlock(widen(block, prefix))],
  );
  return [[Address, keyOf(host)], ...blocks];
}

async function refuseIndicators(scope: Scope, shown: string, probes: readonly Probe[]): Promise<void> {
  const reason = "No indicator may be contacted, whatever its label. Only those with red clearance read the refusal.";
  const seeingAll = raiseRights(scope, { clearance: HIGHEST_LEVEL, privateTo: "all" }, reason);
  const keys = probes.map(([, key]) => key);
  const owners = [seeingAll, ...scopesOfOrganization(scope, scope.owner)];
  const isHostile = (await Promise.all(owners.map((one) => itemsWithKeys(one, keys))))
    .flat()
    .some(
      ({ key, type, active, verdict }) =>
        active &&
        (verdict === null || verdict === "disputed") &&
        probes.some((one) => one[0].name === type && one[1] === key),
    );
  if (!isHostile) return;
  throw invalid(
    `${shown} matches an active indicator, so nothing is sent there. If that indicator is wrong, give it the verdict benign.`,
  );
}

/** Refuses if one of these names or addresses is an indicator that the owner holds or reads, or lies within one. */
export const checkHosts = (scope: Scope, hosts: readonly string[]) =>
  refuseIndicators(scope, hosts.join(" or "), hosts.flatMap(probesOfHost));

/** This looks up no name, since even that could warn whoever runs a hostile domain. */
export function checkDestination(scope: Scope, url: string): Promise<void> {
  const recipient = recipientOf(url);
  const [type, host] = recipient ? [EmailAddress, recipient.split("@")[1] ?? ""] : [Url, hostOf(new URL(url))];
  const exact = (trySummary(type, recipient ?? url)?.keys ?? []).map((key): Probe => [type, key]);
  return refuseIndicators(scope, recipient ?? `The address on ${host}`, [...exact, ...probesOfHost(host)]);
}
