// What each byte is to the scanner. Nothing in this folder needs Node.js, so the console scans with it too.

export const [DIGIT, HEX, LETTER, DOT, JOINER] = [1, 2, 4, 8, 16];
export const ALPHANUMERIC = DIGIT | LETTER;
/** A word is a run of these. A value is a whole word, so that `notbad.com` does not hold `bad.com`. */
export const WORD = ALPHANUMERIC | DOT | JOINER;

export const code = (character: string) => character.charCodeAt(0);

export const CLASSES = Uint8Array.from({ length: 256 }, (_, byte) => {
  const is = (pattern: RegExp, bit: number) => (pattern.test(String.fromCharCode(byte)) ? bit : 0);
  return is(/\d/, DIGIT) | is(/[\da-fA-F]/, HEX) | is(/[a-zA-Z]/, LETTER) | is(/\./, DOT) | is(/[-_]/, JOINER);
});

/** The class of the byte at a place, or 0 if that is not before `end`. */
export const classAt = (bytes: Uint8Array, at: number, end: number): number =>
  at < end ? (CLASSES[bytes[at] as number] as number) : 0;

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

export const textOf = (bytes: Uint8Array, start: number, end: number) => utf8.decode(bytes.subarray(start, end));
