// Creating an indicator that is stored already updates it, so the form says so first.
import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import type { Api } from "../api/client.ts";
import { ApiError } from "../api/http.ts";
import type { Catalog, ItemFields } from "../api/types.ts";
import { changesIn, type Field, filled, textOf, type Value, type Values } from "../forms/field.ts";
import { Warning } from "../ui/Warning.tsx";
import { type Item, shownName, slotsOf, toItem } from "./item.ts";

/** A value that is not valid is not stored either. Creating it will say what is wrong. */
export async function findIndicator(api: Api, catalog: Catalog, values: Values): Promise<Item | undefined> {
  const { path } = toItem(catalog, "indicator", { ...filled(values), id: 0 });
  try {
    return toItem(catalog, "indicator", await api.one<ItemFields>("GET", path, undefined, { includes: "additional" }));
  } catch (error) {
    if (error instanceof ApiError && [400, 404].includes(error.status)) return undefined;
    throw error;
  }
}

const shown = (value: Value) =>
  typeof value === "boolean" ? (value ? "yes" : "no") : `“${textOf(value).slice(0, 200)}”`;

interface Props {
  catalog: Catalog;
  stored: Item;
  fields: readonly Field[];
  values: Values;
  linkTo?: Item;
}

export function ExistingIndicator({ catalog, stored, fields, values, linkTo }: Props) {
  const before = stored.fields as Values;
  const changed = changesIn(filled(values), before);
  // Another spelling of the stored value changes nothing, but a hash that the File lacks does.
  const isRespelt = (name: string) =>
    Boolean(before[name]) && slotsOf(catalog, stored.type).some(({ field }) => field === name);
  const effects = [
    ...fields
      .filter(({ name }) => name in changed && !isRespelt(name))
      .map(({ name, label }) =>
        before[name] === undefined
          ? `${label} becomes ${shown(values[name])}.`
          : `${label} changes from ${shown(before[name])} to ${shown(values[name])}.`,
      ),
    ...(stored.fields.active === false ? ["It is inactive, and becomes active again."] : []),
    ...(linkTo ? [`It is linked to ${shownName(linkTo)}.`] : []),
    "You are listed among its sources.",
  ];
  return (
    <Warning title="This indicator exists already">
      <Anchor component={Link} to={stored.href} c="inherit" underline="always">
        Open {shownName(stored)}
      </Anchor>{" "}
      to leave it as it is. If you update it:
      <ul style={{ margin: "4px 0 0", paddingLeft: 20 }}>
        {effects.map((effect) => (
          <li key={effect}>{effect}</li>
        ))}
      </ul>
    </Warning>
  );
}
