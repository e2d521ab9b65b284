// Checks a feed's answer before it is applied. A broken feed seldom says so: it sends a login page, an error notice,
// nothing at all, or only a part of its list.

import {
  endsWithLine,
  errorAtEnd,
  excuseIn,
  type Glimpse,
  glimpseOf,
  showsItsEnd,
  whyOnlyPart,
} from "../../formats/broken-answers.ts";
import { unpack } from "../../io/unpack.ts";
import { invalid } from "../../values/errors.ts";
import { option } from "../../values/options.ts";
import { quote } from "../../values/text.ts";
import { type ReadUpload, totalOf } from "../imports/index.ts";
import { type AnswerShape, type FeedRow, lastGoodRun, optionsOf, type RunReport } from "./feeds.ts";

const NOTHING_CHANGED = "Nothing was changed.";
/** Any other format is a document, whose reader notices when it is cut off or has something after its end. */
const LINE_FORMATS = new Set(["list", "hosts", "csv", "zeek", "json"]);
/** An answer that may be cut off is compared with this many earlier answers. */
const ANSWERS_COMPARED = 3;

function doubtAbout(feed: FeedRow, { survey, total }: ReadUpload, glimpse?: Glimpse): string | undefined {
  const { format = "", firstFailure, distinct, retractions } = survey;
  const good = lastGoodRun(feed);
  // If one file of several cannot be read, applying the rest would withdraw that file's values.
  if (firstFailure) return firstFailure;
  if (total === 0) return survey.whyNothing("The feed's answer");
  const isUnexpectedProse = format === "prose" && good?.format !== "prose" && !optionsOf(feed).format;
  if (isUnexpectedProse && good) {
    return "The feed answered with running text, such as a notice, in place of its usual format.";
  }
  if (glimpse && (isUnexpectedProse || LINE_FORMATS.has(format))) {
    const [excuse, error] = [excuseIn(glimpse, isUnexpectedProse), errorAtEnd(glimpse)];
    if (excuse) return `The feed answered with a notice in place of a list: ${quote(excuse)}.`;
    if (error) return `The feed's answer ends with an error: ${quote(error)}.`;
  }
  const before = totalOf(good?.counts ?? {});
  // What the feed itself takes back has not gone missing.
  return distinct + retractions < before / 2
    ? `The feed lists ${distinct} of the ${before} values that it had: under half of its last run.`
    : undefined;
}

export interface Checking {
  force: boolean;
  /** The answer had no Content-Length and was not chunked, so a broken connection looks like its end. */
  mayBeCutOff?: boolean;
  maxBytes: number;
}

/** Refuses an answer that must not be applied, and describes one that may. */
export async function checkAnswer(
  feed: FeedRow,
  upload: ReadUpload,
  { force, mayBeCutOff, maxBytes }: Checking,
): Promise<AnswerShape> {
  const { format, firstFailure, hasSeveralFiles, distinct } = upload.survey;
  if (format === "html" && !optionsOf(feed).format && !force) {
    throw invalid(
      `The feed answered with an HTML page, not with indicators. ${NOTHING_CHANGED} If the page is the feed, use ${option("format", "html")}.`,
    );
  }
  if (firstFailure && !hasSeveralFiles) throw invalid(firstFailure);
  const content = hasSeveralFiles ? undefined : await unpack(upload.source, maxBytes);
  const glimpse = content && (await glimpseOf(content));
  const onlyPart = content && glimpse && (await whyOnlyPart(content, glimpse));
  if (onlyPart) throw invalid(`${onlyPart} ${NOTHING_CHANGED}`);
  const endsLine = glimpse !== undefined && endsWithLine(glimpse);
  if (force) return { endsLine, recentCounts: [distinct] };

  const refusal = (cause: string) =>
    invalid(`${cause} ${NOTHING_CHANGED} If that is right, run it with ${option("force")}.`);
  const doubt = doubtAbout(feed, upload, glimpse);
  if (doubt) throw refusal(doubt);
  const good = lastGoodRun(feed);
  const earlierCounts = good?.shape?.recentCounts ?? (good ? [totalOf(good.counts)] : []);
  // A packed file that was cut off could not have been unpacked.
  const isOpenEnded = mayBeCutOff && content === upload.source && glimpse !== undefined && !showsItsEnd(glimpse);
  if (isOpenEnded && !endsLine && good?.shape?.endsLine) {
    throw refusal(
      "The feed's answer stops in the middle of a line, and does not state its length, so it seems cut off.",
    );
  }
  return {
    endsLine,
    recentCounts: [distinct, ...earlierCounts].slice(0, ANSWERS_COMPARED),
    mayBePart: isOpenEnded && earlierCounts.some((count) => distinct < count),
  };
}

/** A value that could not be stored looks as if the feed no longer listed it. */
export function checkWritten(feed: FeedRow, { counts, refused = 0 }: RunReport): void {
  const [stored, before] = [totalOf(counts), totalOf(lastGoodRun(feed)?.counts ?? {})];
  if (refused <= stored || stored >= before / 2) return;
  throw invalid(
    `Only ${stored} of the feed's values could be stored, and ${refused} were rejected, so nothing was withdrawn. If that is right, run it with ${option("force")}.`,
  );
}

/** A connector has checked each piece as it came, and a record leaves its copy only on the peer's word. */
export function checkCopy({ survey: { firstFailure } }: ReadUpload): void {
  if (firstFailure) throw invalid(`${firstFailure} ${NOTHING_CHANGED}`);
}
