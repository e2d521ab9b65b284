import { useLocation, useSearchParams } from "react-router";
import { useOwner } from "../session/owner.tsx";

export type Params = Record<string, string | undefined>;

/** State that is kept in the address, with the owner, so that a link shows a colleague the same view. */
export function useAddress(): [Params, (changes: Params) => void] {
  const [params, setParams] = useSearchParams();
  const owner = useOwner();
  function change(changes: Params) {
    const next = { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes, owner: owner.name };
    const given = Object.entries(next).filter((pair): pair is [string, string] => Boolean(pair[1]));
    setParams(given, { replace: true, preventScrollReset: true });
  }
  return [Object.fromEntries(params), change];
}

/** The name that ends the address. The router's own parameters would read "%252F" as a slash. */
export function useNameInAddress(): string {
  const escaped = useLocation().pathname.split("/").slice(2).join("/");
  try {
    return decodeURIComponent(escaped).trim();
  } catch {
    return escaped;
  }
}
