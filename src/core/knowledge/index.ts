export { type GroupPart, mergeGroups, partsOfGroup, suggestMerges, unmergeGroup } from "./merges.ts";
export { groupsKnownAs, holderOf } from "./names.ts";
export {
  addRelationship,
  changeRelationship,
  listRelationships,
  type RelatedItem,
  type Relationship,
  removeRelationship,
} from "./relationships.ts";
