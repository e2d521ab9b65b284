import { useQuery } from "@tanstack/react-query";
import type { ServerAccess } from "../../../src/api/console/schema.ts";
import { request } from "./http.ts";

export type { ServerAccess };

export const fetchServerAccess = () => request<ServerAccess>("GET", "/console/access");

export const useServerAccess = () => useQuery({ queryKey: ["access"], queryFn: fetchServerAccess });
