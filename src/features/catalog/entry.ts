import type { Reliability, StatedVerdict } from "../../values/verdicts.ts";
import type { WarningListType } from "../../values/warnings/list-types.ts";

interface Publication {
  /** It is also the name of the feed or the warning list that is added. */
  name: string;
  description: string;
  publisher: string;
  /** `{key}` stands for the user's key. */
  url: string;
  /** The request header that takes the user's key. */
  keyHeader?: string;
  every: string;
  /** A summary of the terms of use. `termsUrl` is the publisher's page, which has the last word. */
  terms: string;
  termsUrl: string;
  starter?: true;
}

export interface CatalogFeed extends Publication {
  kind: "feed";
  options: {
    reliability: Reliability;
    /** A feed of groups alone has no confidence, verdict or expiry, and one of context has no confidence. */
    confidence?: number;
    verdict?: StatedVerdict;
    /** So that its values are not blocked for ever if the feed goes away. */
    expires?: string;
    tag: string[];
    column?: string[];
  };
}

export interface CatalogWarningList extends Publication {
  kind: "warningList";
  type?: WarningListType;
}

export type CatalogEntry = CatalogFeed | CatalogWarningList;

export const KEY_PLACE = "{key}";

export const needsKey = ({ url, keyHeader }: CatalogEntry) => url.includes(KEY_PLACE) || keyHeader !== undefined;
