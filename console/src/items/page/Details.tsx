import { Group } from "@mantine/core";
import { IconTrash } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { defang } from "../../../../src/values/indicators/defang.ts";
import { useOne } from "../../api/hooks.ts";
import type { ItemFields, Person } from "../../api/types.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { EditableFact } from "../../forms/EditableFact.tsx";
import { type Field, listOf, type Value } from "../../forms/field.ts";
import { fullName } from "../../lib/format.ts";
import { useOwner } from "../../session/owner.tsx";
import { useSession } from "../../session/session.tsx";
import { Rating, StatusBadge } from "../../ui/badges.tsx";
import { CopyButton, IconButton } from "../../ui/buttons.tsx";
import { Fact, Facts, Muted } from "../../ui/Facts.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { Time } from "../../ui/Time.tsx";
import { assignmentWarning, labelsOn } from "../access-warnings.tsx";
import { canBePrivate, descriptionField, nameField, ownFields, privateField, toBody } from "../fields.ts";
import { type Item, latestFields, slotsOf } from "../item.ts";
import { OtherOwners } from "./OtherOwners.tsx";

const toggle = (name: string, label: string): Field => ({ name, label, kind: "switch" });

function storedValue(fields: ItemFields, { name, kind }: Field): Value {
  if (kind === "people") return (fields[name] as Person[]).map(({ userName }) => userName);
  return kind === "switch" ? String(fields[name]) === "true" : (fields[name] as Value);
}

function lookOf(fields: ItemFields, { name, kind }: Field): ReactNode {
  if (name === "rating") return <Rating value={fields.rating} />;
  if (name === "status") return <StatusBadge status={fields.status} />;
  return (kind === "people" && (fields[name] as Person[]).map(fullName).join(", ")) || undefined;
}

/** The parts of a value that has several. A File's missing hash can be added, and a wrong one taken off. */
function ValueParts({ item }: { item: Item }) {
  const { api, canEdit } = useOwner();
  const slots = slotsOf(useSession().catalog, item.type);
  const dialogs = useDialogs();
  const hasSpareHash = canEdit && item.type === "File" && slots.filter(({ field }) => item.fields[field]).length > 1;
  const takeOff = (field: string, label: string) =>
    dialogs.confirm(
      `Take the ${label} off this File?`,
      `${item.fields[field]}\n\nThe File keeps its other hashes and all else. If a source names this hash alone, it becomes a File of its own. Otherwise it leaves the block lists.`,
      "Take it off",
      () => api.delete(`${item.path}/hashes/${field}`),
    );
  if (slots.length < 2) return null;
  return slots.map(({ field, label }) => {
    const part = String(item.fields[field] ?? "");
    const save =
      canEdit && !part && item.type === "File" ? (hash: Value) => api.put(item.path, { [field]: hash }) : undefined;
    return (
      <EditableFact key={field} field={{ name: field, label, required: true }} value={part} save={save}>
        {part ? (
          <Group gap={2} wrap="nowrap">
            <bdi className="value">{defang(item.type, part)}</bdi>
            <CopyButton text={part} label={`Copy the ${label}`} />
            {hasSpareHash && (
              <IconButton label={`Take off the ${label}`} icon={IconTrash} onClick={() => takeOff(field, label)} />
            )}
          </Group>
        ) : undefined}
      </EditableFact>
    );
  });
}

const descriptionIn = ({ attribute }: ItemFields) =>
  attribute?.find(({ type, displayed }) => type === "Description" && displayed);

/** A group's description is an attribute, but people look for it here. */
function GroupDescription({ item }: { item: Item }) {
  const { api, canEdit } = useOwner();
  const shown = descriptionIn(item.fields);
  const all = `${item.path}/attributes`;
  const latest = () => latestFields(api, item).then(descriptionIn);
  async function save(value: Value) {
    // A colleague may have added or deleted the attribute since the page was loaded.
    const stored = await latest();
    if (stored) await (value ? api.put(`${all}/${stored.id}`, { value }) : api.delete(`${all}/${stored.id}`));
    else if (value) await api.post(all, { type: "Description", value, displayed: true });
  }
  return (
    <EditableFact
      field={descriptionField}
      value={shown?.value}
      latest={async () => (await latest())?.value}
      save={canEdit ? save : undefined}
    />
  );
}

function Location({ item }: { item: Item }) {
  const { city, state, countryName, organization } =
    useOne<Record<string, string>>(`${item.path}/geography`).data ?? {};
  const place = [city, state, countryName, organization].filter(Boolean).join(", ");
  return place && <Fact label="Location">{place}</Fact>;
}

export function Details({ item }: { item: Item }) {
  const { catalog } = useSession();
  const owner = useOwner();
  const { api, canEdit, name: ownerName } = owner;
  const { kind, type, fields } = item;
  const indicatorState = [
    toggle("active", "Active"),
    toggle("activeLocked", "Never expires"),
    ...(type === "Host" ? [toggle("dnsActive", "Track DNS")] : []),
    ...(canBePrivate(catalog, type) ? [privateField] : []),
  ];
  const own = ownFields(catalog, kind, type);
  const editable = kind === "indicator" ? [...own, ...indicatorState] : [nameField, ...own];
  const saver =
    ({ name }: Field) =>
    (value: Value) =>
      api.change(item.path, toBody({ [name]: value }));
  /** Only those who are being added. */
  const reviewer = (field: Field) => (value: Value) => {
    const added = listOf(value).filter((name) => !listOf(storedValue(fields, field)).includes(name));
    return assignmentWarning(owner, added, labelsOn(item));
  };
  return (
    <Panel title="Details" padded>
      <Facts>
        {kind === "indicator" && <ValueParts item={item} />}
        {editable.map((field) => (
          <EditableFact
            key={field.name}
            field={field}
            value={storedValue(fields, field)}
            save={canEdit ? saver(field) : undefined}
            latest={async () => storedValue(await latestFields(api, item), field)}
            review={field.kind === "people" ? reviewer(field) : undefined}
          >
            {lookOf(fields, field)}
          </EditableFact>
        ))}
        {kind === "group" && <GroupDescription item={item} />}
        {kind === "indicator" && (
          <Fact label="Threat score">
            <span>
              {fields.threatAssessScore} <Muted>of 1000</Muted>
            </span>
          </Fact>
        )}
        {kind === "indicator" && type === "Address" && <Location item={item} />}
        <Fact label="Owner">
          {ownerName}
          {kind === "indicator" && <OtherOwners item={item} />}
        </Fact>
        {fields.dateAdded && (
          <Fact label="Added">
            <Time at={fields.dateAdded} exact />
          </Fact>
        )}
      </Facts>
    </Panel>
  );
}
