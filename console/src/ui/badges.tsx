import { Badge, CloseButton, ColorSwatch } from "@mantine/core";
import { Link } from "react-router";
import { findTlpLabel } from "../../../src/values/access.ts";
import { path, withQuery } from "../api/http.ts";
import type { Label } from "../api/types.ts";
import { useOwner } from "../session/owner.tsx";
import { Unset } from "./Facts.tsx";

interface MarkProps {
  remove?(): void;
  /** For a row of a table. */
  short?: boolean;
}

const removeButton = (label: string, remove?: () => void) =>
  remove && <CloseButton size={18} variant="transparent" c="inherit" aria-label={label} onClick={remove} />;

/** TLP is written in its colour on black, as FIRST prescribes. */
export function LabelBadge({
  label: { name, description, color },
  remove,
  short,
}: MarkProps & { label: Pick<Label, "name"> & Partial<Label> }) {
  const tlp = findTlpLabel(name);
  const look = tlp
    ? { bg: "#000", c: `#${tlp.color}`, fw: 700, bd: "1px solid #3a3f4b" }
    : { variant: "default", leftSection: <ColorSwatch color={`#${color ?? "868e96"}`} size={10} /> };
  return (
    <Badge
      {...look}
      title={description}
      size={short ? "md" : "lg"}
      maw={short ? "8.5rem" : "100%"}
      flex="none"
      rightSection={removeButton(`Remove the label ${name}`, remove)}
    >
      {name}
    </Badge>
  );
}

export const tagHref = (name: string, owner: string) => withQuery(path`/tags/${name}`, { owner });

export function TagBadge({ name, remove, short }: MarkProps & { name: string }) {
  const owner = useOwner();
  return (
    <Badge
      maw={short ? "8.5rem" : "100%"}
      size={short ? "md" : "lg"}
      rightSection={removeButton(`Remove the tag ${name}`, remove)}
    >
      <Link to={tagHref(name, owner.name)} title={name} style={{ color: "inherit", textDecoration: "none" }}>
        {name}
      </Link>
    </Badge>
  );
}

const STATUSES_BY_COLOR = {
  teal: [
    "Completed",
    "Closed",
    "Success",
    "Restoration Achieved",
    "Healthy",
    "Benign",
    "Active",
    "Listed",
    "Listed in part",
    "Blocked",
    "Added",
    "Published",
  ],
  indigo: ["In Progress", "Open", "New", "Running", "Queued", "Undoing", "Started"],
  yellow: [
    "Held",
    "Waiting on Someone",
    "Stalled",
    "Stale",
    "Awaiting Upload",
    "Containment Achieved",
    "Private",
    "Disputed",
  ],
  red: ["Failed", "Failing", "Overdue", "Escalated", "Malware", "Malicious"],
};

export function StatusBadge({ status }: { status?: string }) {
  if (!status) return <Unset />;
  const [color = "gray"] = Object.entries(STATUSES_BY_COLOR).find(([, known]) => known.includes(status)) ?? [];
  return (
    <Badge color={color} miw="max-content">
      {status}
    </Badge>
  );
}

const RATING_COLORS = ["gray.6", "yellow.6", "yellow.7", "orange.7", "red.7", "red.8"];

export function Rating({ value }: { value?: number }) {
  if (value === undefined) return <Unset />;
  const level = Math.round(value);
  const background = `var(--mantine-color-${RATING_COLORS[level]?.replace(".", "-")})`;
  return (
    <span style={{ display: "inline-flex", alignItems: "center", gap: 8 }} title={`Rated ${value} of 5`}>
      <span className="rating" aria-hidden>
        {[1, 2, 3, 4, 5].map((step) => (
          <i key={step} style={step <= level ? { background } : undefined} />
        ))}
      </span>
      {value}
    </span>
  );
}
