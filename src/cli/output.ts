// What commands print for people.

/** Stored text must not be able to move the cursor or recolour the terminal. */
export const printable = (value: unknown) =>
  String(Array.isArray(value) ? value.join(", ") : (value ?? "")).replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, " ");

/** `columns` maps each heading to its cell. */
export function table<T>(
  rows: readonly T[],
  columns: Record<string, (row: T) => unknown>,
  whenEmpty = "None.",
): string {
  if (rows.length === 0) return whenEmpty;
  const headings = Object.keys(columns).map((heading) => heading.toUpperCase());
  const lines = [headings, ...rows.map((row) => Object.values(columns).map((cell) => printable(cell(row))))];
  const widths = headings.map((_, index) =>
    lines.reduce((width, cells) => Math.max(width, cells[index]?.length ?? 0), 0),
  );
  return lines
    .map((cells) =>
      cells
        .map((cell, index) => cell.padEnd(Math.min(widths[index] ?? 0, 70)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** One field a line. */
export function fields(values: object): string {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined);
  const width = Math.max(...entries.map(([name]) => name.length));
  return entries.map(([name, value]) => `${name.padEnd(width)}  ${printable(value)}`).join("\n");
}
