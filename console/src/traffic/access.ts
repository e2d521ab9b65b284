import { roleCovers } from "../../../src/values/access.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";

/**
 * The organization whose traffic a page shows: its owner, or in a community the user's own. It is undefined if the user
 * may not see that traffic.
 */
export function useNetwork() {
  const [owner, { user, owners }] = [useOwner(), useSession()];
  const network = owner.type === "Organization" ? owner : owners.find(({ name }) => name === user.organization);
  return network && roleCovers(network.role, "editor") && network.clearance === "red" ? network : undefined;
}
