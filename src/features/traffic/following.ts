// Whose indicators an organization's traffic is compared with: its own, and those of every owner that its users can read.
import { lastWrite, type Scope, scopesOfOrganization, type Tx } from "../../core/access/index.ts";
import { stopFollowing } from "../../core/alerts/index.ts";
import { bookkeep } from "../../core/storage/index.ts";
import { followedOwners, followOwner, type Network } from "../../core/traffic/index.ts";

export const FOLLOWER = "traffic";

/** Each organization follows an owner under a name of its own. */
const followerOf = ({ owner }: Network) => `${FOLLOWER} ${owner.id}`;

export const scopesOf = (network: Network): Scope[] => [network, ...scopesOfOrganization(network, network.owner)];

/** With its first traffic, an organization starts to follow. The indicators that exist are checked as that traffic is. */
export async function followFromNow(tx: Network & Tx): Promise<void> {
  if ((await followedOwners(tx, followerOf(tx))).length > 0) return;
  for (const scope of scopesOf(tx)) await followOwner(tx, scope.owner.id, followerOf(tx), await lastWrite(scope));
}

/** Follows changes of membership. All that a community holds is new to an organization that has just joined it. */
export async function followMemberships(network: Network): Promise<void> {
  const name = followerOf(network);
  const [followed, readable] = [await followedOwners(network, name), scopesOf(network).map(({ owner }) => owner.id)];
  const [joined, left] = [
    readable.filter((id) => !followed.includes(id)),
    followed.filter((id) => !readable.includes(id)),
  ];
  if (joined.length + left.length === 0) return;
  await bookkeep(network.store, async (tx) => {
    for (const id of joined) await followOwner(tx, id, name, 0);
    for (const id of left) await stopFollowing(tx, id, name);
  });
}
