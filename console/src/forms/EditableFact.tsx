import { Button, Group, Stack, Switch } from "@mantine/core";
import { IconPencil } from "@tabler/icons-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { useAction } from "../api/hooks.ts";
import { refreshAll } from "../api/query-client.ts";
import { utc } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { IconButton } from "../ui/buttons.tsx";
import { Fact, Unset } from "../ui/Facts.tsx";
import { hasDraft } from "./drafts.ts";
import { FieldInput } from "./FieldInput.tsx";
import { ignoreSecondClick } from "./Form.tsx";
import { type Field, isEmpty, textOf, type Value } from "./field.ts";
import { type FormRules, useForm } from "./use-form.ts";

interface Props {
  field: Field;
  value: Value;
  /** Without it the value is only shown. */
  save?(value: Value): Promise<unknown>;
  /** Reads the value again just before saving, in case a colleague has changed it. */
  latest?(): Promise<Value>;
  /** Says what saving would cause. The user must then press Save again. */
  review?(value: Value): Promise<ReactNode>;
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

function Editor({ field, value, save, latest, review, draftId, close }: Props & { draftId: string; close(): void }) {
  const { name } = field;
  const rules: FormRules = {
    fields: [field],
    stored: { [name]: value },
    latest: latest && (async () => ({ [name]: await latest() })),
    review: review && ((changes) => review(changes[name])),
    submit: async (changes) => save?.(changes[name]).then(refreshAll),
  };
  const form = useForm(rules, { id: draftId }, close);
  function onKeyDown({ key, ctrlKey, metaKey, target, currentTarget }: KeyboardEvent<HTMLFormElement>) {
    // While a list of choices is open, Escape closes only that.
    if (key === "Escape" && !(target as HTMLElement).hasAttribute("data-expanded")) form.cancel();
    if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.requestSubmit();
  }
  return (
    <form {...form.element} onKeyDown={onKeyDown}>
      <Stack gap={6} pb={6}>
        <FieldInput
          field={field}
          value={form.values[name]}
          error={form.problems[name] ?? (form.failure || undefined)}
          onChange={(typed) => form.change({ [name]: typed })}
          focused
          bare
        />
        {form.notice}
        <Group gap={6}>
          <Button type="submit" size="xs" loading={form.isBusy} onClick={ignoreSecondClick}>
            Save
          </Button>
          <Button size="xs" variant="default" onClick={form.cancel}>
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
  const draftId = `${useOwner().id} ${field.name}`;
  const [state, setState] = useState<"shown" | "editing" | "edited">(save && hasDraft(draftId) ? "editing" : "shown");
  if (save && field.kind === "switch") return <Toggle {...props} />;
  if (state === "editing") return <Editor {...props} draftId={draftId} close={() => setState("edited")} />;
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
