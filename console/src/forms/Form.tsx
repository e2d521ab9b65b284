import { Anchor, Box, Button, Group, Stack, Text } from "@mantine/core";
import type { MouseEvent, ReactNode } from "react";
import { Failure } from "../ui/Loaded.tsx";
import type { DraftName } from "./drafts.ts";
import { FieldInput } from "./FieldInput.tsx";
import type { Field, Values } from "./field.ts";
import type { Problems } from "./problems.ts";
import { type FormRules, useForm } from "./use-form.ts";

export interface FormSpec extends FormRules {
  lead?: ReactNode;
  /** The words on the button. */
  action: string;
  /** The words on the button once `review` has had something to say. */
  actionAfterReview?: string;
  danger?: boolean;
}

interface FieldsProps {
  fields: readonly Field[];
  values: Values;
  problems?: Problems;
  onChange(changes: Values): void;
  focusFirst?: boolean;
}

export function Fields({ fields, values, problems, onChange, focusFirst }: FieldsProps) {
  return (
    <div className="fields">
      {fields.map((field, index) => (
        <Box key={field.name} miw={0} data-half={field.half}>
          <FieldInput
            field={field}
            value={values[field.name]}
            error={problems?.[field.name]}
            focused={focusFirst && index === 0}
            onChange={(value) => onChange({ [field.name]: value })}
          />
        </Box>
      ))}
    </div>
  );
}

/** The second half of a double click would agree to a warning that the first half has only just brought up. */
export const ignoreSecondClick = (event: MouseEvent) => event.detail > 1 && event.preventDefault();

type Props = FormSpec & { draftName?: DraftName; close?(): void };

export function Form({ lead, action, actionAfterReview = action, danger, draftName, close, ...rules }: Props) {
  const form = useForm(rules, draftName, close);
  const { shown, values, problems, draft } = form;
  return (
    <form {...form.element}>
      <Stack>
        {lead && <div className="prose">{lead}</div>}
        {draft.isRestored && Object.keys(draft.typed).length > 0 && (
          <Text c="dimmed">
            This is what you had typed before.{" "}
            <Anchor component="button" type="button" onClick={draft.clear}>
              Start again
            </Anchor>
          </Text>
        )}
        {shown.length > 0 && (
          <Fields fields={shown} values={values} problems={problems} focusFirst onChange={form.change} />
        )}
        {form.notice}
        {form.failure && <Failure error={form.failure} />}
        <Group justify="end" gap="xs" grow={!close}>
          {close && (
            <Button variant="default" onClick={form.cancel}>
              Cancel
            </Button>
          )}
          <Button type="submit" color={danger ? "red.9" : undefined} loading={form.isBusy} onClick={ignoreSecondClick}>
            {form.notice ? actionAfterReview : action}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
