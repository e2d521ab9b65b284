// For any indicators and exclusions, in each format: nothing excluded is blocked, and nothing else is lost unexplained.
// Each consumer is modelled here from the text that it is given, and knows nothing of the rules that wrote it.

import fc from "fast-check";
import { expect, test } from "vitest";
import { coveringPart } from "../../../src/features/block-lists/rules/covering.ts";
import { formatObjection, screen } from "../../../src/features/block-lists/rules/safeguards.ts";
import { ListWriter } from "../../../src/features/block-lists/text/list-writer.ts";
import { toQuestion } from "../../../src/features/lookup/index.ts";
import { Warnings } from "../../../src/features/warning-lists/index.ts";
import { TEXT_FORMATS } from "../../../src/formats/block-lists/index.ts";
import { Exclusions } from "../../../src/values/indicators/exclusions.ts";
import { readSummary } from "../../../src/values/indicators/indicator-value.ts";
import { TypeCatalog } from "../../../src/values/indicators/type-catalog.ts";
import { MatcherBuilder } from "../../../src/values/warnings/matcher.ts";
import { range } from "../../support/helpers.ts";
import { casesOf } from "../../support/run/full-run.ts";

const types = new TypeCatalog([]);

// The world is small, so that values often overlap and all of it can be tried.
const ADDRESSES = range(16).map((last) => `192.0.2.${last}`);
const BLOCKS = [28, 29, 30, 31, 32].flatMap((prefix) =>
  ADDRESSES.filter((_, last) => last % 2 ** (32 - prefix) === 0).map((first) => `${first}/${prefix}`),
);
const HOSTS = ["x.com", "a.x.com", "b.x.com", "a.a.x.com", "b.a.x.com", "a.b.a.x.com", "ax.com"];
const URLS = ["http", "https"].flatMap((scheme) =>
  ["x.com", "a.x.com"].flatMap((host) => ["/", "/a", "/a/b"].map((path) => `${scheme}://${host}${path}`)),
);

const valuesOf = (type, values) => fc.constantFrom(...values).map((summary) => ({ type, summary }));
const value = fc.oneof(
  valuesOf("Address", ADDRESSES),
  valuesOf("CIDR", BLOCKS),
  valuesOf("Host", HOSTS),
  valuesOf("URL", URLS),
);
const distinct = (arbitrary, maxLength) => fc.uniqueArray(arbitrary, { selector: ({ summary }) => summary, maxLength });
const exclusion = fc
  .tuple(value, fc.boolean())
  .map(([one, wanted]) => ({ ...one, subdomains: Number(wanted && one.type === "Host") }));

const lastOctet = (address) => Number(address.split(/[./]/)[3]);
function holds(block, address) {
  const size = 2 ** (32 - Number(block.split("/")[1] ?? 32));
  return lastOctet(address) >= lastOctet(block) && lastOctet(address) < lastOctet(block) + size;
}
const isAtOrBelow = (name, domain) => name === domain || name.endsWith(`.${domain}`);
const withoutScheme = (url) => url.replace(/^\w+:\/\//, "");
const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1));
/** The action of the most specific rule, out of pairs of a name and an action. */
const nearest = (rules) => rules.sort(([one], [other]) => other.length - one.length)[0]?.[1];

const byValue = (values, keyOfUrl = (url) => url) => ({
  address: (address) => values.some((one) => one.startsWith("192.") && holds(one, address)),
  host: (name) => values.includes(name),
  url: (url) => values.includes(keyOfUrl(url)),
});
const column = (text, pattern) => matches(text, pattern).flat();

