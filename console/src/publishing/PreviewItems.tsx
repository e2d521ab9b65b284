// All that a publication would hold, each part with a box that leaves it out.
import { Checkbox, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { PublicationPreview } from "../../../src/client/publications.ts";
import { fieldInWords } from "../../../src/values/terms/changes.ts";
import { LEFT_OUT_WORDS, type LeftOutReason } from "../../../src/values/terms/publishing.ts";
import { type Kind, shownName } from "../items/item.ts";
import { bytes, capital, number } from "../lib/format.ts";
import { LabelBadge } from "../ui/badges.tsx";
import { Muted } from "../ui/Facts.tsx";

export type Choices = Pick<PublicationPreview, "excludeItems" | "excludeAttributes" | "excludeFiles" | "excludeTags">;

interface Props {
  preview: PublicationPreview;
  choices: Choices;
  choose(changes: Partial<Choices>): void;
}

interface BoxProps extends Omit<Props, "preview"> {
  list: keyof Choices;
  entry: number | string;
  /** What a screen reader calls it. */
  name: string;
  leftOut?: LeftOutReason;
  isFixed?: boolean;
  children: ReactNode;
}

/** A part that stays for any other reason than the user's own choice cannot be ticked, and says why. */
function Box({ choices, choose, list, entry, name, leftOut, isFixed, children }: BoxProps) {
  const chosen: (number | string)[] = choices[list];
  const reason = leftOut && leftOut !== "chosen" ? LEFT_OUT_WORDS[leftOut] : undefined;
  return (
    <Group gap="xs" wrap="nowrap" align="start">
      <Checkbox
        size="xs"
        radius="sm"
        mt={2}
        aria-label={`Publish ${name}`}
        checked={!reason && !chosen.includes(entry)}
        disabled={isFixed || Boolean(reason)}
        onChange={({ target }) =>
          choose({ [list]: target.checked ? chosen.filter((one) => one !== entry) : [...chosen, entry] })
        }
      />
      <div className="prose" style={{ minWidth: 0 }}>
        {children}
        {reason && (
          <Text size="xs" c="dimmed">
            It stays here. {reason}
          </Text>
        )}
      </div>
    </Group>
  );
}

const Labels = ({ names }: { names: string[] }) =>
  names.map((name) => <LabelBadge key={name} label={{ name }} short />);

/** Every copy has these, and they tell the publisher nothing. */
const PLAIN_FIELDS = ["dateAdded", "active"];

export function PreviewItems({ preview, groupId, ...choosing }: Props & { groupId: number }) {
  return (
    <div className="rows">
      {preview.items.map(({ id, kind, type, name, fields, tags, securityLabels, attributes, file, leftOut }) => {
        const shown = shownName({ kind: kind as Kind, type, name });
        const facts = Object.entries(fields).filter(
          ([field, value]) => !PLAIN_FIELDS.includes(field) && value !== "false",
        );
        const leavingTags = tags.filter((tag) => !choosing.choices.excludeTags.includes(tag));
        return (
          <Box
            key={id}
            {...choosing}
            list="excludeItems"
            entry={id}
            name={shown}
            leftOut={leftOut}
            isFixed={id === groupId}
          >
            <Group gap={6}>
              <Text fw={600} className={kind === "indicator" ? "value" : undefined}>
                <bdi>{shown}</bdi>
              </Text>
              <Muted>{type}</Muted>
              <Labels names={securityLabels} />
            </Group>
            {!leftOut && (
              <Stack gap={4}>
                {[...facts, ...(leavingTags.length > 0 ? [["tags", leavingTags.join(", ")]] : [])].map(
                  ([field = "", value]) => (
                    <Text key={field} size="xs">
                      <Muted>{capital(fieldInWords(field))}:</Muted> {value}
                    </Text>
                  ),
                )}
                {file && (
                  <Box {...choosing} list="excludeFiles" entry={id} name={`the file ${file.name}`}>
                    <Muted>File:</Muted> {file.name} <Muted>({bytes(file.size)})</Muted>
                  </Box>
                )}
                {attributes.map((one) => (
                  <Box
                    key={one.id}
                    {...choosing}
                    list="excludeAttributes"
                    entry={one.id}
                    name={`the ${one.type} of ${shown}`}
                    leftOut={one.leftOut}
                  >
                    <Muted>{one.type}:</Muted> {one.value} {one.source && <Muted>(from {one.source}) </Muted>}
                    <Labels names={one.securityLabels} />
                  </Box>
                ))}
              </Stack>
            )}
          </Box>
        );
      })}
    </div>
  );
}

export const PreviewTags = ({ preview, ...choosing }: Props) => (
  <Group gap="md" style={{ rowGap: 4 }}>
    {preview.tags.map(({ name, count }) => (
      <Box key={name} {...choosing} list="excludeTags" entry={name} name={`the tag ${name}`}>
        {name} <Muted>({number(count)})</Muted>
      </Box>
    ))}
  </Group>
);
