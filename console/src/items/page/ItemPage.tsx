import { Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { useParams } from "react-router";
import type * as schema from "../../../../src/api/threatconnect/schema/index.ts";
import { Api } from "../../api/client.ts";
import { ApiError, path, request } from "../../api/http.ts";
import { History } from "../../audit/History.tsx";
import { BlockListVerdicts } from "../../block-lists/Verdicts.tsx";
import { Behind } from "../../profiles/Behind.tsx";
import { Publications } from "../../publishing/Publications.tsx";
import { InOwner } from "../../session/owner.tsx";
import { useSession } from "../../session/session.tsx";
import { useLastOwner } from "../../shell/chosen-owner.ts";
import { NotFound } from "../../shell/NotFound.tsx";
import { OwnTraffic } from "../../traffic/OwnTraffic.tsx";
import { Loaded } from "../../ui/Loaded.tsx";
import { type Item, KINDS, type Kind, latestFields, useToItem } from "../item.ts";
import { Assets } from "./Assets.tsx";
import { Associations } from "./Associations.tsx";
import { Attributes } from "./Attributes.tsx";
import { Details } from "./Details.tsx";
import { GroupFile } from "./GroupFile.tsx";
import { ItemFrame } from "./ItemFrame.tsx";
import { Markings } from "./Markings.tsx";
import { Merges } from "./Merges.tsx";
import { MispEvent } from "./MispEvent.tsx";
import { Occurrences } from "./Occurrences.tsx";
import { Relationships } from "./Relationships.tsx";
import { Resolutions } from "./Resolutions.tsx";
import { Sightings } from "./Sightings.tsx";
import { Sources } from "./Sources.tsx";

type Located = schema.ItemAddress & { kind: Kind };

function Panels({ item }: { item: Item }) {
  const isIndicator = item.kind === "indicator";
  const isIndicatorOf = (...types: string[]) => isIndicator && types.includes(item.type);
  const isGroupOf = (...types: string[]) => item.kind === "group" && types.includes(item.type);
  return (
    <ItemFrame item={item}>
      <div className="columns">
        <Stack>
          <Details item={item} />
          {isGroupOf("Event") && <MispEvent item={item} />}
          {isIndicator && <Sources item={item} />}
          {isGroupOf("Document", "Report", "Signature") && <GroupFile item={item} />}
          {(item.kind === "victim" || isGroupOf("Adversary")) && <Assets item={item} />}
          {item.kind === "group" && <Relationships item={item} />}
          <Associations item={item} />
          <Attributes item={item} />
          {isIndicatorOf("File") && <Occurrences item={item} />}
          {isIndicatorOf("Host", "Address") && <Resolutions item={item} />}
        </Stack>
        <Stack>
          <Markings item={item} />
          {isIndicator && <Behind item={item} />}
          {isIndicator && <BlockListVerdicts item={item} />}
          {isIndicator && <OwnTraffic item={item} />}
          {isIndicator && <Sightings item={item} />}
          {item.kind === "group" && <Publications group={item} />}
          {item.kind === "group" && !isGroupOf("Document", "Report", "Signature", "Email") && <Merges item={item} />}
          <History item={item} />
        </Stack>
      </div>
    </ItemFrame>
  );
}

/** The address holds only an id, so the item's owner and path are found first. */
export function WithItem({ children }: { children(item: Item): ReactNode }) {
  const { id = "" } = useParams();
  const { owners } = useSession();
  const toItem = useToItem();
  const [, setLastOwner] = useLastOwner();
  const found = useQuery({
    queryKey: ["item", id],
    async queryFn() {
      const { item } = await request<{ item: Located }>("GET", path`/console/api/items/${id}`);
      if (!KINDS.includes(item.kind)) throw new ApiError(404, "An asset has no page of its own.");
      const fields = await latestFields(new Api(item.ownerName), toItem(item.kind, { ...item, summary: item.name }));
      return { ownerName: item.ownerName, item: toItem(item.kind, { ...fields, summary: item.name }) };
    },
  });
  const owner = owners.find(({ name }) => name === found.data?.ownerName);
  useEffect(() => {
    if (owner) setLastOwner(owner.name);
  }, [owner, setLastOwner]);
  if (found.error instanceof ApiError && found.error.status === 404) {
    return <NotFound>This item does not exist, was deleted, or is not shared with you.</NotFound>;
  }
  return <Loaded query={found}>{({ item }) => owner && <InOwner owner={owner}>{children(item)}</InOwner>}</Loaded>;
}

export const ItemPage = () => <WithItem>{(item) => <Panels key={item.id} item={item} />}</WithItem>;