/** Each gives the tests with which its consumer would decide on an address, a host or a URL. */
const CONSUMERS = {
  plain: (text) => byValue(text.split("\n")),
  csv: (text) => byValue(column(text, /^\w+,([^,]+)/gm)),
  hosts: (text) => byValue(column(text, /^0\.0\.0\.0 (.+)/gm)),
  zeek: (text) => byValue(column(text, /^([^\t]+)\t/gm), withoutScheme),
  wazuh: (text) => byValue(column(text, /^"?(.+?)"?:\w+$/gm)),
  "suricata-dataset": (text) => byValue(text.split("\n").map((line) => Buffer.from(line, "base64").toString())),
  "panos-url"(text) {
    const isBlocked = (request) => column(text, /^(.+)$/gm).some((prefix) => request.startsWith(prefix));
    return { address: () => false, host: (name) => isBlocked(`${name}/`), url: (url) => isBlocked(withoutScheme(url)) };
  },
  suricata(text) {
    const requests = matches(text, /http\.host; content:"(.+?)".*http\.uri\.raw; content:"(.+?)"/g);
    const blocks = column(text, /alert ip any any -> \[?(.+?)\]? any/g).flatMap((some) => some.split(","));
    const domains = column(text, /dns\.query; dotprefix; content:"\.(.+?)"/g);
    return {
      ...byValue([...blocks, ...requests.map((parts) => parts.join(""))], withoutScheme),
      host: (name) => domains.some((domain) => isAtOrBelow(name, domain)),
    };
  },
  rpz(text) {
    const rules = matches(text, /^(\S+) CNAME (\S+)$/gm);
    // A resolver refuses a zone that gives one name two actions.
    expect(new Set(rules.map(String)).size).toBe(new Map(rules).size);
    const blocks = matches(text, /^(\d+)\.(\d+)\.2\.0\.192\.rpz-ip/gm).map(
      ([prefix, last]) => `192.0.2.${last}/${prefix}`,
    );
    const wildcardsOver = (name) => rules.filter(([owner]) => owner.startsWith("*.") && name.endsWith(owner.slice(1)));
    return { ...byValue(blocks), host: (name) => (new Map(rules).get(name) ?? nearest(wildcardsOver(name))) === "." };
  },
  unbound(text) {
    const zones = matches(text, /^local-zone: "(.+)\." (\w+)$/gm);
    return {
      ...byValue([]),
      host: (name) => nearest(zones.filter(([zone]) => isAtOrBelow(name, zone))) === "always_nxdomain",
    };
  },
};

/** Works a list out as an update and a fetch do. It gives the consumer, and the entries that `explain` calls listed. */
function publish(format, indicators, safeguards) {
  const writer = new ListWriter(format, safeguards.exclusions);
  const listed = indicators.flatMap(({ type: name, summary }, id) => {
    const type = types.named(name);
    const stored = {
      id,
      type,
      ...readSummary(type, summary),
      rating: null,
      confidence: null,
      dateAdded: 0,
      lastModified: 0,
    };
    const { objections, pieces } = screen(safeguards, stored);
    const entry = { ...stored, pieces };
    return objections.length > 0 || formatObjection(format, safeguards.exclusions, entry) ? [] : entry;
  });
  writer.noteHosts(writer.hostsThatMatter(listed));
  const consumer = CONSUMERS[format](listed.map((entry) => writer.write(entry)).join("") + writer.finish());
  return { consumer, listed };
}

const safeguardsOf = (exclusions, more) => ({
  exclusions: new Exclusions(exclusions, types),
  warnings: new Warnings([]),
  allowed: new Set(),
  carve: false,
  ...more,
});

const isNetwork = ({ type }) => type === "Address" || type === "CIDR";

test.for(TEXT_FORMATS)("%s blocks nothing that is excluded, and loses only what explain admits", (format) => {
  const property = fc.property(distinct(value, 12), distinct(exclusion, 5), (indicators, excluded) => {
    const safeguards = safeguardsOf(excluded);
    const { consumer, listed } = publish(format, indicators, safeguards);
    const unguarded = publish(format, indicators, safeguardsOf([]));
    const hasDomainOf = (name) => excluded.some((one) => one.subdomains && isAtOrBelow(name, one.summary));
    const isNamed = (text) => excluded.some(({ summary }) => summary === text);
    const explainSaysBlocked = (text, entries = listed) =>
      entries.some(
        (entry) => entry.summary === text || coveringPart(format, safeguards.exclusions, entry, toQuestion(text)),
      );

    for (const address of ADDRESSES) {
      const isExcluded = excluded.some((one) => isNetwork(one) && holds(one.summary, address));
      expect(consumer.address(address), address).toBe(!isExcluded && unguarded.consumer.address(address));
      expect(explainSaysBlocked(address), address).toBe(consumer.address(address));
    }
    for (const name of HOSTS) {
      if (isNamed(name) || hasDomainOf(name)) expect(consumer.host(name), name).toBe(false);
      expect(explainSaysBlocked(name), name).toBe(consumer.host(name));
    }
    for (const url of URLS) {
      const { hostname } = new URL(url);
      // An excluded URL does not take its host off a list, and explain then says that the host blocks it.
      const isHostListed = listed.some(({ summary }) => summary === hostname);
      if (hasDomainOf(hostname) || (isNamed(url) && !isHostListed)) expect(consumer.url(url), url).toBe(false);
      expect(explainSaysBlocked(url), url).toBe(
        consumer.url(url) || listed.some((one) => one.type.name === "Host" && explainSaysBlocked(hostname, [one])),
      );
    }
    // An indicator leaves only for an exclusion on its own host, above it or below it.
    for (const { type, summary } of unguarded.listed.filter(({ id }) => !listed.some((entry) => entry.id === id))) {
      if (isNetwork({ type: type.name })) continue;
      const hostOf = (text) => withoutScheme(text).split("/")[0];
      const isRelated = (one) =>
        isAtOrBelow(hostOf(summary), hostOf(one.summary)) || isAtOrBelow(hostOf(one.summary), hostOf(summary));
      expect(excluded.some(isRelated), summary).toBe(true);
    }
  });
  fc.assert(property, { seed: 14, numRuns: casesOf(100) });
});

