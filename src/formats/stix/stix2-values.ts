// The values that a STIX 2 pattern or observable names.
import { attempt, Refusal } from "../../values/errors.ts";
import {
  Address,
  Asn,
  EmailAddress,
  File,
  Host,
  type IndicatorType,
  Mutex,
  RegistryKey,
  Url,
  UserAgent,
} from "../../values/indicators/indicator-types.ts";
import { SEPARATOR } from "../../values/indicators/indicator-value.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import type { Findings } from "../reading/findings.ts";
import { type JsonObject, listOf, objectOf, textOf } from "../reading/json-values.ts";
import { readRegistryKey } from "../reading/registry-key.ts";
import { noteInexact, recordsOf, type TestedThing, type TestSummary } from "../reading/typed/conditions.ts";
import type { Fact } from "../reading/typed/context.ts";
import { readDeclared } from "../reading/typed/declared-value.ts";
import { type Comparison, parsePattern } from "./stix2-pattern.ts";

/** Values that belong together, with what else their pattern or observable says of them. */
export interface ValueRecord {
  values: Recognised[];
  facts: Fact[];
  isNarrowed?: boolean;
}

const PATHS: [RegExp, IndicatorType][] = [
  [/^ipv[46]-addr:value$|^network-traffic:(src|dst)_ref\.value$|^domain-name:resolves_to_refs\.value$/, Address],
  [/^(domain-name|domain|(x-opencti-)?hostname):value$/, Host],
  [/^url:value$/, Url],
  [/^email-addr(ess)?:value$|^email-message:(from|sender)_ref\.value$/, EmailAddress],
  [/^((file|artifact):|process:(image|binary)_ref\.)hashes\.(md5|sha[-_]?(1|256))$/, File],
  [/^autonomous-system:number$/, Asn],
  [/^mutex:name$/, Mutex],
  [/^windows-registry-key:key$/, RegistryKey],
  [/request_header\.user-agent$|^(x-opencti-)?user-agent:value$/, UserAgent],
];
const typeAt = (path: string) => PATHS.find(([pattern]) => pattern.test(path))?.[1];

const SUBJECTS: [RegExp, TestedThing][] = [
  [/^(file|artifact):|^process:(image|binary)_ref\./, "file"],
  [/^network-traffic:((src|dst)_(port|ref\.(type|value))|protocols)$/, "endpoint"],
  [/^(ipv[46]-addr|domain-name):value$|^autonomous-system:/, "endpoint"],
  [/^windows-registry-key:(key|values\.(name|data_type))$/, "registry key"],
  [/^x-threatkeep-custom:/, "custom"],
];

const [VALUE_NAME, CUSTOM_KIND] = ["windows-registry-key:values.name", "x-threatkeep-custom:kind"];

function summarise({ path, value, isExact }: Comparison): TestSummary {
  if (!isExact) return { namesValue: false };
  const [type, subject] = [typeAt(path), SUBJECTS.find(([pattern]) => pattern.test(path))?.[1]];
  return { subject, namesValue: type !== undefined, hashes: type === File ? [value] : undefined };
}

const FACT_NAMES = new Map([
  ["file:name", "File name"],
  ["file:size", "File size"],
  ["network-traffic:dst_port", "Port"],
  ["network-traffic:src_port", "Source port"],
]);

function readRecord(found: Findings, line: number, comparisons: Comparison[]): ValueRecord {
  const exact = comparisons.filter(({ isExact }) => isExact);
  for (const { path, operator, value, isExact } of comparisons) {
    if (!isExact) noteInexact(found, `${path} ${operator} ${value}`);
  }
  const valueAt = (path: string) => exact.find((each) => each.path === path)?.value;
  const customType = found.options.types.find(valueAt(CUSTOM_KIND) ?? "");
  if (customType) {
    const parts = customType.slots.map((_, index) => valueAt(`x-threatkeep-custom:value${index + 1}`) ?? "");
    return { values: found.read(line, parts.join(SEPARATOR), customType), facts: [] };
  }
  const [valueName, described]: [string | undefined, Comparison[]] = [valueAt(VALUE_NAME), []];
  const values = exact.flatMap((comparison) => {
    const [{ path, value }, type] = [comparison, typeAt(comparison.path)];
    if (type === RegistryKey) return readRegistryKey(found, line, value, valueName);
    if (type) return readDeclared(found, line, value, type);
    if (!path.endsWith("_ref.type")) described.push(comparison);
    return [];
  });
  if (values.length === 0) for (const { path, value } of described) found.skipType(path, value);
  const others = described.filter(({ path, value }) => path !== VALUE_NAME || value !== valueName);
  return { values, facts: others.map(({ path, value }) => [FACT_NAMES.get(path) ?? path, value]) };
}

export function patternRecords(found: Findings, line: number, pattern: string, andOnlyLists: boolean): ValueRecord[] {
  const condition = attempt(() => parsePattern(pattern, { summarise, andOnlyLists }));
  if (condition instanceof Refusal) {
    found.reject(line, pattern, condition.message);
    return [];
  }
  return recordsOf(condition).map(({ tests, isNarrowed }) => ({ ...readRecord(found, line, tests), isNarrowed }));
}

const OBSERVABLE =
  /^(ipv[46]-addr|domain-name|(x-opencti-)?(hostname|user-agent)|url|email-addr|file|artifact|autonomous-system|mutex|windows-registry-key)$/;

/** Whether objects of this type may hold an indicator. */
export const isObservable = (type: string) => OBSERVABLE.test(type);

export function observableRecord(found: Findings, line: number, object: JsonObject): ValueRecord {
  const type = textOf(object.type);
  const fields: [string, unknown][] = [
    ...["value", "number", "name", "key", "size"].map((name): [string, unknown] => [name, object[name]]),
    ...Object.entries(objectOf(object.hashes)).map(([name, hash]): [string, unknown] => [`hashes.${name}`, hash]),
    ...listOf(object.values).flatMap((each): [string, unknown][] => [
      ["values.name", objectOf(each).name],
      ["values.data", objectOf(each).data],
    ]),
  ];
  const comparisons = fields
    .map(([name, value]) => ({
      path: `${type}:${name}`.toLowerCase(),
      operator: "=",
      value: textOf(value),
      isExact: true,
    }))
    .filter(({ value }) => value);
  if (comparisons.length === 0) found.note("Skipped observables that hold no value.", textOf(object.id) || type);
  return readRecord(found, line, comparisons);
}
