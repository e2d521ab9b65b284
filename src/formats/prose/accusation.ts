// Decides whether a text accuses a value that it mentions, or only refers to it.
import { Address, Cidr, File, Host, RegistryKey, Url } from "../../values/indicators/indicator-types.ts";
import { isDefanged, type Recognised } from "../../values/indicators/recognise.ts";
import { OTHER_DIGEST } from "../reading/digests.ts";
import { callsHarmless } from "../reading/verdict-words.ts";
import { citesWriteUp, isAnalysisLink, type Section } from "./headings.ts";
import type { Sentence } from "./sentences.ts";

/** What the author took care to defang. Whatever of that sort is left plain is not accused. */
export interface Defanging {
  names: boolean;
  addresses: boolean;
  /** The text is Markdown or AsciiDoc, whose sentences and commands are full of innocent links. */
  isMarkedUp?: boolean;
}

/** Where a value stands. */
export interface Place extends Sentence {
  section: Section;
  defanging: Defanging;
  /** It is, or is the text of, a link. */
  isLink: boolean;
  /** The lines above point to a write-up. */
  followsCitation: boolean;
  /** It has a cell to itself in a column of indicators, or a line to itself under a heading that names them. */
  isListed: boolean;
}

export type Judgement = "accused" | "harmless" | { skipped: string };

const REFERENCE = { skipped: "Skipped links and values that the text gives as references." };
const NOT_DEFANGED = { skipped: "Skipped values that are not defanged where others are, taking them for references." };
const CALLED_LEGITIMATE = { skipped: "Skipped values that the text calls legitimate, or a victim's." };

const HARMLESS_THING = String.raw`(?:legitimate|benign|non-malicious|victim(?:'s|’s)?|public (?:dns|resolver))(?: (?!to\b|and\b|from\b|but\b|with\b|on\b|at\b|into\b|by\b|as\b|then\b|\w+(?:ed|ing)\b|\w+[^es]s\b)[\w-]+){0,3}`;
const IMITATION =
  "(?:impersonat|mimick?|spoof|typosquatt?|imitat)(?:es?|s|ed|ing)(?: the)?(?: (?:real|domain|site|website))*";
const OUR_OWN = `our (?:own )?(?:portal|(?:web)?site|domain|intranet|proxy|gateway|resolver|scanner|(?:mail|dns|vpn) server)(?: is)?(?: at| on)?`;
const CONNECTIVITY_CHECK = String.raw`(?:(?:check|test|verif)\w* (?:for |its |the )?(?:internet |network )?connectivity|connectivity (?:check|test)s?) (?:with|to|via|against|using|by \w+ing(?: to)?)`;
const ANNOUNCES_HARMLESS = new RegExp(
  String.raw`\b(?:${HARMLESS_THING}|${IMITATION}|${OUR_OWN}|${CONNECTIVITY_CHECK})[\s:,("“'\x60*]{1,4}$`,
  "i",
);
/** "A compromised legitimate site" does harm all the same, and "the spoofed domain" is the attacker's. */
const TURNED_HARMFUL =
  /compromised|hijacked|trojani[sz]ed|(?:\bthe|\ban?|^) ?(?:spoof|typosquatt?|impersonat)\w+ (?:domain|site|website)/i;
const ACCUSING_WORDS =
  /\b(c2s?|c&c|cnc|command.and.control|beacon\w*|attack\w*|actors?|malicious|malware|payloads?|exfiltrat\w+|download\w*|resolv(?:es|ed|ing)|hosted|connect\w*|contact\w*|communicat\w+|scann\w+|exploit\w*|phishing|iocs?|indicators?|ip(?: address)?(?:es|s)?:|port)(?!\w)/i;

/** Such as `192.0.2.1/gate`, which no author gives as further reading. */
const isPathOnAddress = (word: string) => /^(\w+:\/\/)?\d+(\.\d+){3}[:/]/.test(word);

