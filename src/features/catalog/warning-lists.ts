// The catalog's warning lists, all of which the MISP project keeps.
import type { CatalogWarningList } from "./entry.ts";

const fromMisp = (
  name: string,
  folder: string,
  description: string,
  more?: Pick<CatalogWarningList, "starter" | "type">,
): CatalogWarningList => ({
  kind: "warningList",
  name,
  description,
  publisher: "The MISP project",
  url: `https://raw.githubusercontent.com/MISP/misp-warninglists/refs/heads/main/lists/${folder}/list.json`,
  every: "1d",
  terms: "Public domain (CC0 1.0).",
  termsUrl: "https://github.com/MISP/misp-warninglists",
  ...more,
});

const starter = true;

export const catalogWarningLists = [
  fromMisp("public-dns", "public-dns-v4", "IPv4 addresses of public DNS resolvers", { starter }),
  fromMisp("public-dns-v6", "public-dns-v6", "IPv6 addresses of public DNS resolvers", { starter }),
  fromMisp("cloudflare", "cloudflare", "Cloudflare's blocks, which many sites share", { starter }),
  fromMisp("fastly", "fastly", "Fastly's blocks, which many sites share", { starter }),
  fromMisp("akamai", "akamai", "Akamai's blocks, which many sites share"),
  fromMisp("microsoft-365", "microsoft-office365-ip", "The blocks of Microsoft 365", { starter }),
  fromMisp("popular-sites", "tranco10k", "The 10,000 most used sites, by Tranco", { starter, type: "ranking" }),
  fromMisp("googlebot", "googlebot", "The blocks of Google's crawler"),
  fromMisp("gmail-senders", "google-gmail-sending-ips", "The blocks from which Gmail sends mail"),
  fromMisp("windows-endpoints", "microsoft-win10-connection-endpoints", "The hosts that Windows itself connects to"),
  fromMisp("certificate-checks", "crl-hostname", "The hosts that say whether a certificate is revoked"),
  fromMisp("captive-portals", "captive-portals", "The hosts with which devices test their connection"),
  fromMisp("empty-files", "empty-hashes", "The hashes of an empty file"),
  fromMisp("common-files", "ti-falsepositives", "Hashes of harmless files that reports often list by mistake"),
];
