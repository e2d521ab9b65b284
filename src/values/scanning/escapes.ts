// The ways in which a log may hide a value from a plain search, and how each is undone.

const SPELLED: Record<string, string> = { dot: ".", at: "@", amp: "&", quot: '"', lt: "<", gt: ">", apos: "'" };

/** A character that was escaped stays on its line. */
const characterOf = (point: number) => (point < 32 || point > 0x10ffff ? " " : String.fromCodePoint(point));

const ESCAPE =
  /\\{1,4}(?:([/=])|u([\da-f]{4}))|(?<!\\)\\x([0-7][\da-f])|&(?:#x([\da-f]{1,6})|#(\d{1,7})|(amp|quot|lt|gt|apos));|#0(1[125])/gi;

function unescaped(
  mark: string,
  ...[slash, unicode, byte, hex, decimal, named, octal]: (string | undefined)[]
): string {
  const digits = unicode ?? byte ?? hex;
  if (digits || decimal) return characterOf(digits ? Number.parseInt(digits, 16) : Number(decimal));
  return slash ?? (octal ? " " : (SPELLED[named?.toLowerCase() ?? ""] ?? mark));
}

/** A terminal's colour ends in a letter, which would be taken for the start of the value. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour starts with the escape character
const COLOUR = /(?:\x1b|\\{1,4}(?:u001b|x1b|033)|#033)\[[\d;]{0,20}[mK]/gi;

const DEFANGED = / [[({](\.|dot|@|at)[\])}] |[[({](\.|dot|@|at|:|:\/\/|\/)[\])}]/gi;
/** The debug log of Windows' DNS server puts each label's length before it. */
const COUNTED_LABELS = /(?:\(\d\d?\)[\w-]{1,63}){1,20}\(0\)/g;

const FOREIGN_WORD = /(?<![\w.-])[\w.-]*(?![\0-~])[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}_.-]*/gu;
/** These scripts put no space between a sentence and a name in Latin letters. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** A name with other letters than ASCII's is stored as punycode. A path is left as it is. */
function withPunycode(word: string, at: number, line: string): string {
  if (word.length > 253 || !word.includes(".")) return word;
  const isInPath = line[at - 1] === "/" && line[at - 2] !== "/";
  if (isInPath || !URL.canParse(`http://${word}`)) return word;
  const { hostname } = new URL(`http://${word}`);
  return UNSPACED.test(word) && line[at - 1] !== "/" ? `${word} ${hostname}` : hostname;
}

/** Undoes the escapes of JSON, XML, CEF and syslog, colours and defanging. */
export function undoEscapes(line: string): string {
  const plain = line
    .replace(COLOUR, "")
    .replace(ESCAPE, unescaped)
    .replace(DEFANGED, (_, padded?: string, tight?: string) => {
      const mark = padded ?? tight ?? "";
      return SPELLED[mark.toLowerCase()] ?? mark;
    });
  const dotted = plain.includes("(0)") ? plain.replace(COUNTED_LABELS, (name) => name.replace(/\(\d+\)/g, ".")) : plain;
  return /[^\0-~]/.test(dotted) ? dotted.replace(FOREIGN_WORD, withPunycode) : dotted;
}

const utf8 = new TextDecoder();
const ENCODED_PART = /(?<![^\s"&=?<>])[^\s"&=?<>]*?%[\da-f]{2}[^\s"&=?<>]*/gi;

function decodedRun(run: string): string {
  if (run < "%8") return String.fromCharCode(Number.parseInt(run.slice(1), 16));
  return utf8.decode(Uint8Array.from(run.slice(1).split("%"), (digits) => Number.parseInt(digits, 16)));
}

function decoded(part: string): string {
  // In a path that was not itself encoded, "%20" is no end: the URL goes on.
  const space = part.includes("/") ? "+" : " ";
  return part.replace(/%[0-7][\da-f]|(?:%[89a-f][\da-f])+/gi, decodedRun).replace(/[\0- "<>]/g, space);
}

/** Only those parts of a line that have percent escapes, decoded. One may be a whole URL inside another's query. */
export const percentDecodedParts = (line: string) => line.match(ENCODED_PART)?.map(decoded).join(" ") ?? "";