export const standsAlone = ({ before, after }: Sentence) =>
  !/[\p{L}\d]/u.test(before.replace(/^\W*\d+[.)] /, "") + after);

function isCalledHarmless({ before, after, section }: Place): boolean {
  const lead = before.slice(-100);
  if (section.holds === "harmless" || (ANNOUNCES_HARMLESS.test(lead) && !TURNED_HARMFUL.test(lead))) return true;
  return callsHarmless(/^[`*]* *(?:[(–:|-]|is )\s*(.*)/.exec(after)?.[1] ?? "");
}

/** Authors who defang names often leave addresses plain, so in a sentence the other words decide. */
function isPlainAddressAccused(place: Place): boolean {
  const { before, after, defanging, section } = place;
  if (standsAlone(place) || !defanging.names) return true;
  if (defanging.addresses) return false;
  const words = `${before} ${after}`;
  return (
    !/(?:\p{L}+ ){3}/u.test(before) || section.holds === "indicators" || isDefanged(words) || ACCUSING_WORDS.test(words)
  );
}

const OTHER_LABEL = /(key|password|file ?name|package( name)?|process|detection|signature|\btarget)\W{0,3}[:=]\W*$/i;
const CREDITS =
  /^\W*(references?|sources?|author|contact|website|homepage)\W*[:=]|copyright|©|\b(questions|feedback|contact us|write to us)\b/i;
const POINTS_TO_WRITE_UP =
  /\b(reports?|blog|post|article|analysis|research|paper|advisory|documentation|licen[sc]e|thanks)\b[^.]{0,60}$|\b(see|read|cf\.)( also)?\W*$/i;

function isCitedLink(word: string, place: Place): boolean {
  if (!/^https?:/.test(word) || isPathOnAddress(word)) return false;
  const { before, after, followsCitation } = place;
  // The address of an article spells out its title.
  const spellsTitle = !standsAlone(place) && /^https:.*\/([a-z\d]+-){4}[a-z\d-]+\/?$/.test(word.slice(0, 300));
  return (
    (followsCitation && !/(\p{L}+ ){3}/u.test(before)) ||
    spellsTitle ||
    citesWriteUp(`${before} ${after}`) ||
    POINTS_TO_WRITE_UP.test(before)
  );
}

const isPassingLink = (word: string, place: Place) =>
  place.defanging.isMarkedUp &&
  place.section.holds !== "indicators" &&
  !standsAlone(place) &&
  !isPathOnAddress(word) &&
  !ACCUSING_WORDS.test(`${place.before} ${place.after}`);

export function judge(word: string, { type }: Recognised, place: Place): Judgement {
  const { section, before, after } = place;
  if (type === File && section.holds === "digests") return { skipped: OTHER_DIGEST };
  if (type === Url && section.holds === "references") return REFERENCE;
  const isHarmless = isCalledHarmless(place);
  if (isDefanged(word) || type === File || type === RegistryKey) return isHarmless ? "harmless" : "accused";
  if (isHarmless) return CALLED_LEGITIMATE;
  if (type === Host && section.holds === "names")
    return { skipped: "Skipped names under a heading such as File names." };
  if (place.isLink || isAnalysisLink(word)) return REFERENCE;
  if (type === Host && OTHER_LABEL.test(before) && !/\w/.test(after))
    return { skipped: "Skipped names that the text labels as something else than a host." };
  if (place.isListed) return "accused";

  const isAddress = type === Address || type === Cidr || (isPathOnAddress(word) && standsAlone(place));
  if (isAddress ? !isPlainAddressAccused(place) : place.defanging.names) return NOT_DEFANGED;
  if (type === Url && isPassingLink(word, place)) return REFERENCE;
  const isReference =
    section.holds === "references" || isCitedLink(word, place) || (!isAddress && CREDITS.test(before));
  return isReference ? REFERENCE : "accused";
}
