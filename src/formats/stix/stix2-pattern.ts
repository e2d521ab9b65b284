// The values that a STIX 2 pattern or observable names.
import {
  Address,
  Asn,
  EmailAddress,
  File,
  Host,
  type IndicatorType,
  Mutex,
  Url,
  UserAgent,
} from "../../values/indicators/indicator-types.ts";
import { SEPARATOR } from "../../values/indicators/indicator-value.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import type { Findings } from "../reading/findings.ts";
import { type JsonObject, listOf, objectOf, textOf } from "../reading/json-values.ts";
import { readRegistryKey } from "../reading/registry-key.ts";
import { mergeHashes } from "../reading/values.ts";

/** An object path without quotes and indexes, in lower case, and a value that it must have. */
type Comparison = [path: string, value: string];

const PATHS: [RegExp, IndicatorType][] = [
  [/^ipv[46]-addr:value$|^network-traffic:(src|dst)_ref\.value$|^domain-name:resolves_to_refs\.value$/, Address],
  [/^(domain-name|domain|(x-opencti-)?hostname):value$/, Host],
  [/^url:value$/, Url],
  [/^email-addr(ess)?:value$|^email-message:(from|sender)_ref\.value$/, EmailAddress],
  [/^(file|artifact):hashes\.(md5|sha-?(1|256))$|^process:(image|binary)_ref\.hashes\.(md5|sha-?(1|256))$/, File],
  [/^autonomous-system:number$/, Asn],
  [/^mutex:name$/, Mutex],
  [/request_header\.user-agent$|^(x-opencti-)?user-agent:value$/, UserAgent],
];

function readComparisons(found: Findings, line: number, comparisons: Comparison[]): Recognised[] {
  const valuesAt = (path: string) => comparisons.filter(([each]) => each === path).map(([, value]) => value);
  const customType = found.options.types.find(valuesAt("x-threatkeep-custom:kind")[0] ?? "");
  if (customType) {
    const parts = customType.slots.map((_, index) => valuesAt(`x-threatkeep-custom:value${index + 1}`)[0] ?? "");
    return found.read(line, parts.join(SEPARATOR), customType);
  }
  const [valueName] = valuesAt("windows-registry-key:values.name");
  const named = comparisons.flatMap(([path, value]) => {
    if (path === "windows-registry-key:key") return [readRegistryKey(found, line, value, valueName)];
    const type = PATHS.find(([pattern]) => pattern.test(path))?.[1];
    return type ? [found.read(line, value, type)] : [];
  });
  const [first] = comparisons;
  if (named.length === 0 && first) found.skipType(...first);
  return named.flat();
}

const TOKEN = /[\w-]+:(?:[\w.-]|'(?:[^'\\]|\\.)*'|\[[*\d]+\])+|'(?:[^'\\]|\\.)*'|[\w.-]+|[!<>]=|[^\s,]/gs;
const unquoted = (token: string) => (token.startsWith("'") ? token.slice(1, -1).replace(/\\(['\\])/g, "$1") : token);

/** The comparisons of each bracketed observation that hold for exactly one value or block. */
function observationsOf(found: Findings, pattern: string): Comparison[][] {
  const observations: Comparison[][] = [[]];
  let [path, operator, inList] = ["", "", false];
  for (const [token] of pattern.matchAll(TOKEN)) {
    // A quote that is never closed. Each later one would search the rest again.
    if (token === "'") break;
    if (/^[\w-]+:/.test(token)) {
      [path, operator, inList] = [token.replace(/'|\[[*\d]+\]/g, "").toLowerCase(), "", false];
    } else if (token === "]") {
      observations.push([]);
      path = "";
    } else if (token === "(" || token === ")") {
      inList = token === "(" && operator !== "";
    } else if (path && /^['\d]/.test(token)) {
      if (/^(=|==|IN|ISSUBSET)$/.test(operator)) observations.at(-1)?.push([path, unquoted(token)]);
      else found.note("Skipped conditions that do not name one exact value.", `${path} ${operator} ${token}`);
      if (!inList) path = "";
    } else {
      operator += token.toUpperCase();
    }
  }
  return observations;
}

/** In groups whose hashes may be one file's. */
export function patternValues(found: Findings, line: number, pattern: string): Recognised[][] {
  if (!/^[\s(]*\[\s*\(*\s*[\w-]+:/.test(pattern)) {
    found.reject(line, pattern, "It is not a STIX pattern, such as [domain-name:value = 'example.com'].");
    return [];
  }
  const observed = observationsOf(found, pattern).map((comparisons) => readComparisons(found, line, comparisons));
  const merged = mergeHashes(observed.flat());
  // Two observations that must both be made are of two things.
  const isOneThing =
    !/\]\s*\)*\s*(AND|FOLLOWEDBY)\b/.test(pattern) && merged.filter(({ type }) => type === File).length < 2;
  return isOneThing ? [merged] : observed;
}

const OBSERVABLE =
  /^(ipv[46]-addr|domain-name|hostname|url|email-addr|file|autonomous-system|mutex|windows-registry-key|user-agent)$/;

export function observableValues(found: Findings, line: number, object: JsonObject): Recognised[] {
  const type = textOf(object.type);
  if (!OBSERVABLE.test(type)) return [];
  const fields: [string, unknown][] = [
    ...["value", "number", "name", "key"].map((name): [string, unknown] => [name, object[name]]),
    ...Object.entries(objectOf(object.hashes)).map(([name, hash]): [string, unknown] => [`hashes.${name}`, hash]),
    ["values.name", objectOf(listOf(object.values)[0]).name],
  ];
  const comparisons = fields.map(([name, value]): Comparison => [`${type}:${name}`.toLowerCase(), textOf(value)]);
  return readComparisons(
    found,
    line,
    comparisons.filter(([, value]) => value),
  );
}
