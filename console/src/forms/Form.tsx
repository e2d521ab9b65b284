import { Box, Button, Group, SimpleGrid, Stack } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import { refreshAll } from "../api/query-client.ts";
import { Failure } from "../ui/Loaded.tsx";
import { FieldInput } from "./FieldInput.tsx";
import type { Field, Values } from "./field.ts";

export interface FormSpec {
  /** The fields. Give a function if one answer decides which other fields are shown. */
  fields?: readonly Field[] | ((values: Values) => readonly Field[]);
  initial?: Values;
  lead?: ReactNode;
  /** The words on the button. */
  action: string;
  danger?: boolean;
  /**
   * Says what submitting would cause, or gives undefined if there is nothing to say. The user must then press the button
   * again. A form without fields asks as soon as it opens.
   */
  review?(values: Values): Promise<ReactNode>;
  /** Receives the values of the fields that are shown. If it fails, the form shows the error. */
  submit(values: Values): Promise<unknown>;
}

interface FieldsProps {
  fields: readonly Field[];
  values: Values;
  onChange(changes: Values): void;
  focusFirst?: boolean;
}

export function Fields({ fields, values, onChange, focusFirst }: FieldsProps) {
  return (
    <SimpleGrid cols={2} spacing="sm" style={{ alignItems: "end" }}>
      {fields.map((field, index) => (
        <Box key={field.name} miw={0} style={{ gridColumn: field.half ? undefined : "1 / -1" }}>
          <FieldInput
            field={field}
            value={values[field.name]}
            focused={focusFirst && index === 0}
            onChange={(value) => onChange({ [field.name]: value })}
          />
        </Box>
      ))}
    </SimpleGrid>
  );
}

export function Form({
  fields = [],
  initial = {},
  lead,
  action,
  danger,
  review,
  submit,
  close,
}: FormSpec & { close?(): void }) {
  const [values, setValues] = useState(initial);
  const shown = typeof fields === "function" ? fields(values) : fields;
  const given = Object.fromEntries(shown.map(({ name }) => [name, values[name]]));
  const reviewing = useQuery({
    queryKey: ["review", useId(), given],
    queryFn: async () => ({ notice: await review?.(given) }),
    enabled: Boolean(review) && shown.length === 0,
    // The change itself must not make the form ask again.
    staleTime: "static",
    gcTime: 0,
    retry: false,
    structuralSharing: false,
  });
  const sending = useMutation({
    mutationFn: () => submit(given),
    onSuccess: () => close?.(),
    onSettled: () => void refreshAll(),
  });
  const isBusy = sending.isPending || reviewing.isLoading;
  const error = sending.error ?? reviewing.error;
  async function send() {
    const fresh = review && !reviewing.data ? await reviewing.refetch() : undefined;
    if (!fresh?.error && !fresh?.data?.notice) sending.mutate();
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!isBusy) void send();
      }}
    >
      <Stack>
        {lead && <div className="prose">{lead}</div>}
        {shown.length > 0 && (
          <Fields
            fields={shown}
            values={values}
            focusFirst
            onChange={(changes) => setValues((old) => ({ ...old, ...changes }))}
          />
        )}
        {reviewing.data?.notice}
        {error && <Failure error={error} />}
        <Group justify="end" gap="xs" grow={!close}>
          {close && (
            <Button variant="default" onClick={close}>
              Cancel
            </Button>
          )}
          <Button type="submit" color={danger ? "red.9" : undefined} loading={isBusy}>
            {action}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
