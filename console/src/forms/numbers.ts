// Numbers and sizes as people type them.

/** A comma is a decimal sign, as in 2,5, unless it stands between groups of three digits, as in 2,500. */
export function readNumber(typed: string): number | undefined {
  const text = typed.trim();
  const isGrouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text);
  const plain = isGrouped ? text.replaceAll(",", "") : text.replace(",", ".");
  return /^-?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : undefined;
}

const PREFIXES = ["", "K", "M", "G", "T"];

/** Reads "512", "64 KB" or "1.5 GB" as bytes. */
export function readSize(typed: string): number | undefined {
  const [, amount = "", prefix = ""] = /^([\d.,]+) *([KMGT]?)(?:I?B|BYTES?)?$/.exec(typed.trim().toUpperCase()) ?? [];
  const count = readNumber(amount);
  return count === undefined ? undefined : Math.round(count * 1024 ** PREFIXES.indexOf(prefix));
}

/** In the largest unit that loses nothing. */
export function writeSize(size: number): string {
  const power = size === 0 ? 0 : PREFIXES.findLastIndex((_, step) => size % 1024 ** step === 0);
  return power > 0 ? `${size / 1024 ** power} ${PREFIXES[power]}B` : `${size} bytes`;
}
