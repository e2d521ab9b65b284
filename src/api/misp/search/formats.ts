// The formats of a search's answer, other than JSON. Each writes attributes, whichever records were searched.
import type { AttributeHit } from "../../../core/misp-events/index.ts";
import { zeekField, zeekLines } from "../../../formats/block-lists/zeek.ts";
import { halvesOfValue } from "../../../formats/misp/writing/write-events.ts";
import { DistinctValues } from "../../../formats/reading/distinct.ts";
import { File } from "../../../values/indicators/indicator-types.ts";
import { hasControlCharacter } from "../../../values/text.ts";
import type { Asked } from "../request/asked.ts";
import type { MispCall } from "../route.ts";
import { csvLayout } from "./csv.ts";
import { indicatorsIn } from "./warnings.ts";

export interface Writer {
  header?: string;
  line(hit: AttributeHit): string;
  /** What ends the answer. */
  end?(isEmpty: boolean): string;
}

export interface Format {
  mediaType: string;
  /** A device acts on it, so unless told otherwise it holds only what is published, active and meant for detection. */
  isForDetection: boolean;
  writer(asked: Asked, call: MispCall): Writer;
}

const PLAIN_TEXT = "text/plain; charset=UTF-8";

/** Each value once. */
function valueLines(valuesOf: (hit: AttributeHit) => string[]): Writer {
  const seen = new DistinctValues();
  return {
    line: (hit) =>
      valuesOf(hit)
        .map((value) => (seen.addText(value) ? `${value}\n` : ""))
        .join(""),
    end: (isEmpty) => (isEmpty ? "\n" : ""),
  };
}

const breaksLine = (value: string) => hasControlCharacter(value) || /[\u2028\u2029]/.test(value);
const RULE_TYPES = /^(zeek|bro|snort|suricata|yara|sigma)$/;

const text: Format = {
  mediaType: PLAIN_TEXT,
  isForDetection: true,
  writer(asked) {
    // A value of several lines would pass for several values. Only a client that asks for rules alone expects one.
    const types = asked.terms("type")?.any ?? [];
    const wantsRules = types.length > 0 && types.every((type) => RULE_TYPES.test(type));
    return valueLines(({ attribute: { value } }) => (wantsRules || !breaksLine(value) ? [value] : []));
  },
};

const HASH_TYPE = /^(filename\|)?(md5|sha[\d/-]+|ssdeep|imphash|tlsh|authentihash|pehash|impfuzzy)$|^malware-sample$/;

const hashes: Format = {
  mediaType: PLAIN_TEXT,
  isForDetection: true,
  writer: () =>
    valueLines(({ attribute }) => {
      const last = HASH_TYPE.test(attribute.type) ? halvesOfValue(attribute).slice(-1) : [];
      return last.filter((hash) => !breaksLine(hash));
    }),
};

const csv: Format = {
  mediaType: "text/csv; charset=UTF-8",
  isForDetection: false,
  writer(asked) {
    const requested = asked.terms("requested_attributes")?.any;
    const ofObjects = asked.terms("requested_obj_attributes")?.any.map((name) => `object_${name.replace("-", "_")}`);
    const columns = requested && [...requested, ...(ofObjects ?? [])];
    const { header, line } = csvLayout(columns, asked.flag("includeContext") === true);
    return { header: asked.flag("headerless") ? "" : header, line, end: () => "\n" };
  },
};

/** The columns that MISP writes, and that dovehawk reads by their place. */
const ZEEK_HEADER =
  "#fields\tindicator\tindicator_type\tmeta.source\tmeta.desc\tmeta.url\tmeta.do_notice\tmeta.if_in\n";

const zeek: Format = {
  mediaType: PLAIN_TEXT,
  isForDetection: true,
  writer: (_asked, { caller, origin }) => ({
    header: ZEEK_HEADER,
    line(hit) {
      const { attribute, event } = hit;
      const about = [event.Orgc.name, [event.info, attribute.comment].filter(Boolean).join(". ")].map(zeekField);
      const meta = [...about, `${origin}/events/view/${event.id}`, "T", "-"].join("\t");
      // A File's other hashes are attributes of their own.
      const [hash = ""] = halvesOfValue(attribute).slice(-1);
      return indicatorsIn(hit, caller.directory.types)
        .filter(({ value }) => !breaksLine(value.summary + hash))
        .map(({ type, value }) => zeekLines({ type, ...value, ...(type === File && { parts: [hash] }) }, meta))
        .join("");
    },
  }),
};

export const FORMATS = new Map(Object.entries({ text, csv, hashes, zeek, bro: zeek }));
