// What the name of a column, or of a JSON field, says about its content.
import { LRUCache } from "lru-cache";
import { Host, type IndicatorType, Url } from "../../values/indicators/indicator-types.ts";
import type { DetailField } from "../reading/details.ts";
import { OTHER, plainName, typeMeantBy } from "../reading/type-names.ts";

export type ColumnRole =
  | { holds: "values"; type?: IndicatorType }
  | { holds: "types" }
  | { holds: "detail"; field: DetailField | "date" }
  /** Says of each row whether to block it. `flag` is a yes or a no; a `hint` may as well say something else. */
  | { holds: "verdicts"; kind: "verdict" | "hint" | "ids flag" | "malicious flag" | "benign flag" }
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
  "(ip(v[46])?(addr(ess)?)?|addr(ess)?|domain(name)?|subdomain|host(name)?|fqdn|ur[li]|md5(sum)?|sha(1|2|256)?(sum)?|(file)?hash|" +
    "checksum|email|sender|cidr|subnet|netblock|network|prefix|range|block|asn?|number|mutex|reg(key|istry)?|key|user|" +
    "(user)?agent|domaine|dominio|adresse|file|name|value|sum|port|dst|src|source|dest(ination)?|remote|c|c2|cnc|server|" +
    "attachment|malicious|phish(ing)?|malware|payload|sample|download|attacker|defanged|ioc|indicator|resolved|list|and|or)(e?s)?",
);

const AT = "( ?(date|time|at|on|utc|timestamp))*";
const DETAILS: [RegExp, DetailField | "date"][] = [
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
  [whole(`(meta )?last ?(seen|online|observed|reported|activity|time|detected)${AT}`), "lastSeen"],
  [
    whole(`(date ?)?(first ?(seen|observed|reported|time)|added|created|creation|submission|listing|discovered)${AT}`),
    "firstSeen",
  ],
  [whole("valid from( utc)?"), "firstSeen"],
  [whole("(meta )?(date|datum|fecha|ds|timestamp|datetime|time)( of \\w+)?( utc)?"), "date"],
  [
    whole(
      `(date |last ?)?(detected|detection(?= (date|time))|seen|observed|reported|updated?|modified|generated|published)${AT}`,
    ),
    "date",
  ],
  [whole("(relevant|event|report|activity|scan|sighting) (date|time)"), "date"],
  [whole(`(expires?|expiry|expiration|valid (until|to)|end of validity)${AT}`), "expiresAt"],
  [whole("(meta )?source|references?"), "source"],
];

const CONTEXT =
  /\b(ref(erence)?|source|(perma)?link|report(er)?|author|abuse|credit|contact|submitter|analyst|detail|info|meta|terms|licen[sc]e|virus ?total|vt|blog|article|paper|publication|advisory|data file|victim|target|recipient|to|whois|registrar|name ?server|ns|rdns|ptr|reverse|isp|provider|org|version|(uu|gu)?id|file ?name|^file$|path|process|package|app|detection|clamav|alias|fk|brand|impersonat\w+|spoofed|mimick\w+|legit(imate)?|hosting|hoster|homepage|vendor|company|(white|allow) ?list(ed)?|allowed|benign|exclusion|false positive|icon|logo|schema|screenshot|sensor|honeypot|resolver|local|internal|mx|^original( domain)?$|asn? (name|domain)|verified host name|fuzzy ?list|repository|bug|contributor|maintainer|funding)s?\b/;

const VERDICTS: [RegExp, Extract<ColumnRole, { holds: "verdicts" }>["kind"]][] = [
  [whole("(\\w+ )?verdict"), "verdict"],
  [whole("(attribute )?to ?ids|ids( flag)?|for detection"), "ids flag"],
  [whole("(is )?malicious"), "malicious flag"],
  [whole("(is )?(benign|false positive|(white|allow) ?listed)"), "benign flag"],
  [whole("classification|disposition|reputation|status|action|policy|category|assessment|result"), "hint"],
];

function findRole(name: string): ColumnRole | undefined {
  const plain = plainName(name);
  if (TYPES.test(plain)) return { holds: "types" };
  if (VALUES.test(plain)) return { holds: "values" };
  const kind = VERDICTS.find(([pattern]) => pattern.test(plain))?.[1];
  if (kind) return { holds: "verdicts", kind };
  const field = DETAILS.find(([pattern]) => pattern.test(plain))?.[1];
  if (field) return { holds: "detail", field };
  const meant = typeMeantBy(name);
  const namesType = plain.split(" ").every((word) => TYPE_WORDS.test(word)) && !/^(files?|source ur[li])$/.test(plain);
  if (meant && meant !== OTHER && namesType) return { holds: "values", type: meant };
  // A column that is called "name" may hold anything.
  return CONTEXT.test(plain) || (meant === OTHER && plain !== "name") ? { holds: "context" } : undefined;
}

/** Fields that only wrap others. */
const WRAPPER = /^(_source|fields|attributes|properties|meta|metadata|details?|info)$/;
/** What is inside these is about the reporter, the place or the owner of a value. */
const SURROUNDINGS = /^(agent|observer|geo|as|feed|event|ecs|pe|elf|code_signature|user|owner)$/i;

/** The role of a nested field, such as `threat.indicator.url.full`. */
function findNestedRole(path: string[]): ColumnRole | undefined {
  const [key = "", parentKey = ""] = path.toReversed();
  const own = roleOf(key);
  const parent = roleOf(parentKey);
  if (own?.holds === "detail" && own.field === "labels") return own;
  // A source is most often where a record came from, but `source.ip` is where a connection did.
  if (parentKey === "source" && /^(ip|fqdn)$/.test(key)) return own;
  const isAside = (step: string) => {
    const role = WRAPPER.test(step) || /^files?$/i.test(step) ? undefined : roleOf(step);
    return (
      SURROUNDINGS.test(step) || role?.holds === "context" || (role?.holds === "detail" && role.field === "source")
    );
  };
  if (path.slice(0, -1).some(isAside)) return { holds: "context" };
  // In {"url": {"full": …}} and {"malware": {"name": …}}, the outer key says what the value is.
  if (key === "name" && (parent?.holds === "detail" || typeMeantBy(parentKey) === Host)) return parent;
  if (/^(value|full|original)$/.test(key) && parent && parent.holds !== "context") return parent;
  if (key === "name" || (own?.holds === "values" && own.type && /^ur[li]$/i.test(parentKey) && own.type !== Url))
    return { holds: "context" };
  // A URL in a record's metadata leads to the record itself.
  return own?.holds === "values" && own.type === Url && /^(meta|metadata|details?|info)$/.test(parentKey)
    ? { holds: "context" }
    : own;
}

const roles = new LRUCache<string, ColumnRole | false>({ max: 2000 });

/** The role is undefined if the name says nothing about the column. */
export function roleOf(name: string): ColumnRole | undefined {
  const isPath = name.length <= 200 && /^[a-z_@][\w@ -]*(\.[a-z_@][\w@ -]+)+$/i.test(name);
  if (name.length > 60 && !isPath) return undefined;
  if (!roles.has(name)) roles.set(name, (isPath ? findNestedRole(name.split(".")) : findRole(name)) ?? false);
  return roles.get(name) || undefined;
}
