// Whether the last word of a line and the first of the next are one value. A piece of a value is often a valid
// value too, and an innocent one: "update-" and "check[.]net", or the start of a long link. So doubt is an answer.
import { File, Url } from "../../../values/indicators/indicator-types.ts";
import { isDefanged, recogniseUnannounced } from "../../../values/indicators/recognise.ts";

export interface Seam {
  /** The last word of the upper line, and the first of the lower. */
  tail: string;
  head: string;
  /** The head would not have fitted on the upper line. */
  isWrapped: boolean;
  /** The tail alone fills its line, up to the edge of the page or of its column. */
  fillsLine: boolean;
  /** Nothing follows the head on its line. */
  endsThere: boolean;
}

/** A doubtful seam is joined or left as is more likely, and what it gives blocks nothing. */
export type Reading = "one" | "two" | "perhapsOne" | "perhapsTwo";

const valueIn = (word: string) => recogniseUnannounced(word.replace(/^[("'“‘<]+|(?<![.,;:)"'”’>])[.,;:)"'”’>]+$/g, ""));
const STARTS_URL = /^\W?[a-z]{3,6}(\[:\]|:|\[:)\/\//i;
const ENDS_IN_MARK = /(\[(\.|dot|@|at|:|:\/\/)?|\[(\.|dot|@|at|:|:\/\/)\]|\(\.\)?|(:|\[:\])\/\/?|^h[tx]{2}ps?:)$/i;
const STARTS_IN_MARK = /^(\[(\.|dot|@|at|:)\]|(\.|dot|@|at)?\]|\(\.\)|\/\/)/i;
const LIST_MARKER = /^(\d{1,3}[.)]|[a-z][.)]|[-–•*·]+|\[\d+\])$/i;
/** What follows a link in a sentence, and is hardly ever the end of one. */
const COMMON_WORD =
  /^(an?|and|are|as|at|but|by|for|from|has|in|is|it|of|on|or|that|the|then|this|to|was|were|when|where|which|while|with)\W?$/i;

function afterLink({ tail, head, isWrapped, fillsLine, endsThere }: Seam): Reading {
  if (/[,;)"”>]$/.test(tail) || !isWrapped) return "two";
  if (/\/[^/?]+\.(php|html?|aspx?|jsp|exe|dll|zip|txt|bin)$/.test(tail) && /^[\p{Lu}\d]/u.test(head)) return "two";
  const breaksHere = /[-/?&=_%#+~]$/.test(tail);
  const headValue = valueIn(head);
  if (headValue && headValue.type !== File) {
    if (/[-?&=_%]$/.test(tail)) return "one";
    return fillsLine && !isDefanged(head) && isDefanged(tail) ? "perhapsOne" : "two";
  }
  const isPlainWord = /^\(?\p{L}\p{Ll}*[.,;:)]*$/u.test(head);
  if (tail.endsWith("."))
    return /^(php|html?|aspx?|jsp?|exe|dll|zip|txt|bin)\b/.test(head) || (fillsLine && !isPlainWord) ? "one" : "two";
  if (/[-?&=_%]$/.test(tail) || (!isPlainWord && (breaksHere || fillsLine))) return "one";
  if (!isPlainWord) return /^[/?&=#.]\w/.test(head) ? "one" : /[/?&=]/.test(head) ? "perhapsOne" : "two";
  if (!(breaksHere || fillsLine) || COMMON_WORD.test(head)) return "two";
  return endsThere && /^\p{Ll}/u.test(head) ? (fillsLine ? "one" : "perhapsOne") : "perhapsTwo";
}

export function readSeam(seam: Seam): Reading {
  const { tail, head, isWrapped, fillsLine, endsThere } = seam;
  if (STARTS_URL.test(head) || (LIST_MARKER.test(head) && !endsThere)) return "two";
  // Whatever the whole turns out to be, half a defanging mark is not the end or the start of a word.
  if ((ENDS_IN_MARK.test(tail) && /\w/.test(tail)) || (STARTS_IN_MARK.test(head) && /[\w[.]$/.test(tail))) return "one";
  const [first, whole] = [valueIn(tail), valueIn(tail + head)];
  // Hashes have rules of their own.
  if (first?.type === File || whole?.type === File) return "two";
  if (first?.type === Url) return afterLink(seam);
  const second = valueIn(head);
  if (/\w-$/.test(tail) && isWrapped && (whole || /[-\]]$/.test(head))) return "one";
  if (!whole)
    return fillsLine && !first && !second && (isDefanged(tail + head) || STARTS_URL.test(tail)) ? "one" : "two";
  if (!isWrapped) return "two";
  if (tail.endsWith(".")) {
    // A full stop ends a sentence, unless a name goes on after it in lower case.
    if (!/^[a-z\d]/.test(head) || (!second && !/\w\W+\w/.test(tail))) return "two";
    return first
      ? second && !fillsLine
        ? "two"
        : "perhapsOne"
      : /\w\W+\w|^www/.test(tail) || fillsLine
        ? "one"
        : "perhapsOne";
  }
  if (!first) return fillsLine || isDefanged(tail) || /@|^(\d+\.){2}/.test(tail) ? "one" : "two";
  if (/^[./]\w/.test(head)) return "one";
  if (!fillsLine) return "two";
  return second ? "perhapsTwo" : endsThere ? "one" : "perhapsOne";
}

const HASH_LENGTHS = new Set([32, 40, 64, 128]);

/**
 * How many of these runs of hexadecimal digits, each at the start of a line below the last, make one hash.
 * Two lines of 32 digits are two MD5 hashes, unless the text last spoke of SHA-256.
 */
export function piecesOfHash(lengths: number[], expectsSha256: boolean): number {
  let [count, total] = [1, lengths[0] ?? 0];
  for (let sum = total, at = 1; at < lengths.length; at++) {
    sum += lengths[at] ?? 0;
    if (!HASH_LENGTHS.has(sum)) continue;
    const areTwoHashes = HASH_LENGTHS.has(total) && HASH_LENGTHS.has(sum - total);
    if (areTwoHashes && !(expectsSha256 && sum === 64)) break;
    [count, total] = [at + 1, sum];
  }
  return count;
}
