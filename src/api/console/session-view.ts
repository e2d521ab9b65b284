import { type Caller, tryScope } from "../../core/access/index.ts";
import { personView } from "../../features/accounts/index.ts";
import { LIST_FORMATS, listFormats } from "../../formats/block-lists/index.ts";
import { clearanceAt } from "../../values/access.ts";
import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import { groupTypes, INCIDENT_STATUSES, SIGNATURE_FILE_TYPES } from "../../values/types/group-types.ts";
import { csrfTokenFor } from "./cookie.ts";
import type { Session } from "./schema.ts";

const indicatorTypeView = ({ name, branches: [branch], slots }: IndicatorType) => ({
  name,
  branch,
  slots: slots.map(({ field, label = field, expected, fallback, choices }) => ({
    field,
    label,
    expected,
    required: fallback === undefined,
    choices: choices && [...choices],
  })),
});

export function sessionView(caller: Caller, token: string): Session {
  const { account, directory } = caller;
  const scopes = [...directory.owners.values()].flatMap((owner) => tryScope(caller, owner) ?? []);
  return {
    user: {
      ...personView(account),
      organization: account.organization.name,
      instanceAdmin: account.instanceAdmin,
      usesSingleSignOn: account.identity !== undefined,
    },
    owners: scopes.map(({ owner, role, clearance }) => ({
      ...owner,
      role,
      clearance: clearanceAt(clearance),
      isMember: account.memberships.has(owner.id),
    })),
    csrfToken: csrfTokenFor(token),
    catalog: {
      indicatorTypes: directory.types.all.map(indicatorTypeView),
      groupTypes: groupTypes.map(({ name, branch }) => ({ name, branch })),
      incidentStatuses: [...INCIDENT_STATUSES],
      signatureTypes: [...SIGNATURE_FILE_TYPES],
      listFormats: Object.fromEntries(LIST_FORMATS.map((name) => [name, listFormats[name].title])),
      privateIndicatorsEnabled: directory.setting("privateIndicatorsEnabled"),
      maxLookupValues: directory.setting("maxLookupValues"),
    },
  };
}
