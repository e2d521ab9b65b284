// The behaviour that every form has, whether it is a dialog, a page or a single field that is edited in place.
import { useQuery } from "@tanstack/react-query";
import { createElement, type FormEvent, Fragment, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { isPassing } from "../api/http.ts";
import { useSubmit } from "../api/submit.ts";
import { type DraftName, useDraft } from "./drafts.ts";
import { changesIn, type Field, type Values, valuesOf } from "./field.ts";
import { overwriteWarning } from "./overwrites.tsx";
import { checkFields, type Problems, placeError } from "./problems.ts";

export interface FormRules {
  /** The fields. Give a function if one answer decides which other fields are shown. */
  fields?: readonly Field[] | ((values: Values) => readonly Field[]);
  /** What a form that makes something starts with. */
  initial?: Values;
  /**
   * What a form that edits something starts with. `review` and `submit` then get only what the user changed, so a
   * colleague's change to another field holds. A field that was emptied is "" or [].
   */
  stored?: Values;
  /** Reads `stored` again just before saving, to warn the user who would replace a colleague's change. */
  latest?(): Promise<Values>;
  /**
   * Says what submitting would cause, or gives undefined if there is nothing to say. The user must then press the button
   * again. A form without fields asks as soon as it opens.
   */
  review?(values: Values, all: Values): Promise<ReactNode>;
  /** `all` has every field that is shown, changed or not. If it fails, the form shows the error beside its field. */
  submit(values: Values, all: Values): Promise<unknown>;
}

/** A date that is only half typed reaches the page as an empty one, which would clear the field. */
const halfTyped = (form: HTMLFormElement): Problems =>
  Object.fromEntries(
    [...form.querySelectorAll("input")]
      .filter(({ validity }) => validity.badInput)
      .map(({ name }) => [name, "Complete the date and the time, or clear both."]),
  );

export function useForm(rules: FormRules, draftName?: DraftName, close?: () => void) {
  const { fields = [], latest, review, submit } = rules;
  // A refresh must not move what the user's changes are measured against.
  const [{ stored, initial }] = useState(rules);
  const draft = useDraft(draftName);
  const values = { ...(stored ?? initial), ...draft.typed };
  const shown = typeof fields === "function" ? fields(values) : fields;
  const all = valuesOf(shown, values);
  const given = stored ? changesIn(all, stored) : all;
  async function findNotice() {
    const overwrites = stored && latest && overwriteWarning(shown, given, stored, await latest());
    const effects = await review?.(given, all);
    return { notice: (overwrites || effects) && createElement(Fragment, null, overwrites, effects) };
  }
  const reviewing = useQuery({
    queryKey: ["review", useId(), given],
    queryFn: findNotice,
    enabled: Boolean(review) && shown.length === 0,
    // The change itself must not make the form ask again.
    staleTime: "static",
    gcTime: 0,
    retry: false,
    structuralSharing: false,
  });
  function finish() {
    draft.forget();
    close?.();
  }
  const sending = useSubmit((sent: Values) => submit(sent, all), { onSuccess: finish });
  const [mistakes, setMistakes] = useState<Problems>({});
  // A dialog that has done its work is still there while it fades.
  const isBusy = sending.isPending || reviewing.isLoading || (sending.isSuccess && close !== undefined);

  async function onSubmit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (isBusy) return;
    const checked = shown.filter(({ name }) => name in given);
    const found = { ...checkFields(checked, values), ...halfTyped(event.currentTarget) };
    setMistakes(found);
    if (Object.keys(found).length > 0) return;
    if (stored && checked.length === 0) return finish();
    const fresh = (review || latest) && !reviewing.data ? await reviewing.refetch({ cancelRefetch: false }) : undefined;
    // A review that was overtaken by more typing has no answer, which is not the same as having no objection.
    if (!fresh || (fresh.isSuccess && !fresh.data.notice)) sending.mutate(given);
  }

  const error = sending.error ?? reviewing.error;
  const placed = error && placeError(error, isPassing(error) ? [] : shown, values);
  const problems = { ...placed?.problems, ...mistakes };
  const ref = useRef<HTMLFormElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each failed try leads to the first field that is at fault.
  useEffect(() => {
    if (!ref.current?.querySelector(":is(input, textarea):focus")) {
      ref.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
    }
  }, [error, mistakes]);

  return {
    element: { ref, onSubmit, noValidate: true },
    shown,
    values,
    problems,
    /** What went wrong and belongs to no field. */
    failure: placed?.rest,
    notice: reviewing.data?.notice,
    isBusy,
    draft,
    change(changes: Values) {
      draft.enter(changes, shown);
      setMistakes((old) => Object.fromEntries(Object.entries(old).filter(([name]) => !(name in changes))));
      if (sending.isError) sending.reset();
    },
    /** Closes the form and drops its draft. */
    cancel: finish,
  };
}
