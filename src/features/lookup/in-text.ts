// A text that is not one value, such as a line of a log, is looked up as the values that the scanner finds in it.
import { EmailAddress, Host, Url } from "../../values/indicators/indicator-types.ts";
import { recogniseUnannounced } from "../../values/indicators/recognise.ts";
import { LONGEST_TEXT, valuesInText } from "../../values/scanning/values-in-text.ts";
import type { Lookup, LookupResult } from "./lookup.ts";

export interface TextResult extends LookupResult {
  /** The values in the text. Their matches are also among the text's own. */
  found?: (LookupResult & { value: string })[];
}

/** So many values are looked up at once, unless one text has more. */
const VALUES_AT_ONCE = 2000;

/** A sentence that starts with a URL is recognised as one long URL, and one that ends in a mail address as that. */
function isRunningText(text: string, { recognised, matches }: LookupResult): boolean {
  if (text.length > LONGEST_TEXT || matches.some(({ via }) => via === "exact")) return false;
  return !recognised || ((recognised.type === Url || recognised.type === EmailAddress) && /\S\s+\S/.test(text));
}

/** A dotted word that nothing matches is more likely a field or a file than a host, unless it ends as hosts do. */
function isWorthTelling(value: string, { recognised, matches }: LookupResult): boolean {
  if (matches.length > 0) return true;
  return recognised?.type === Host || recognised?.type === Url
    ? Boolean(recogniseUnannounced(value))
    : Boolean(recognised);
}

interface Pending {
  result: LookupResult;
  values: string[];
  guesses: string[];
}

function withFound({ result, values, guesses }: Pending, answers: ReadonlyMap<string, LookupResult>): TextResult {
  const answered = (value: string) => ({ value, ...(answers.get(value) as LookupResult) });
  const found = [
    ...values.map(answered).filter((one) => isWorthTelling(one.value, one)),
    ...guesses.map(answered).filter(({ matches }) => matches.some(({ via }) => via === "exact")),
  ];
  if (found.length === 0) return result;
  const all = [...found.flatMap(({ matches }) => matches), ...result.matches];
  const seen = new Set<number>();
  return { ...result, found, matches: all.filter(({ item }) => !seen.has(item.id) && seen.add(item.id)) };
}

/** Goes over the results of a lookup of `texts`, and looks into those that are running text. */
export async function* withValuesInText(
  texts: readonly string[],
  slices: Lookup["slices"],
  lookUp: (values: string[]) => Promise<Lookup>,
): AsyncGenerator<TextResult[]> {
  async function answer(pending: readonly Pending[]): Promise<TextResult[]> {
    const asked = [...new Set(pending.flatMap(({ values, guesses }) => [...values, ...guesses]))];
    const answers = new Map<string, LookupResult>();
    if (asked.length > 0) {
      for await (const slice of (await lookUp(asked)).slices)
        for (const one of slice) answers.set(asked[answers.size] ?? "", one);
    }
    return pending.map((one) => withFound(one, answers));
  }
  let index = 0;
  for await (const slice of slices) {
    const own = texts.slice(index, index + slice.length);
    index += slice.length;
    if (!slice.some((result, place) => isRunningText(own[place] ?? "", result))) {
      yield slice;
      continue;
    }
    let [pending, count] = [[] as Pending[], 0];
    for (const [place, result] of slice.entries()) {
      const text = own[place] ?? "";
      const { values, guesses } = valuesInText(isRunningText(text, result) ? text : "");
      pending.push({ result, values, guesses });
      count += values.length + guesses.length + text.length / 100;
      if (count < VALUES_AT_ONCE && place < slice.length - 1) continue;
      yield await answer(pending);
      [pending, count] = [[], 0];
    }
  }
}
