import { useSessionStorage } from "@mantine/hooks";
import { useEffect } from "react";
import { useSearchParams } from "react-router";
import { sameName } from "../../../src/values/text.ts";
import { useSession } from "../session/session.tsx";

/** The owner that this tab last worked in. */
export const useLastOwner = () => useSessionStorage({ key: "owner", defaultValue: "", getInitialValueInEffect: false });

/** The owner in the address, or else the last one, or else the user's organization. */
export function useChosenOwner() {
  const { owners, user } = useSession();
  const [last, setLast] = useLastOwner();
  const inAddress = useSearchParams()[0].get("owner") ?? "";
  const named = (name: string) => owners.find((owner) => sameName(owner.name, name));
  const owner = named(inAddress) ?? named(last) ?? named(user.organization);
  if (!owner) throw new Error("You are not a member of any owner. Ask an administrator.");
  useEffect(() => setLast(owner.name), [owner.name, setLast]);
  return { owner, outOfReach: inAddress && !named(inAddress) ? inAddress : undefined };
}
