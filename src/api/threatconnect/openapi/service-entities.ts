// Catalogs, metrics, reports, batch jobs and administration.
import { z } from "zod";
import { noProgress } from "../../../features/batch/index.ts";
import { CLEARANCES, ROLES } from "../../../values/access.ts";
import { DATA_TYPES, INTERVALS } from "../../../values/aggregation.ts";
import { TOTALS } from "../../../values/figures.ts";
import {
  all,
  boolean,
  dateTime,
  type Entity,
  flagAsText,
  int,
  keyed,
  number,
  shape,
  string,
  wholeBody,
} from "./entity.ts";
import { itemEntities, personFields } from "./item-entities.ts";

const slotFields = [1, 2, 3].flatMap((slot) => ["Label", "Type", "Option"].map((part) => `value${slot}${part}`));
const succeeded = { status: z.literal("Success") };
const metricValue = { value: number, date: dateTime };

const bulkStatus = shape({
  ...all(string, "name", "status"),
  ...all(boolean, "csvEnabled", "jsonEnabled"),
  ...all(dateTime, "nextRun", "lastRun"),
});

const batchCounts = all(int, "successCount", "errorCount", "unprocessCount", "unprocessedCount");
const batchStates = ["Created", "Queued", "Running", "Completed"];
const batchStatus = shape({
  id: int,
  status: z.enum(batchStates),
  ...batchCounts,
  ...all(int, ...Object.keys(noProgress())),
});

const Member = keyed("member", { userName: string, owner: string, role: z.enum(ROLES), clearance: z.enum(CLEARANCES) });

export const serviceEntities: Record<string, Entity> = {
  Members: wholeBody(
    z.union([
      shape({ ...succeeded, data: shape({ user: z.array(shape(personFields)) }, { resultCount: int }) }),
      shape(
        { ...succeeded, anonymous: z.literal(true), members: z.array(shape({ pseudonym: string })) },
        { resultCount: int },
      ),
    ]),
  ),
  IndicatorType: keyed(
    "indicatorType",
    { ...all(string, "name", "apiBranch", "apiEntity"), ...all(flagAsText, "custom", "parsable") },
    {
      casePreference: z.enum(["upper", "lower", "sensitive"]),
      ...all(string, ...slotFields),
      ...all(z.array(string), "regexes", "valueFields"),
      builtIn: boolean,
    },
  ),
  AttributeType: keyed(
    "attributeType",
    {
      ...all(int, "id", "maxLength"),
      ...all(string, "name", "description"),
      ...all(boolean, "system", "allowMarkdown"),
    },
    { validationRule: shape({ name: string, type: z.enum(["Regex", "SelectOne"]), text: string }) },
  ),
  AssociationType: keyed("associationType", {
    ...all(string, "name", "apiBranch"),
    ...all(flagAsText, "custom", "fileAction"),
  }),
  OwnerMetric: keyed("ownerMetric", {
    metricDate: z.string().meta({ format: "date" }),
    ...all(int, ...TOTALS),
    ...all(number, "averageIndicatorRating", "averageIndicatorConfidence"),
  }),
  CustomMetricConfig: keyed("customMetricConfig", {
    id: int,
    ...all(string, "name", "description"),
    dataType: z.enum(DATA_TYPES),
    interval: z.enum(INTERVALS),
    keyedValues: boolean,
  }),
  CustomMetricData: keyed("customMetricData", metricValue, { name: string }),
  MetricValue: wholeBody(z.union([shape(succeeded), shape(metricValue).meta({ description: "With returnValue." })])),
  BulkStatus: wholeBody(shape({ ...succeeded, bulkStatus, data: shape({ bulkStatus }) })),
  BulkReport: wholeBody(shape({ indicator: z.array(itemEntities.Indicator.schema) })),
  BatchStatus: wholeBody(
    shape({
      status: z.enum([...batchStates, "Success"]).meta({ description: "Always Success under the scheme word TC." }),
      batchId: int,
      ...batchCounts,
      data: shape({ batchId: int, batchStatus }),
    }),
  ),
  Member,
  Account: keyed(
    "user",
    {
      ...personFields,
      ...all(string, "pseudonym", "organization"),
      ...all(boolean, "instanceAdmin", "countsObservations", "disabled"),
      kinds: z.array(z.enum(["api", "taxii", "console"])),
      memberships: z.array(Member.schema),
    },
    all(string, "accessId", "secretKey", "password"),
  ),
  Setting: keyed(
    "setting",
    { key: string, description: string, scope: z.enum(["instance", "owner"]) },
    { value: z.unknown(), default: z.unknown(), owner: string },
  ),
  Exclusion: keyed("exclusion", { id: int, type: string, value: string, dateAdded: dateTime }),
  AuditEntry: keyed(
    "audit",
    {
      time: dateTime,
      action: string,
      items: z.array(shape({ id: int, ...all(string, "kind", "type", "name"), deleted: boolean })),
      itemCount: int,
    },
    all(string, "user", "detail", "requestId"),
  ),
};
