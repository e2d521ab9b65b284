// What a heading, or a sentence that leads up to a list, says about the lines below it.
import { describesOtherDigest } from "../reading/digests.ts";
import { speaksOfDisguise } from "../reading/verdict-words.ts";

export interface Section {
  /** The nearest heading that says more than the type of the values, such as "Second stage". */
  title?: string;
  /** `names` are those of files and packages, such as `readme.locked`, which have the shape of a host. */
  holds?: "references" | "harmless" | "names" | "digests" | "mutexes" | "indicators";
}

const REFERENCES =
  /^(references?|sources?|further reading|see also|bibliography|footnotes|related (posts|articles|research|reading)|(additional |external )?(resources|links)|articles?|credits?|acknowledge?ments|copyright|licen[sc]e|contact( us)?|about( us)?)$/i;
const LEADS_TO_REFERENCES = /\b(following|these) (\w+ ){0,2}(posts|articles|reports|publications)$/i;
const HARMLESS =
  /\b(legitimate|benign|non-malicious|known.good|false.positives?|(white|allow).?list(ed)?|do not block)\b|^clean\b|^(victims?|targets|exceptions|exclusions)$|^(victim|targeted) (domains|(web)?sites|hosts|ips|organi[sz]ations)$/i;
const OTHER_NAMES =
  /^(file ?(name|path)s?|ransom notes?|((android|app) )?(package|process|detection) names?|detections|packages|(clamav|snort\d?)( rules| signatures)?)$/i;
const TYPE_WORD =
  /^(md5|sha|\d+|sha\d+|(file)?hash|checksum|file|sample|domain|host(name)?|name|fqdn|url|ip(v[46])?|address|e|mail|email|mutex|registry|key|ioc|indicator|of|compromise|network|list|and|the)(e?s)?$/i;
const INDICATORS =
  /\b(iocs?|indicators?|domains?|hostnames?|urls|ips?|c2s?|c&c|cnc|command.and.control|infrastructure)\b/i;

/** Without the marks of Markdown, AsciiDoc and plain text, and without its number. */
const bareHeading = (text: string) =>
  text
    .slice(0, 300)
    .replace(/^[\s#=*_.>|[-]+(\d{1,2}(\.\d{1,2})*[.)]? )?/, "")
    .replace(/[\s#=*_:|\]-]+$/, "");

const wordsOf = (heading: string) => heading.split(/[^\p{L}\d]+/u).filter(Boolean);

/** Such as "File hashes (SHA-256)", which says nothing that the values do not. */
export const namesOnlyTypes = (heading: string) => wordsOf(heading).every((word) => TYPE_WORD.test(word));

export function kindOf(heading: string): Section["holds"] {
  if (REFERENCES.test(heading) || LEADS_TO_REFERENCES.test(heading)) return "references";
  if (HARMLESS.test(heading) && !speaksOfDisguise(heading)) return "harmless";
  if (OTHER_NAMES.test(heading)) return "names";
  if (/^mutex(es| names?)?$/i.test(heading)) return "mutexes";
  if (describesOtherDigest(heading)) return "digests";
  return INDICATORS.test(heading) ? "indicators" : undefined;
}

/** A heading with no marks ranks below all that have them, and one that only names a type ranks lowest. */
const [UNMARKED, TYPE_ONLY] = [7, 8];

/** The headings above the current line. */
export class Outline {
  #open: (Section & { level: number })[] = [];
  #isFirst = true;

  get section(): Section {
    return this.#open.at(-1) ?? {};
  }

  /** A heading that may as well be a remark on the line above it is `doubtful`, and describes nothing. */
  open(written: string, isDoubtful = false): void {
    const heading = bareHeading(written);
    const words = wordsOf(heading);
    if (words.length === 0 || (/^tlp$/i.test(words[0] ?? "") && words.length <= 3)) return;
    const namesTypeOnly = namesOnlyTypes(heading);
    const level = /^\s*(#{1,6}|={1,6}) [^=]*$/.exec(written)?.[1]?.length ?? (namesTypeOnly ? TYPE_ONLY : UNMARKED);
    this.#open = this.#open.filter((other) => other.level < level);
    const parent = this.#open.at(-1);
    const own = kindOf(heading);
    const above = parent?.holds;
    const inherits =
      above === "harmless"
        ? !speaksOfDisguise(heading) && (parent?.level !== UNMARKED || !own)
        : !own &&
          (above === "digests"
            ? !/file|sample/i.test(heading)
            : above === "references"
              ? !namesTypeOnly
              : above === "indicators");
    // A title such as "Stolen certificates in a new campaign" is too general to say what the values are.
    const isTitleOnly = this.#isFirst && level === 1 && words.length > 3;
    this.#isFirst = false;
    this.#open.push({
      level,
      title: namesTypeOnly || isDoubtful ? parent?.title : heading,
      holds: inherits ? above : isTitleOnly ? undefined : own,
    });
  }

  /** For when the lines show that the heading no longer says what they hold. */
  forgetKind(): void {
    this.section.holds = undefined;
  }

  /** Ends the parts that have no marked heading. */
  close(): void {
    this.#open = this.#open.filter(({ level }) => level < UNMARKED);
  }
}

/** Words that point the reader to a write-up. */
export const citesWriteUp = (text: string) =>
  /(?<!\S)(blog ?post|(our|the|this|full) (blog|report|article|analysis)|white ?paper|write-?up|(more|further|technical) (informations?|details)|for details|read more)(?![\w-]|\.\w)/i.test(
    text,
  );

/** Pages about a sample or a technique, which reports link to and never accuse. */
export const isAnalysisLink = (url: string) =>
  /^https?:\/\/(www\.)?(virustotal\.com|urlscan\.io|attack\.mitre\.org|app\.any\.run|tria\.ge|hybrid-analysis\.com|joesandbox\.com|\w+\.abuse\.ch|otx\.alienvault\.com|malpedia\.caad\.fkie\.fraunhofer\.de|nvd\.nist\.gov)\//.test(
    url,
  );
