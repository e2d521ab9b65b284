// Takes the values that a passage accuses, notes the others, and says what the text tells about each.
import { oneLine } from "../../io/text.ts";
import { Host, Url } from "../../values/indicators/indicator-types.ts";
import { type Recognised, whyUnrecognised } from "../../values/indicators/recognise.ts";
import { withContext } from "../reading/context.ts";
import { OTHER_DIGEST } from "../reading/digests.ts";
import type { Details, Findings } from "../reading/findings.ts";
import { labelsIn, strictestOf } from "../reading/marking.ts";
import { CALLED_HARMLESS } from "../reading/verdict-words.ts";
import { type Defanging, judge, standsAlone } from "./accusation.ts";
import { Outline } from "./headings.ts";
import type { Mention } from "./prose-words.ts";
import { lineAt, type Passage, sentenceAround, sentenceText } from "./sentences.ts";

/** A value that the text does not merely refer to. */
export interface Taken {
  value: Recognised;
  at: number;
  /** Left out if the value has its line or cell to itself. */
  sentence?: string;
  isHarmless?: boolean;
}

export class MentionJudge {
  readonly outline = new Outline();
  /** The addresses that the current passage links to. */
  links = new Set<string>();
  /** What the passage before it gave. */
  previous: Taken[] = [];

  /** With `trustsHeadings`, a plain name is taken if it has a line to itself under a heading such as "Domains". */
  constructor(
    private readonly found: Findings,
    private readonly defanging: Defanging,
    private readonly trustsHeadings: boolean,
  ) {}

  take(
    passage: Passage,
    mentions: Mention[],
    text: string,
    { followsCitation = false, isValueColumn = false },
  ): Taken[] {
    const { found, defanging } = this;
    const { section } = this.outline;
    return mentions.flatMap(({ word, at, found: value, isAmbiguous, isOtherDigest }): Taken | [] => {
      const around = sentenceAround(text, at, at + word.length);
      const isAlone = standsAlone(around);
      const isUnderHeading = this.trustsHeadings && section.holds === "indicators" && value?.type !== Url;
      // In a run of hosts, `name.pl` and `name.app` are hosts too.
      const continuesHosts = this.previous[0]?.value.type === Host && !this.previous[0].sentence;
      const isHostByPlace =
        isAlone && (isUnderHeading || continuesHosts) && !/\.(py|zip|md|sh|java|cab|mov)$/.test(word);
      const isListed = isAlone && (isValueColumn || isUnderHeading);
      if (isOtherDigest) found.note(OTHER_DIGEST, word);
      else if (isAmbiguous && !isHostByPlace)
        found.note("Skipped names that may be a file's or a host's. To import one as a host, defang it.", word);
      else if (!value) found.reject(lineAt(passage, at), word, whyUnrecognised(word));
      else {
        const linksToItself =
          value.type === Host &&
          /^\]? \(https?:\/\/(?:www\.)?([^/)]+)/.exec(around.after)?.[1] === word.replace(/^www\./, "");
        const isLink = linksToItself || this.links.has(word);
        const judgement = judge(word, value, { ...around, section, defanging, isLink, followsCitation, isListed });
        if (typeof judgement === "string") {
          return {
            value,
            at,
            sentence: isAlone ? undefined : sentenceText(around, word),
            isHarmless: judgement === "harmless",
          };
        }
        found.note(judgement.skipped, word);
      }
      return [];
    });
  }

  /** The sentence describes the value. For a value that stands alone, the heading above does. */
  detailsOf({ value, sentence, isHarmless }: Taken, known: Details = {}): Details {
    const { title } = this.outline.section;
    const description = known.description ?? sentence ?? (title && oneLine(title, 300));
    const details: Details = description ? { ...known, description } : { ...known };
    const marking = labelsIn(`${title ?? ""} ${sentence ?? ""}`, this.found);
    if (marking) details.labels = strictestOf(marking, known.labels, this.found.labels);
    if (isHarmless) {
      details.verdict = "context";
      this.found.note(CALLED_HARMLESS, value.value.summary);
    }
    return title && (known.description ?? sentence) ? withContext(details, `Heading: ${title}`) : details;
  }
}
