// One of MISP's warning lists, imported as indicators like any other list of values.
import { type ImportFormat, stepThrough } from "../reading/format.ts";
import { hasField } from "../reading/json-values.ts";
import { readWarningList } from "../warning-list/warning-list.ts";

export const mispWarningList: ImportFormat = {
  name: "misp-warning-list",
  matches: (file) => hasField(file, /^list\.0$/) && hasField(file, /^(description|matching_attributes\.0)$/),
  async *read({ source, options }, found) {
    const { rows } = await readWarningList(source, options.maxBytes);
    found.note(
      "This is a list of harmless values. To keep them off block lists, give it to `warninglist add` instead.",
    );
    yield* stepThrough(rows(), ({ line, text }) => found.add(line, found.read(line, text, options.type)));
  },
};
