// The texts of an item that a search looks through.
import type { AttributeRow, ItemRow } from "../../db/tables.ts";
import { fieldsOf } from "../../values/items.ts";
import { otherNamesOf } from "../../values/types/group-types.ts";

/** Of a longer text, only the start is searched. */
export const MAX_SEARCHED_LENGTH = 5_000_000;

export interface SearchedText {
  /** What a result calls the place where it found the words. */
  place: string;
  text: string;
  /** The clearance that a reader needs, beyond seeing the item. */
  level: number;
}

/** A list, so that a document's password or a new field is never searched by accident. */
const FIELDS = {
  description: "Description",
  subject: "Subject",
  from: "From",
  to: "To",
  body: "Body",
  header: "Header",
  org: "Organization",
  suborg: "Suborganization",
  workLocation: "Work location",
  nationality: "Nationality",
  fileName: "File name",
};

export const [NAME, ALIAS, DESCRIPTION, FILE] = ["Name", "Alias", FIELDS.description, "File"];

/** All that the item is called: its name, its external id and its aliases. */
export function namesOf(item: Pick<ItemRow, "name" | "fields">): string[] {
  const { aliases = [], externalId = [] } = otherNamesOf(item);
  return [item.name, externalId, aliases].flat();
}

/** Its texts other than its names and its file. Descriptions come first. */
export function textsOf(item: ItemRow, attributes: readonly AttributeRow[] = []): SearchedText[] {
  const fields = fieldsOf(item);
  const texts = [
    ...attributes.map(({ type, value, level }) => ({ place: type, text: value, level })),
    ...Object.entries(FIELDS).map(([field, place]) => ({ place, text: String(fields[field] ?? ""), level: 0 })),
  ];
  return texts
    .filter(({ text }) => text)
    .sort((one, other) => Number(other.place === DESCRIPTION) - Number(one.place === DESCRIPTION));
}
