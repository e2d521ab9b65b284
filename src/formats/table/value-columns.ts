// Which columns hold the indicators and their types. A name counts only as far as the cells bear it out.
import { Address, Asn, Cidr, EmailAddress, Host, Url } from "../../values/indicators/indicator-types.ts";
import { hostOfUrl } from "../../values/indicators/normalise.ts";
import {
  isDefanged,
  isRoundedNumber,
  type Recognised,
  recogniseUnannounced,
} from "../../values/indicators/recognise.ts";
import type { ReadOptions } from "../reading/format.ts";
import { OTHER, plainName, typeMeantBy } from "../reading/type-names.ts";
import { valuesIn } from "../reading/values.ts";
import type { ColumnRole } from "./column-names.ts";

export interface Column {
  index: number;
  name: string;
  role?: ColumnRole;
  /** Those of the sample that are not blank. */
  cells: string[];
}

export const mostly = <T>(items: T[], fits: (item: T) => unknown) =>
  items.length > 0 && items.filter(fits).length >= items.length / 2;

/** The value that a cell is, or starts a list with. */
export const leadingValue = (cell: string): Recognised | undefined =>
  cell.length > 10_000
    ? undefined
    : (recogniseUnannounced(cell) ?? recogniseUnannounced(cell.split(/[,;|\n]/)[0] ?? ""));

const claimIn = (cell: string, { types }: ReadOptions) =>
  types.find(cell) ?? (/^[a-z][\w :|/()-]{0,30}$/i.test(cell) ? typeMeantBy(cell) : undefined);

export const isTypeName = (cell: string, options: ReadOptions) => (claimIn(cell, options) ?? OTHER) !== OTHER;

export function findTypeColumn(columns: Column[], options: ReadOptions): Column | undefined {
  const namesTypes = (cell: string) => claimIn(cell, options) && cell.split(" ").length <= 2;
  const byContent = ({ role, cells }: Column) =>
    (!role || role.holds === "values") && mostly(cells, namesTypes) && cells.some((cell) => isTypeName(cell, options));
  const named = columns.filter(({ role }) => role?.holds === "types");
  // "Type" may as well hold "C2" or "phishing".
  return (
    named.find(({ cells }) => cells.length === 0 || cells.some((cell) => claimIn(cell, options))) ??
    columns.find(byContent)
  );
}

/** Links to write-ups: beside the typed values, or on a very few sites that the table does not list. */
function holdsReferences({ index, cells }: Column, others: Column[], isTyped: boolean): boolean {
  const sites = [
    ...new Set(cells.map(leadingValue).map((found) => found?.type === Url && hostOfUrl(found.value.summary))),
  ];
  if (others.length === 0 || !sites.every(Boolean) || cells.some(isDefanged)) return false;
  if (isTyped && others.some((other) => other.role || other.index < index)) return true;
  const isListed = others.some((other) =>
    other.cells.some((cell) => sites.some((site) => site && cell.includes(site))),
  );
  return !isListed && sites.length <= Math.max(1, cells.length / 10);
}

/** A column such as "Target" or "Redirects to" is context, unless its author took care to defang it. */
const isAccused = ({ name, role, cells }: Column) =>
  role?.holds === "context" &&
  !/file|attach|victim|recipient|ref|report|whois|registrar/i.test(name) &&
  mostly(cells, isDefanged);

export function findValueColumns(columns: Column[], typeColumn?: Column): Column[] {
  const candidates = columns.filter((column) => column !== typeColumn);
  const holdsValues = ({ cells }: Column) => mostly(cells, leadingValue);
  const announced = candidates.filter(({ role }) => role?.holds === "values");
  const fitsName = ({ role }: Column, cell: string) =>
    isRoundedNumber(cell) ||
    valuesIn(cell.slice(0, 2000), role?.holds === "values" ? role.type : undefined).values.length > 0;
  const isConfirmed = (column: Column) => mostly(column.cells, (cell) => fitsName(column, cell));
  const unnamed = candidates.filter((column) => (!column.role || isAccused(column)) && holdsValues(column));
  // A name such as "Entity" or "Host" is believed against most of its cells only if no column does better.
  const hasBetter =
    !typeColumn &&
    (announced.some(isConfirmed) || unnamed.some(({ cells }) => leadingValue(cells[0] ?? "")?.type !== Url));
  const named = announced.filter(
    (column) =>
      column.cells.length === 0 ||
      (hasBetter ? isConfirmed(column) : column.cells.some((cell) => fitsName(column, cell))),
  );
  const likely = [...named, ...unnamed].sort((one, other) => one.index - other.index);
  const chosen = likely.filter(
    (column) =>
      column.role ||
      !holdsReferences(
        column,
        likely.filter(({ index }) => index !== column.index),
        typeColumn !== undefined,
      ),
  );
  if (chosen.length > 0) return chosen;
  if (announced.length > 0) return announced;
  const lastResort = candidates.find((column) => /^(link|file|target)s?$/i.test(column.name) && holdsValues(column));
  return lastResort ? [lastResort] : [];
}

/** An address's network, reverse name and abuse contact describe it, and are not accused with it. */
export function onlyDescribes(column: Column, values: Column[], all: Column[]): boolean {
  const typeOf = ({ role, cells }: Column) =>
    role?.holds === "values" ? role.type : leadingValue(cells[0] ?? "")?.type;
  // A table that starts with AS numbers, and has no addresses, is about them. Its names are those of their holders.
  const isAboutAsns =
    values[0] &&
    typeOf(values[0]) === Asn &&
    values.every((other) => [Asn, Host, EmailAddress, undefined].includes(typeOf(other)));
  if (isAboutAsns) return typeOf(column) !== Asn;
  if (typeOf(column) === Asn) return values.some((other) => typeOf(other) !== Asn);
  // The Elastic Common Schema has one place for the indicator. Other fields are about where it was seen.
  const isEcsIndicator = ({ name }: Column) => name.includes("threat.indicator.");
  if (all.some(isEcsIndicator)) return !isEcsIndicator(column);
  const [subject] = values;
  if (!subject || subject === column || column.cells.some(isDefanged)) return false;
  const has = (pattern: RegExp) => all.some(({ name }) => pattern.test(plainName(name)));
  const [name, type] = [plainName(column.name), typeOf(column)];
  const isEnriched = has(/^(asn?|as (name|number)|country( code)?|isp)$/);
  const isRange = /\b(start|begin|first|from)\b/.test(plainName(subject.name)) && typeOf(subject) === Address;
  // Beside a whole network, a name, a link or a mail address is that of its holder.
  if (isRange || typeOf(subject) === Cidr)
    return [Host, Url, EmailAddress].some((each) => each === type) && (isRange || isEnriched || !column.role);
  if (typeOf(subject) !== Address) return false;
  if (type === EmailAddress && !column.name) return true;
  return (isEnriched && /^(host ?names?|network|prefix|cidr|email)$/.test(name)) || (has(/^isp$/) && name === "domain");
}
