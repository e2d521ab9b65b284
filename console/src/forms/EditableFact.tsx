import { Button, Group, Stack, Switch, Text } from "@mantine/core";
import { IconPencil } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { useAction } from "../api/hooks.ts";
import { refreshAll } from "../api/query-client.ts";
import { utc } from "../lib/format.ts";
import { IconButton } from "../ui/buttons.tsx";
import { Fact, Unset } from "../ui/Facts.tsx";
import { FieldInput } from "./FieldInput.tsx";
import { type Field, isEmpty, textOf, type Value } from "./field.ts";

interface Props {
  field: Field;
  value: Value;
  /** Without it the value is only shown. */
  save?(value: Value): Promise<unknown>;
  /** How the value looks when it is not being edited. */
  children?: ReactNode;
}

function Shown({ field: { kind }, value }: Props) {
  if (kind === "switch") return value ? "Yes" : "No";
  if (isEmpty(value)) return <Unset />;
  if (kind === "time") return utc(textOf(value));
  return (
    <div className={kind === "code" ? "prose value" : "prose"}>{Array.isArray(value) ? value.join(", ") : value}</div>
  );
}

function Editor({ field, value, save, close }: Props & { close(): void }) {
  const [draft, setDraft] = useState(value);
  const saving = useMutation({ mutationFn: async () => save?.(draft).then(refreshAll), onSuccess: close });
  function onKeyDown({ key, ctrlKey, metaKey }: KeyboardEvent) {
    if (key === "Escape") close();
    if (key === "Enter" && (ctrlKey || metaKey)) saving.mutate();
  }
  return (
    <form
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        saving.mutate();
      }}
    >
      <Stack gap={6} pb={6}>
        <FieldInput field={field} value={draft} onChange={setDraft} focused bare />
        {saving.error && (
          <Text role="alert" size="xs" c="var(--mantine-color-error)">
            {saving.error.message}
          </Text>
        )}
        <Group gap={6}>
          <Button type="submit" size="xs" loading={saving.isPending}>
            Save
          </Button>
          <Button size="xs" variant="default" onClick={close}>
            Cancel
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

function Toggle({ field, value, save }: Props) {
  const saving = useAction(async (checked: boolean) => save?.(checked).then(refreshAll));
  const checked = saving.isPending ? saving.variables : value === true;
  return <Switch aria-label={field.label} checked={checked} onChange={({ target }) => saving.mutate(target.checked)} />;
}

/**
 * An editor that closes drops the focus to the body, and the button that opened it then takes it back. This is decided
 * as the button appears: decided any sooner, it would take the focus from a menu that was opened in between.
 */
function focusUnlessMovedOn(button: HTMLButtonElement | null) {
  if (document.activeElement === document.body) button?.focus();
}

/** A value that is edited where it stands. */
export function Editable(props: Props) {
  const { field, save, children } = props;
  const [state, setState] = useState<"shown" | "editing" | "edited">("shown");
  if (save && field.kind === "switch") return <Toggle {...props} />;
  if (state === "editing") return <Editor {...props} close={() => setState("edited")} />;
  return (
    <Group gap={4} wrap="nowrap" justify="space-between" align="start">
      <div style={{ minWidth: 0, alignSelf: "center" }}>{children ?? <Shown {...props} />}</div>
      {save && (
        <IconButton
          label={`Edit ${field.label.toLowerCase()}`}
          icon={IconPencil}
          ref={state === "edited" ? focusUnlessMovedOn : undefined}
          onClick={() => setState("editing")}
        />
      )}
    </Group>
  );
}

export const EditableFact = (props: Props) => (
  <Fact label={props.field.label}>
    <Editable {...props} />
  </Fact>
);
