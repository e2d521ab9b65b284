import type { Publication, PublicationPreview, WithdrawnCopy } from "../api/threatconnect/schema/publications.ts";
import type { PublishRules } from "../values/terms/publishing.ts";
import type { Transport } from "./transport.ts";

export type { Publication, PublicationPreview, PublishRules, WithdrawnCopy };

export interface PublishRequest extends PublishRules {
  /** The community. Without it, the publication is only a file to download. */
  targetOwner?: string;
  /** That of a preview. The request is refused if anything else would leave now. */
  fingerprint?: string;
}

/** A group, such as `client.groups("incidents").item(12)`. `path` is its path after /v2. */
interface GroupAddress {
  path: string;
  owner?: string;
}

/** Sharing a group with a community, and taking it back. */
export class Publications {
  constructor(private readonly transport: Transport) {}

  /** All that `publish` would do with the same request. Nothing changes. */
  async preview(
    { path, owner }: GroupAddress,
    body: PublishRequest = {},
    page: { resultStart?: number; resultLimit?: number } = {},
  ): Promise<PublicationPreview> {
    const request = { body, query: { owner, ...page } };
    return (await this.transport.data<{ preview: PublicationPreview }>("POST", `/v2${path}/publish/preview`, request))
      .preview;
  }

  async publish({ path, owner }: GroupAddress, body: PublishRequest = {}): Promise<Publication> {
    const request = { body, query: { owner } };
    return (await this.transport.data<{ publication: Publication }>("POST", `/v2${path}/publish`, request)).publication;
  }

  /** Oldest first. */
  list({ path, owner }: GroupAddress): Promise<Publication[]> {
    return this.transport.all(`/v2${path}/publish`, { owner });
  }

  /** What `withdraw` would do to each copy. */
  forecastWithdrawal({ path, owner }: GroupAddress, id: number): Promise<WithdrawnCopy[]> {
    return this.transport.all(`/v2${path}/publish/${id}/removalForecast`, { owner });
  }

  async withdraw({ path, owner }: GroupAddress, id: number): Promise<Publication> {
    const target = `/v2${path}/publish/${id}`;
    return (await this.transport.data<{ publication: Publication }>("DELETE", target, { query: { owner } }))
      .publication;
  }
}
