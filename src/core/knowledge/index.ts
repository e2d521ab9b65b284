export { groupsKnownAs, knownAs } from "./names.ts";
export {
  addRelationship,
  changeRelationship,
  listRelationships,
  type RelatedItem,
  type Relationship,
  type RelationshipFilter,
  relatedTo,
  relationshipsOf,
  removeRelationship,
} from "./relationships.ts";
