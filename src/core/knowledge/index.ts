export { type GroupPart, mergeGroups, partsOfGroup, suggestMerges, unmergeGroup } from "./merges.ts";
export { groupsKnownAs, holderOf, knownAs } from "./names.ts";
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
