// The poll service of TAXII 1.1. A poll divides its time window into parts, and each part is read when it is asked for.

import { type Caller, type CallerScope, lowerClearance, memberScopes, safeMoment } from "../../core/access/index.ts";
import type { PollReview } from "../../core/feed-times/index.ts";
import { divideWindow, readPart } from "../../core/query/index.ts";
import { unlessUnwritable } from "../../db/outage.ts";
import { idIn } from "../../formats/stix/indicator.ts";
import { stix1Package } from "../../formats/stix/write-stix1.ts";
import { type PollResult, readResultId, windowOf, writeResultId } from "../../formats/taxii/poll-result.ts";
import { TaxiiStatus } from "../../formats/taxii/protocol.ts";
import { type MessageElement, readPollFulfillment, readPollRequest } from "../../formats/taxii/requests.ts";
import { pollResponse, type ResponseMessage } from "../../formats/taxii/responses.ts";
import { quote, sameName, shorten } from "../../values/text.ts";
import { reviewPoll } from "./reviewer.ts";

const unknown = (item: string, message: string) => new TaxiiStatus("NOT_FOUND", message, { ITEM: shorten(item, 500) });

function collectionNamed(caller: Caller, name: string): CallerScope {
  const scope = memberScopes(caller).find(({ owner }) => sameName(owner.name, name));
  if (scope) return scope;
  throw unknown(name, `The collection ${quote(name)} does not exist, or you are not a member of it.`);
}

/**
 * The key that signs a result id. All nodes know it and no client does. It ties the id to one account and
 * collection.
 */
const resultKey = ({ directory, account, owner }: CallerScope) =>
  `${directory.installation.key_check} ${account.id} ${owner.id}`;

async function partOf(
  scope: CallerScope,
  { withheld }: PollReview,
  result: PollResult,
  resultId: string,
  partNumber: number,
) {
  const { partEnds, begin, level } = result;
  const header = { ...result, collection: scope.owner.name, resultId, partNumber, more: partNumber < partEnds.length };
  const until = partEnds[partNumber - 1];
  if (until === undefined) return pollResponse(header);
  // A clearance that was lowered since the poll applies at once. A raised one does not, as it would overfill the part.
  const cleared = lowerClearance(scope, level);
  const stored = await readPart(cleared, partEnds[partNumber - 2] ?? begin, until);
  const indicators = stored.filter(
    ({ uuid }) => !withheld.has(idIn(scope.directory.installation.indicator_uuid, uuid) ?? 0),
  );
  // cabby stops at the first part that has no block, so a part whose indicators are all gone still gets a package.
  const block = { content: stix1Package(indicators), latest: indicators.at(-1)?.changedAt ?? until };
  return pollResponse({ ...header, block });
}

export async function poll(caller: Caller, message: MessageElement): Promise<ResponseMessage> {
  const request = readPollRequest(message);
  const scope = collectionNamed(caller, request.collection);
  // The first review may give new feed times, which belong in the window. The second covers what was written since.
  const first = await reviewPoll(scope);
  // If the clock cannot be moved on, the window ends at the last write, which divides the writes just as well.
  const now = await safeMoment(scope).catch(unlessUnwritable);
  const review = now === undefined ? first : await reviewPoll(scope);
  const window = windowOf(request, Math.min(now ?? review.until, review.until), Date.now() * 1000);
  const result = { ...window, ...(await divideWindow(scope, window.begin, window.end)), level: scope.clearance };
  const resultId = writeResultId(result, resultKey(scope));
  return partOf(scope, review, request.countOnly ? { ...result, partEnds: [] } : result, resultId, 1);
}

export async function fulfil(caller: Caller, message: MessageElement): Promise<ResponseMessage> {
  const { collection, resultId, partNumber } = readPollFulfillment(message);
  const scope = collectionNamed(caller, collection);
  const result = readResultId(resultId, resultKey(scope));
  if (!result) throw unknown(resultId, "None of your polls of this collection has that result_id.");
  const last = Math.max(1, result.partEnds.length);
  // cabby always asks for one part more than there is.
  if (partNumber > last + 1) {
    throw new TaxiiStatus("INVALID_RESPONSE_PART", `The last part is ${last}.`, { MAX_PART_NUMBER: last });
  }
  // What has been excluded since the poll leaves its part.
  return partOf(scope, await reviewPoll(scope, result.end), result, resultId, partNumber);
}
