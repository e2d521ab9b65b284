import { Box, Group, Text } from "@mantine/core";
import { IconRestore } from "@tabler/icons-react";
import type * as schema from "../../../src/features/settings/schema.ts";
import { RequireSecondFactor, SECOND_FACTOR_SETTING } from "../accounts/sign-in/RequireSecondFactor.tsx";
import { useAction, useList } from "../api/hooks.ts";
import { Editable } from "../forms/EditableFact.tsx";
import { type Field, isEmpty, textOf, type Value } from "../forms/field.ts";
import { writeSize } from "../forms/numbers.ts";
import { number } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { IconButton } from "../ui/buttons.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Panel } from "../ui/Panel.tsx";

type Setting = schema.Setting & { value: Value; default: Value };

function SettingRow({ setting: { key, value, default: fallback, scope, description } }: { setting: Setting }) {
  const { api, name } = useOwner();
  const [at, query] = [`/admin/settings/${key}`, { owner: scope === "owner" ? name : undefined }];
  const reset = useAction(() => api.delete(at, query));
  const save = (next: Value) => (isEmpty(next) ? api.delete(at, query) : api.put(at, { value: next }, query));
  const numberKind = key.endsWith("Bytes") ? "bytes" : "number";
  const field: Field = {
    name: key,
    label: key,
    secret: key === "smtpUrl",
    kind: typeof value === "boolean" ? "switch" : typeof value === "number" ? numberKind : "text",
  };
  return (
    <Group gap="xs">
      <Box flex="1 1 16rem" miw={0}>
        <Text className="value prose" fw={600}>
          {key}
        </Text>
        <Text c="dimmed">{description}</Text>
      </Box>
      <Box w={{ base: "calc(100% - 2.5rem)", xs: "14rem" }}>
        {key === SECOND_FACTOR_SETTING ? (
          <RequireSecondFactor isOn={value === true} />
        ) : (
          <Editable field={field} value={value} save={save}>
            {typeof value === "number" ? (numberKind === "bytes" ? writeSize : number)(value) : undefined}
          </Editable>
        )}
      </Box>
      <Box w={26}>
        {textOf(value) !== textOf(fallback) && (
          <IconButton label={`Return ${key} to its default`} icon={IconRestore} onClick={() => reset.mutate()} />
        )}
      </Box>
    </Group>
  );
}

export function Settings() {
  const settings = useList<Setting>("/admin/settings");
  const titles = { instance: "Settings of the instance", owner: `Settings of ${useOwner().name}` };
  return Object.entries(titles).map(([wanted, title]) => (
    <Panel key={wanted} title={title}>
      <Loaded query={settings}>
        {({ rows }) => (
          <div className="rows">
            {rows
              .filter(({ scope }) => scope === wanted)
              .map((setting) => (
                <SettingRow key={setting.key} setting={setting} />
              ))}
          </div>
        )}
      </Loaded>
    </Panel>
  ));
}
