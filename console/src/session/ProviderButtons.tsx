import { Anchor, Button, Divider, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useLocation, useNavigate } from "react-router";
import type { SignOnChoices } from "../../../src/api/console/schema.ts";
import type { SignOnFailure } from "../../../src/features/accounts/schema.ts";
import { request } from "../api/http.ts";
import { Failure } from "../ui/Loaded.tsx";

const FAILURES: Record<SignOnFailure, string> = {
  unreachable: "The identity provider is not answering. Try again later, or sign in with a password if you have one.",
  denied: "The identity provider did not sign you in.",
  invalid: "The identity provider's answer was not valid. An administrator can see why under Sign-ins and changes.",
  stale: "That sign-in has expired, or was not started in this browser. Try again.",
  closed: "Signing in through that provider has been switched off.",
  unmapped: "You are in no group that has access to threatkeep. Ask an administrator.",
  disabled: "Your account is disabled. Ask an administrator.",
};

/** The failure that the way back from a provider left in the address. It is taken out, so that it shows only once. */
function useReturnedFailure(): string | undefined {
  const [{ hash, pathname, search }, navigate] = [useLocation(), useNavigate()];
  const found = Object.entries(FAILURES).find(([name]) => hash === `#sign-on=${name}`)?.[1];
  const [failure] = useState(found);
  useEffect(() => {
    if (found) void navigate({ pathname, search }, { replace: true });
  }, [found, pathname, search, navigate]);
  return failure;
}

export function ProviderButtons({ providers, origin }: SignOnChoices) {
  const returned = useReturnedFailure();
  const returnTo = location.pathname + location.search;
  const start = useMutation({
    async mutationFn(provider: string) {
      type Begun = { url: string } | { failure: SignOnFailure };
      const begun = await request<Begun>("POST", "/console/sign-on", { provider, returnTo });
      if ("failure" in begun) throw new Error(FAILURES[begun.failure]);
      location.assign(begun.url);
    },
  });
  const failure = start.isIdle ? returned : start.error;
  const buttons = providers.map((name) => (
    <Button key={name} loading={start.isPending && start.variables === name} onClick={() => start.mutate(name)}>
      Sign in with {name}
    </Button>
  ));
  // The provider sends the browser back to the public address, where a cookie from this one would be missing.
  const elsewhere = (
    <Text className="prose">
      Single sign-on works at <Anchor href={origin + returnTo}>{origin}</Anchor>.
    </Text>
  );
  return (
    <>
      {failure && <Failure error={failure} />}
      {providers.length > 0 && (
        <>
          {origin === location.origin ? buttons : elsewhere}
          <Divider label="or with a password" />
        </>
      )}
    </>
  );
}
