// The routes for associations, which are the same for every pair of families.

import { findItem } from "../../../core/access/index.ts";
import { actedOnBy, linkedTo, setLink, sharingGroupWith } from "../../../core/items/index.ts";
import { type Call, type Narrowing, param, plainSuccess, type Route, route } from "../../../core/routes/index.ts";
import { invalid, notFound } from "../../../values/errors.ts";
import { File } from "../../../values/indicators/indicator-types.ts";
import {
  type AssociationType,
  associationTypeAtBranch,
  associationTypes,
} from "../../../values/types/association-types.ts";
import { victimAssets } from "../families/assets.ts";
import { type Family, type Place, placeOf, readRoutes } from "../families/family.ts";
import { groups } from "../families/groups.ts";
import { indicators } from "../families/indicators.ts";
import { tasks } from "../families/tasks.ts";
import { victims } from "../families/victims.ts";

/** For each family: the families that it links to directly, and those that it reaches only through a shared group. */
const PAIRS: [Family, direct: Family[], throughGroups: Family[]][] = [
  [groups, [groups, indicators, tasks, victims, victimAssets], []],
  [indicators, [groups, indicators, tasks], [victims, victimAssets]],
  [tasks, [groups, indicators, tasks, victims, victimAssets], []],
  [victims, [groups, tasks], [indicators, victims]],
];

/** The routes that list and read the associated items, and those that add or remove one association. */
function routesBetween(
  other: Place,
  narrowing: Narrowing,
  change: (call: Call, isOn: boolean) => Promise<void>,
): Route[] {
  const changes = (["POST", "DELETE"] as const).map((method) =>
    route({
      method,
      path: narrowing.path + other.paths.one,
      action:
        method === "POST"
          ? `Associate the ${other.family.noun}`
          : `Remove the association with the ${other.family.noun}`,
      locate: narrowing.locate,
      returns: method === "POST" ? plainSuccess : undefined,
      handle: (call) => change(call, method === "POST"),
    }),
  );
  // A value is looked up in the named or default owner, and both items must be there, so no id may choose the owner.
  const namesValue = (one: Route) => other.family.kind === "indicator" && one.path.endsWith(other.paths.one);
  return [...readRoutes(other, narrowing), ...changes].map((one) =>
    namesValue(one) ? { ...one, locate: undefined } : one,
  );
}

const associated = (family: Family) => placeOf(family, "associated");

function directRoutes(base: Place, other: Place): Route[] {
  const within = async (call: Call) => linkedTo(call.scope, (await findItem(call.scope, base.ref(call))).id);
  const narrowing = {
    path: base.paths.one,
    words: `associated with the ${base.family.noun}`,
    locate: base.locate,
    within,
  };
  return routesBetween(other, narrowing, (call, isOn) => setLink(call.scope, base.ref(call), other.ref(call), isOn));
}

function derivedRoutes(base: Place, other: Place): Route[] {
  const within = async (call: Call) => sharingGroupWith(call.scope, (await findItem(call.scope, base.ref(call))).id);
  const narrowing = {
    path: base.paths.one,
    words: `that share a group with the ${base.family.noun}`,
    locate: base.locate,
    within,
  };
  return routesBetween(other, narrowing, () => {
    const pair = `${base.family.noun}s and ${other.family.noun}s`;
    throw invalid(
      `There is no direct association between ${pair}. Associate both with the same group, such as an incident.`,
    );
  });
}

const fileActions = associationTypes.filter((type) => type.fileAction);

/** Typed links between indicators, under `word`. A file action is listed only from the File that acts. */
function typedRoutes(word: "associations" | "actions"): Route[] {
  const [base, other] = [placeOf(indicators), associated(indicators)];
  const name = word === "actions" ? "fileAction" : "associationType";
  function typeIn(call: Call): AssociationType {
    const isFile = call.scope.directory.types.atBranch(param(call.params, "indicatorType")) === File;
    if (word === "actions" && !isFile) throw notFound("only a File has actions.");
    return associationTypeAtBranch(param(call.params, name), word === "actions" ? fileActions : associationTypes);
  }
  async function within(call: Call) {
    const [{ branch }, { id }] = [typeIn(call), await findItem(call.scope, base.ref(call))];
    return word === "actions" ? actedOnBy(call.scope, id, branch) : linkedTo(call.scope, id, branch);
  }
  const words = word === "actions" ? "that the File acts on" : "with one type of association to the indicator";
  return routesBetween(other, { path: `${base.paths.one}/${word}/:${name}`, words, within }, (call, isOn) =>
    setLink(call.scope, base.ref(call), other.ref(call), isOn, typeIn(call)),
  );
}

/** threatconnect-python removes a victim's task at a path that says "task" instead of "tasks". */
const singularTaskRoutes = directRoutes(placeOf(victims), associated({ ...tasks, segment: "task" })).filter(
  ({ method }) => method === "DELETE",
);

export const associationRoutes = [
  ...PAIRS.flatMap(([family, direct, throughGroups]) => [
    ...direct.flatMap((other) => directRoutes(placeOf(family), associated(other))),
    ...throughGroups.flatMap((other) => derivedRoutes(placeOf(family), associated(other))),
  ]),
  ...singularTaskRoutes,
  ...typedRoutes("associations"),
  ...typedRoutes("actions"),
];
