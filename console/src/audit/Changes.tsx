import { Anchor, Text } from "@mantine/core";
import { Fragment, useState } from "react";
import { defangUrls } from "../../../src/values/indicators/defang.ts";
import { type Change, describeChange } from "../../../src/values/terms/changes.ts";
import { capital } from "../lib/format.ts";
import type { AuditEntry } from "./entry.ts";

const [FIRST_LINES, FIRST_CHARACTERS] = [5, 160];

/** That a new or removed user has the name under which the change stands is not worth a line. */
const repeatsName = ({ of, from, to }: Change) =>
  (from === undefined || to === undefined) && of !== undefined && (from ?? to) === of;

/** What an entry changed, a line for each field, under the name of what has it. A long one is cut short until it is opened. */
export function Changes({ entry: { changes = [] } }: { entry: AuditEntry }) {
  const [isOpen, setOpen] = useState(false);
  const all = changes.map((change) => ({
    of: change.of,
    text: repeatsName(change) ? "" : defangUrls(capital(describeChange(change))),
  }));
  const lines = [...new Map(all.map((line) => [`${line.of} ${line.text}`, line]))];
  const isLong = lines.length > FIRST_LINES || all.some(({ text }) => text.length > FIRST_CHARACTERS);
  const isCut = isLong && !isOpen;
  return (
    <>
      {lines.slice(0, isCut ? FIRST_LINES : undefined).map(([key, { of, text }], at) => (
        <Fragment key={key}>
          {of && of !== lines[at - 1]?.[1].of && (
            <Text c="dimmed" className="prose">
              {defangUrls(of)}
            </Text>
          )}
          <Text size="xs" lineClamp={isCut ? 2 : undefined} className="prose">
            {text}
          </Text>
        </Fragment>
      ))}
      {isLong && (
        <Anchor component="button" size="xs" onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Show less" : "Show all of it"}
        </Anchor>
      )}
    </>
  );
}