test("carving takes exactly the warning-listed addresses, and without it every block that overlaps one goes", () => {
  const blocks = distinct(valuesOf("CIDR", BLOCKS), 4);
  const property = fc.property(blocks, blocks, fc.boolean(), (indicators, known, carve) => {
    const builder = new MatcherBuilder({ block: known.length });
    builder.add({ kind: "block", entries: known.map(({ summary }) => `${summary}\n`).join("") });
    const warnings = new Warnings([{ name: "ours", version: 1, matcher: builder.build() }]);
    const { consumer } = publish("plain", indicators, safeguardsOf([], { warnings, carve }));
    const isKnown = (address) => known.some(({ summary }) => holds(summary, address));
    const kept = indicators.filter(
      ({ summary }) => carve || !ADDRESSES.some((one) => holds(summary, one) && isKnown(one)),
    );
    const expected = ADDRESSES.filter((one) => !isKnown(one) && kept.some(({ summary }) => holds(summary, one)));
    expect(ADDRESSES.filter(consumer.address)).toEqual(expected);
  });
  fc.assert(property, { seed: 14, numRuns: 200 });
});

test("one address cut out of an IPv6 block leaves a piece for each bit between them", () => {
  const safeguards = safeguardsOf([{ type: "Address", summary: "2001:db8::1" }]);
  const type = types.named("CIDR");
  const { pieces } = screen(safeguards, { type, ...readSummary(type, "2001:db8::/32") });
  expect([pieces.length, pieces[0], pieces.at(-1)]).toEqual([96, "2001:db8::/128", "2001:db8:8000::/33"]);
});

function warningsOf(kind, entry) {
  const builder = new MatcherBuilder({ [kind]: 1 });
  builder.add({ kind, entries: `${entry}\n` });
  return new Warnings([{ name: "ours", version: 1, matcher: builder.build() }]);
}

function objectionsTo(name, summary, safeguards) {
  const type = types.named(name);
  return screen(safeguards, { type, ...readSummary(type, summary) }).objections.map(({ code }) => code);
}

test.for([
  ...["", "/", "/?", "/#", "/./", "/a/..", "/a/%2E%2e/", "\\"].map((rest) => [rest, true]),
  ...["/a", "/a.", "/a/.", "/?a", "//", "/../a"].map((rest) => [rest, false]),
])("a URL that ends in %j stands for its protected site: %s", ([rest, isSite]) => {
  const codes = (safeguards) => objectionsTo("URL", `https://x.com${rest}`, safeguards);
  expect(codes(safeguardsOf([{ type: "Host", summary: "x.com" }]))).toEqual(isSite ? ["excluded"] : []);
  expect(codes(safeguardsOf([], { warnings: warningsOf("site", "x.com") }))).toEqual(isSite ? ["warningList"] : []);
});

test("carving does not put half of all addresses on a list", () => {
  const safeguards = safeguardsOf([], { warnings: warningsOf("block", "192.0.2.0/24"), carve: true });
  const codes = ["128.0.0.0/1", "192.0.0.0/8"].map((block) => objectionsTo("CIDR", block, safeguards));
  expect(codes).toEqual([["warningList"], []]);
});
