import type * as schema from "../../../../src/api/threatconnect/schema/index.ts";
import { defang } from "../../../../src/values/indicators/defang.ts";
import { assetTypesOf } from "../../../../src/values/types/asset-types.ts";
import { usePagedList } from "../../api/hooks.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import type { Field, Values } from "../../forms/field.ts";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { EditAndRemove, SmallButton } from "../../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../../ui/DataTable.tsx";
import { Hint } from "../../ui/Empty.tsx";
import { Muted } from "../../ui/Facts.tsx";
import { Panel } from "../../ui/Panel.tsx";
import type { Item } from "../item.ts";

type Asset = Values & Pick<schema.VictimAsset, "id" | "type" | "name">;

const WORDS: Record<string, string> = {
  EmailAddress: "Email address",
  NetworkAccount: "Network account",
  SocialNetwork: "Social network",
  WebSite: "Web site",
  account: "Account",
  address: "Address",
  addressType: "Kind of address",
  handle: "Handle",
  network: "Network",
  phoneNumber: "Number",
  phoneType: "Number",
  url: "URL",
  webSite: "Address",
};
const word = (name: string) => WORDS[name] ?? name;

/** The accounts, addresses and numbers of a victim or an adversary. */
export function Assets({ item }: { item: Item }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const kind = item.kind === "victim" ? "victimAsset" : "adversaryAsset";
  const { list, paging } = usePagedList<Asset>(`${item.path}/${kind}s`, {}, 10);
  const types = assetTypesOf(kind);
  const typeOf = ({ type }: Values) => types.find(({ name }) => name === type);
  const pathOf = (asset: Values) => `${item.path}/${kind}s/${typeOf(asset)?.branch}`;
  const fieldsOf = (asset: Values): Field[] =>
    typeOf(asset)?.fields.map((name, index) => ({ name, label: word(name), required: index === 0 })) ?? [];
  const typeField: Field = {
    name: "type",
    label: "Type",
    kind: "select",
    required: true,
    options: types.map(({ name }) => ({ value: name, label: word(name) })),
  };

  const add = () =>
    dialogs.form("Add an asset", {
      fields: (values) => [typeField, ...fieldsOf(values)],
      initial: { type: types[0]?.name },
      action: "Add the asset",
      submit: (values) => api.post(pathOf(values), values),
    });
  const edit = (asset: Asset) =>
    dialogs.form("Edit the asset", {
      fields: fieldsOf(asset),
      stored: asset,
      action: "Save",
      submit: (changes) => api.change(`${pathOf(asset)}/${asset.id}`, changes),
    });
  const remove = (asset: Asset) =>
    dialogs.confirm("Delete this asset?", asset.name, "Delete", () => api.delete(`${pathOf(asset)}/${asset.id}`));
  const columns: Column<Asset>[] = [
    {
      title: "Asset",
      fills: true,
      cell: ({ type, name, network, addressType }) => (
        <>
          {type === "URL" ? defang(type, name) : name} <Muted>{network ?? addressType}</Muted>
        </>
      ),
    },
    { title: "Type", cell: ({ type }) => <Muted>{word(type)}</Muted> },
    actionsColumn((asset) => (
      <IfEditor>
        <EditAndRemove name={"the asset"} edit={() => edit(asset)} remove={() => remove(asset)} />
      </IfEditor>
    )),
  ];
  const empty =
    kind === "victimAsset"
      ? "None yet. A victim needs one, such as an email address, before it can be linked."
      : "No handle, number or URL is known for this adversary.";
  return (
    <Panel
      title="Assets"
      count={paging.total}
      actions={
        <IfEditor>
          <SmallButton onClick={add}>Add an asset</SmallButton>
        </IfEditor>
      }
    >
      <ListTable
        label="Assets"
        list={list}
        paging={paging}
        columns={columns}
        rowKey={({ id }) => id}
        empty={<Hint>{empty}</Hint>}
      />
    </Panel>
  );
}
