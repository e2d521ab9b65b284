// MISP events to import, and the events of an export.
import { json } from "node:stream/consumers";

export const uuid = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;

export const THEN = "1700000000";

export const attribute = (number, type, value, fields) => ({
  ...{ uuid: uuid(100 + number), type, value, category: "Network activity", to_ids: true, timestamp: THEN },
  ...fields,
});

export const domain = (number, value, fields) => attribute(number, "domain", value, fields);

export const event = (number, Attribute, fields) => ({
  ...{ uuid: uuid(number), info: `Lure ${number}`, date: "2023-11-14", distribution: "3", timestamp: THEN, Attribute },
  ...fields,
});

export const importEvents = (user, events, options) =>
  user.client.intake.import(JSON.stringify({ response: events.map((Event) => ({ Event })) }), options);

export async function exportEvents(user, options) {
  const { response } = await json(await user.client.export({ format: "misp", ...options }));
  return response.map(({ Event }) => Event);
}

export const attributesOf = ({ Attribute, Object: objects }) => [
  ...Attribute,
  ...objects.flatMap((one) => one.Attribute),
];

/** The values that go out and are not deleted. */
export const liveValues = (events) =>
  events
    .flatMap(attributesOf)
    .flatMap(({ value, deleted }) => (deleted ? [] : value))
    .sort();

export const tagsOn = ({ Tag = [] }) => Tag.map(({ name }) => name).sort();
