import { useSessionStorage } from "@mantine/hooks";
import { useEffect } from "react";
import { useSearchParams } from "react-router";
import { fold, sameName } from "../../../src/values/text.ts";
import { useSession } from "../session/session.tsx";

/** The owner that this tab last worked in. */
export const useLastOwner = () => useSessionStorage({ key: "owner", defaultValue: "", getInitialValueInEffect: false });

/** The id behind each name that this tab has seen, so that an owner is still found after it is renamed. */
const idsByName = new Map<string, number>();

/** The owner in the address, or else the last one, or else the user's organization. */
export function useChosenOwner() {
  const { owners, user } = useSession();
  const [last, setLast] = useLastOwner();
  const [params, setParams] = useSearchParams();
  const inAddress = params.get("owner") ?? "";
  for (const { name, id } of owners) idsByName.set(fold(name), id);
  const named = (name: string) => owners.find(({ id }) => id === idsByName.get(fold(name)));
  const owner = named(inAddress) ?? named(last) ?? named(user.organization);
  if (!owner) throw new Error("You are not a member of any owner. Ask an administrator.");
  useEffect(() => setLast(owner.name), [owner.name, setLast]);
  const isRenamed = named(inAddress) !== undefined && !sameName(inAddress, owner.name);
  useEffect(() => {
    if (!isRenamed) return;
    const others = [...params].filter(([name]) => name !== "owner");
    setParams([...others, ["owner", owner.name]], { replace: true });
  }, [isRenamed, owner.name, params, setParams]);
  return { owner, outOfReach: inAddress && !named(inAddress) ? inAddress : undefined };
}
