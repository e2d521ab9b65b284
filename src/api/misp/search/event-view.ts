// An event as a search or a view gives it.
import type { FoundEvent } from "../../../core/misp-events/index.ts";
import type { MispAttribute } from "../../../formats/misp/writing/shapes.ts";
import { writeEvent } from "../../../formats/misp/writing/write-events.ts";
import { mapChunks } from "../answers.ts";
import { shownTags, type TagChoices } from "./attribute-view.ts";

function withShownTags({ header, contents }: FoundEvent, choices: TagChoices): FoundEvent["contents"] {
  const retag = (one: MispAttribute) => ({ ...one, Tag: shownTags(one.Tag, header, choices) });
  async function* attributes() {
    for await (const chunk of contents.Attribute) yield chunk.map(retag);
  }
  const objects =
    contents.Object &&
    mapChunks(contents.Object, (chunk) => chunk.map((one) => ({ ...one, Attribute: one.Attribute.map(retag) })));
  return { ...contents, Attribute: attributes(), Object: objects };
}

/** `{"Event": …}`, or with `metadata` only its header. */
export async function* eventText(
  event: FoundEvent,
  choices: TagChoices & { metadata?: boolean },
): AsyncGenerator<string> {
  const { metadata, eventTags, withoutLocalTags } = choices;
  const header = { ...event.header, Tag: shownTags(event.header.Tag, event.header, { withoutLocalTags }) ?? [] };
  if (metadata) yield JSON.stringify({ Event: { ...header, ShadowAttribute: undefined } });
  else yield* writeEvent(header, eventTags || withoutLocalTags ? withShownTags(event, choices) : event.contents);
}
