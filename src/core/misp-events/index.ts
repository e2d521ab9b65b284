export { type ExportedEvents, selectEvents } from "./export.ts";
export { organisationOf } from "./ids.ts";
export { keptHeader, keptReports, otherAttributes } from "./kept-with-group.ts";
export * from "./model.ts";
export { listMispTags } from "./reading/related.ts";
export { viewObject } from "./searching/contents.ts";
export { searchAttributes, viewAttribute } from "./searching/search-attributes.ts";
export { eventIndex, searchEvents, viewEvent } from "./searching/search-events.ts";
export { addSightings, listSightings } from "./sightings.ts";
export {
  addAttributes,
  addObject,
  deleteAttribute,
  deleteObject,
  editAttribute,
  editObject,
} from "./writing/attributes.ts";
export { addEvent, deleteEvent, editEvent, publishEvent } from "./writing/events.ts";
export { attachTag, detachTag } from "./writing/tags.ts";
