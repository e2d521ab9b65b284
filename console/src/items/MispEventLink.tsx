import { useQuery } from "@tanstack/react-query";
import { Navigate, useParams } from "react-router";
import type { EventPlace } from "../../../src/api/console/schema.ts";
import { ApiError, path, request } from "../api/http.ts";
import { NotFound } from "../shell/NotFound.tsx";
import { Loaded } from "../ui/Loaded.tsx";

const addressOf = ({ ownerName: owner, groupId, sourceName: source }: EventPlace) =>
  groupId ? `/groups/${groupId}` : `/indicators?${new URLSearchParams({ owner, ...(source && { source }) })}`;

/** Leads on from the address that MISP's clients put into their alerts. */
export function MispEventLink() {
  const { id = "" } = useParams();
  const place = useQuery({
    queryKey: ["mispEvent", id],
    queryFn: () => request<EventPlace>("GET", path`/console/mispEvents/${id}`),
  });
  if (place.error instanceof ApiError && place.error.status === 404) {
    return <NotFound>This event does not exist, was deleted, or is not shared with you.</NotFound>;
  }
  return <Loaded query={place}>{(found) => <Navigate to={addressOf(found)} replace />}</Loaded>;
}
