import { Group, Text } from "@mantine/core";
import { IconPencil, IconTrash } from "@tabler/icons-react";
import type { GroupMapping, IdentityProvider } from "../../../../src/features/accounts/schema.ts";
import type { Setting } from "../../../../src/features/settings/schema.ts";
import { useList } from "../../api/hooks.ts";
import { useServerAccess } from "../../api/server-access.ts";
import { number, tlpName } from "../../lib/format.ts";
import { useSession } from "../../session/session.tsx";
import { StatusBadge } from "../../ui/badges.tsx";
import { EditAndRemove, IconButton, SmallButton } from "../../ui/buttons.tsx";
import { Hint } from "../../ui/Empty.tsx";
import { Fact, Facts } from "../../ui/Facts.tsx";
import { Loaded } from "../../ui/Loaded.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { Warning } from "../../ui/Warning.tsx";
import { Row } from "../Row.tsx";
import { PROVIDERS, useAddProvider, useProviderDialogs } from "./provider-dialogs.tsx";
import { RequireSecondFactor, SECOND_FACTOR_SETTING } from "./RequireSecondFactor.tsx";

const givenBy = ({ ownerName, role, clearance }: GroupMapping) =>
  clearance ? `${role} of ${ownerName}, up to ${tlpName(clearance)}` : "instance administrator";

function ProviderPanel({ provider }: { provider: IdentityProvider }) {
  const { name, issuer, clientId, redirectUri, userCount, disabled, mappings } = provider;
  const { edit, remove, map, editMapping, unmap } = useProviderDialogs(provider);
  const admitsAnybody = useSession().owners.some(
    (owner) => owner.type === "Organization" && mappings.some(({ ownerName }) => ownerName === owner.name),
  );
  const actions = (
    <>
      {disabled && <StatusBadge status="Disabled" />}
      <SmallButton onClick={map}>Map a group</SmallButton>
      <EditAndRemove name={name} edit={edit} remove={remove} />
    </>
  );
  return (
    <Panel title={name} actions={actions}>
      <div className="rows">
        <Facts>
          {Object.entries({ Issuer: issuer, "Client ID": clientId, "Redirect address": redirectUri }).map(
            ([label, text]) => (
              <Fact key={label} label={label}>
                <span className="value prose">{text}</span>
              </Fact>
            ),
          )}
          <Fact label="Users">{number(userCount)}</Fact>
        </Facts>
        {!admitsAnybody && (
          <div>
            <Warning>Nobody can sign in through it until a group is mapped to an organization.</Warning>
          </div>
        )}
        {mappings.map((mapping) => {
          const { group, ownerName } = mapping;
          const what = `the mapping of ${group} to ${ownerName ?? "instance administrator"}`;
          return (
            <Row key={what} name={group} details={{ Gives: givenBy(mapping) }}>
              {ownerName && (
                <IconButton label={`Edit ${what}`} icon={IconPencil} onClick={() => editMapping(mapping)} />
              )}
              <IconButton label={`Remove ${what}`} icon={IconTrash} onClick={() => unmap(mapping)} />
            </Row>
          );
        })}
      </div>
    </Panel>
  );
}

export function SignInSettings() {
  const [add, access] = [useAddProvider(), useServerAccess().data];
  const providers = useList<IdentityProvider>(PROVIDERS);
  const setting = useList<Setting>("/admin/settings").data?.rows.find(({ key }) => key === SECOND_FACTOR_SETTING);
  return (
    <>
      <Panel title="Second factor" padded>
        <Group justify="space-between" wrap="nowrap">
          <Text>Require a one-time code with every console password.</Text>
          {setting && <RequireSecondFactor isOn={setting.value === true} />}
        </Group>
      </Panel>
      <Panel
        title="Single sign-on"
        actions={access && <SmallButton onClick={() => add(access.url)}>New provider</SmallButton>}
      >
        <Hint>
          People can sign in through an OpenID Connect provider. Their groups there decide their owners, roles and
          clearance at every sign-in. Passwords go on working beside it.
        </Hint>
      </Panel>
      <Loaded query={providers}>
        {({ rows }) => rows.map((one) => <ProviderPanel key={one.name} provider={one} />)}
      </Loaded>
    </>
  );
}
