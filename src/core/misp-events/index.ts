export { type ExportedEvents, selectEvents } from "./export.ts";
export { organisationOf } from "./ids.ts";
export { keptHeader, keptReports, otherAttributes } from "./kept-with-group.ts";
export * from "./model.ts";
export { listMispTags } from "./reading/related.ts";
export { viewObject } from "./searching/contents.ts";
export { viewReport } from "./searching/parts.ts";
export { searchAttributes, viewAttribute } from "./searching/search-attributes.ts";
export { eventIndex, placeOfEvent, searchEvents, viewEvent } from "./searching/search-events.ts";
export { sightedAttributes } from "./searching/sighted.ts";
export { addSightings, deleteSighting, listSightings } from "./sightings.ts";
export {
  addAttributes,
  addObject,
  deleteAttribute,
  deleteObject,
  editAttribute,
  editObject,
} from "./writing/attributes.ts";
export { addEvent, deleteEvent, editEvent, publishEvent } from "./writing/events.ts";
export { addReference, addReport, deleteReference, editReport } from "./writing/parts.ts";
export { attachTag, detachTag } from "./writing/tags.ts";
