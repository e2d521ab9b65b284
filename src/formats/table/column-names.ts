// What the name of a column, or of a JSON field, says about its content.
import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import type { DetailField } from "../reading/details.ts";
import { claimOf, OTHER, plainName } from "../reading/type-names.ts";

export type ColumnRole =
  | { holds: "values"; type?: IndicatorType }
  | { holds: "types" }
  | { holds: "detail"; field: DetailField }
  /** Never indicators, however much it looks like them. */
  | { holds: "context" };

const whole = (pattern: string) => new RegExp(`^(${pattern})$`);

const TYPES = whole(
  "((ioc|indicator|entity|observable|attribute|value|data|artifact) ?)?(type|kind)( of \\w+)?|typ|tipo",
);
const VALUES = whole(
  "(ioc|indicator|observable|artifact|attribute|entity)s?( ?(value|data|of compromise))?|values?|data|summary|entry|" +
    "c2s?|c c|cnc|c(2| c) servers?|valeur|wert|valor|indicateur|indikator|indicador",
);
const TYPE_WORDS = whole(
  "(ip(v[46])?(addr(ess)?)?|addr(ess)?|domain(name)?|subdomain|host(name)?|fqdn|ur[li]|md5|sha(1|2|256)?|(file)?hash|" +
    "checksum|email|sender|cidr|subnet|netblock|network|prefix|range|block|asn?|number|mutex|reg(key|istry)?|key|user|" +
    "(user)?agent|domaine|dominio|adresse|file|name|value|sum|port|dst|src|source|dest(ination)?|remote|c|c2|cnc|server|" +
    "attachment|malicious|phish(ing)?|malware|payload|sample|download|attacker|defanged|ioc|indicator|resolved|list|and|or)(e?s)?",
);

const AT = "( ?(date|time|at|on|utc|timestamp))*";
const DETAILS: [RegExp, DetailField][] = [
  [whole("(\\w+ )?(desc|descriptions?|comments?|notes?|remarks?|reason)|details|context|title|info"), "description"],
  [whole("listingreason|beschreibung|kommentar|commentaire|descripcion|descricao"), "description"],
  [
    whole("(meta |attribute |event )?(tags?|labels?|keywords)|threat( type)?|campaign|(threat )?actor|adversary"),
    "tags",
  ],
  [whole("malware( (family|families|name|printable))?|family|signature"), "tags"],
  [whole("(meta )?tlp( (level|label|marking|colou?r))?|traffic light protocol"), "labels"],
  [whole("(\\w+ )?confidence( ?(level|score|percent))?|conf|confiance"), "confidence"],
  [whole("(threat )?rating"), "rating"],
  [whole(`(meta )?last ?(seen|online|observed|reported|activity|time)${AT}`), "lastSeen"],
  [
    whole(`(date ?)?(first ?(seen|observed|reported|time)|added|created|submission|listing|discovered)${AT}`),
    "firstSeen",
  ],
  [whole("(meta )?(date|datum|fecha|ds|timestamp|datetime|valid from)( utc)?"), "firstSeen"],
  [whole(`(expires?|expiry|expiration|valid until)${AT}`), "expiresAt"],
  [whole("(meta )?source|references?"), "source"],
];

const CONTEXT =
  /\b(ref(erence)?|source|(perma)?link|report(er)?|author|abuse|credit|contact|submitter|analyst|detail|info|meta|terms|licen[sc]e|virus ?total|vt|blog|article|victim|target|recipient|to|whois|registrar|name ?server|ns|rdns|ptr|reverse|isp|provider|org|version|(uu|gu)?id|file ?name|^file$|path|process|package|app|detection|clamav|alias|fk)s?\b/;

function findRole(name: string): ColumnRole | undefined {
  const plain = plainName(name);
  if (TYPES.test(plain)) return { holds: "types" };
  if (VALUES.test(plain)) return { holds: "values" };
  const field = DETAILS.find(([pattern]) => pattern.test(plain))?.[1];
  if (field) return { holds: "detail", field };
  const claim = claimOf(name);
  const namesType = plain.split(" ").every((word) => TYPE_WORDS.test(word)) && !/^(files?|source ur[li])$/.test(plain);
  if (claim && claim !== OTHER && namesType) return { holds: "values", type: claim };
  // A column that is called "name" may hold anything.
  return CONTEXT.test(plain) || (claim === OTHER && plain !== "name") ? { holds: "context" } : undefined;
}

const roles = new Map<string, ColumnRole | undefined>();

/** Nothing, for a name that says nothing. */
export function roleOf(name: string): ColumnRole | undefined {
  if (name.length > 60) return undefined;
  if (roles.size > 2000) roles.clear();
  if (!roles.has(name)) roles.set(name, findRole(name));
  return roles.get(name);
}
