import { Cidr } from "../../values/indicators/indicator-types.ts";
import { formatSeconds } from "../../values/time.ts";
import { csvLine } from "../table/write-csv.ts";
import { type BlockListFormat, matchedAs } from "./format.ts";

export const csv: BlockListFormat = {
  title: "CSV",
  mediaType: "text/csv; charset=utf-8",
  types: matchedAs({ block: [Cidr] }),
  otherTypes: "exact",
  header: () => csvLine(["Type", "Value", "Rating", "Confidence", "DateAdded", "LastModified"]),
  write: ({ type, summary, rating, confidence, dateAdded, lastModified }) =>
    csvLine([type.name, summary, rating, confidence, formatSeconds(dateAdded), formatSeconds(lastModified)]),
};
