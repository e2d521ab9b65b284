import { Switch } from "@mantine/core";
import { LONGEST_PAGE } from "../../api/client.ts";
import { useAction } from "../../api/hooks.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { useOwner } from "../../session/owner.tsx";
import { useSession } from "../../session/session.tsx";
import { Warning } from "../../ui/Warning.tsx";
import { type Account, someOf } from "../access.ts";

export const SECOND_FACTOR_SETTING = "secondFactorRequired";

/** Switching it on signs people out, so it first says whom. */
export function RequireSecondFactor({ isOn }: { isOn: boolean }) {
  const [{ api }, { user: self }, dialogs] = [useOwner(), useSession(), useDialogs()];
  const save = (value: boolean) => api.put(`/admin/settings/${SECOND_FACTOR_SETTING}`, { value }, { owner: undefined });
  const switchOff = useAction(() => save(false));
  async function review() {
    const { rows } = await api.list<Account>("/admin/users", { resultLimit: LONGEST_PAGE });
    const names = rows
      .filter(({ kinds, hasSecondFactor, disabled }) => kinds.includes("console") && !hasSecondFactor && !disabled)
      .map(({ userName }) => userName);
    return (
      names.length > 0 && (
        <Warning>
          These users have none. They are signed out now, and set one up when they next sign in: {someOf(names)}.
          {names.includes(self.userName) && " That includes you."}
        </Warning>
      )
    );
  }
  const switchOn = () =>
    dialogs.form("Require a second factor?", {
      lead: "Every console password will need a one-time code. Single sign-on, API keys and TAXII passwords work as before.",
      action: "Require it",
      review,
      submit: () => save(true),
    });
  return (
    <Switch
      aria-label="Require a second factor"
      checked={isOn}
      onChange={() => (isOn ? switchOff.mutate() : switchOn())}
    />
  );
}
