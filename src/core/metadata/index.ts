export {
  addAttribute,
  attributesOf,
  attributeXid,
  deleteAttribute,
  findAttribute,
  updateAttribute,
} from "./attributes.ts";
export { createLabel, deleteLabel, listLabels, updateLabel } from "./label-resources.ts";
export {
  attributeLabelsOf,
  findLabel,
  type LabelHolder,
  labelledWith,
  labelsOf,
  labelsOn,
  setLabel,
  tryLabel,
} from "./labels.ts";
export { createTag, deleteTag, findTag, listTags, updateTag } from "./tag-resources.ts";
export { addTag, removeTag, taggedWith, tagsOf } from "./tags.ts";
