// Finds a font for each character. Fontsource cuts each Noto family into small slices by Unicode range,
// so a document opens only the slices that its text needs.
import { createRequire } from "node:module";
import { type Font, openSync } from "fontkit";

const require = createRequire(import.meta.url);

/** In order of preference. */
const FAMILIES = [
  "noto-sans",
  "noto-sans-arabic",
  "noto-sans-hebrew",
  "noto-sans-thai",
  "noto-sans-sc",
  "noto-sans-jp",
  "noto-sans-tc",
  "noto-sans-kr",
  "noto-emoji",
];

interface Slice {
  name: string;
  path: string;
  ranges: number[][];
}

function slicesOf(family: string): Slice[] {
  const folder = `@fontsource-variable/${family}`;
  const rangesBySlice: Record<string, string> = require(`${folder}/unicode.json`);
  const slices = Object.entries(rangesBySlice).map(([key, list]) => {
    const name = `${family}-${key.replace(/[[\]]/g, "")}`;
    const ranges = list.split(",").map((range) =>
      range
        .slice(2)
        .split("-")
        .map((hex) => Number.parseInt(hex, 16)),
    );
    return { name, path: `${folder}/files/${name}-wght-normal.woff2`, ranges };
  });
  // As in CSS, the later of two slices that overlap wins.
  return slices.reverse();
}

const SLICES = FAMILIES.flatMap(slicesOf);

const covers = ({ ranges }: Slice, codePoint: number) =>
  ranges.some(([first = 0, last = first]) => codePoint >= first && codePoint <= last);

/** The fonts of one weight in one document. They are freed with it. */
export class Typeface {
  readonly #opened = new Map<Slice, Font>();
  readonly #byCodePoint = new Map<number, Font | undefined>();

  constructor(private readonly weight: number) {}

  /** Undefined if no font has the character. */
  fontFor(codePoint: number): Font | undefined {
    if (!this.#byCodePoint.has(codePoint)) {
      const slice = SLICES.find((one) => covers(one, codePoint) && this.#open(one).hasGlyphForCodePoint(codePoint));
      this.#byCodePoint.set(codePoint, slice && this.#open(slice));
    }
    return this.#byCodePoint.get(codePoint);
  }

  /** The font that has the digits. It also draws a box for any character that no font has. */
  get basic(): Font {
    return this.fontFor(0x30) as Font;
  }

  #open(slice: Slice): Font {
    let font = this.#opened.get(slice);
    if (!font) {
      // fontkit can embed a WOFF2 font only as a variation, even at its default weight.
      font = (openSync(require.resolve(slice.path)) as Font).getVariation({ wght: this.weight });
      // pdfkit tells fonts apart by this name, which all the slices and weights of a family share.
      Object.defineProperty(font, "postscriptName", { value: `${slice.name}-${this.weight}` });
      this.#opened.set(slice, font);
    }
    return font;
  }
}
